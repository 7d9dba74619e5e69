/** Red, green and blue at even steps from cold to hot. These imitate the palettes of their names. */
export const PALETTES = {
  ironbow: [
    [0, 0, 10],
    [40, 0, 135],
    [145, 0, 157],
    [205, 20, 125],
    [235, 80, 10],
    [250, 140, 0],
    [254, 205, 10],
    [255, 255, 245],
  ],
  jet: [
    [0, 0, 128],
    [0, 0, 255],
    [0, 128, 255],
    [0, 255, 255],
    [128, 255, 128],
    [255, 255, 0],
    [255, 128, 0],
    [255, 0, 0],
    [128, 0, 0],
  ],
  lava: [
    [0, 0, 0],
    [20, 60, 160],
    [0, 130, 140],
    [120, 40, 120],
    [220, 20, 40],
    [255, 110, 0],
    [255, 220, 40],
    [255, 255, 255],
  ],
  arctic: [
    [10, 10, 120],
    [0, 30, 240],
    [40, 230, 255],
    [95, 95, 95],
    [240, 90, 0],
    [255, 200, 0],
    [255, 250, 200],
  ],
};

/** Grey to interleaved red, green and blue. */
export function colourise(grey, stops) {
  return Uint8Array.from({ length: 3 * grey.length }, (_, place) => {
    const along = (grey[Math.floor(place / 3)] / 255) * (stops.length - 1);
    const [below, above] = [Math.floor(along), Math.ceil(along)].map((stop) => stops[stop][place % 3]);
    return Math.round(below + (along % 1) * (above - below));
  });
}

export const BLUE_SKY = [
  [90, 140, 210],
  [150, 185, 230],
  [245, 245, 250],
];
