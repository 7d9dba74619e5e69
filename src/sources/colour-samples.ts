import type { Chroma, Picture } from './picture.js';

/** Luma, blue difference and red difference, with 0 differences for grey. */
export type Colour = readonly [number, number, number];

export interface ColourPicture extends Picture {
  readonly chroma: Chroma;
}

/** A colour, and the share of the samples that have about that colour. */
export interface Swatch {
  readonly colour: Colour;
  readonly share: number;
}

/** Compression and colour casts move grey by less than this. */
const GREY_TOLERANCE = 10;
const GLANCE_SAMPLES = 400;
const SWATCH_SAMPLES = 24_000;
const SWATCH_RADIUS = 10;
/** Neighbours that differ by more lie on an edge, where 4:2:0 and compression mix colours that are in no palette. */
const SMOOTH_STEP = 30;
const FEWEST_SAMPLES = 3;

export function distanceOf(a: Colour, b: Colour): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** Steps of the golden ratio never line up with rows. */
export function scatteredPlace(sample: number, length: number): number {
  return Math.floor(((sample * 0.618034) % 1) * length);
}

/** The share of the picture that is not grey, from so few samples that every frame can afford it. */
export function colouredShare({ blue, red }: Chroma): number {
  let coloured = 0;
  for (let sample = 0; sample < GLANCE_SAMPLES; sample++) {
    const place = scatteredPlace(sample, blue.length);
    if (Math.abs(blue[place]! - 128) + Math.abs(red[place]! - 128) > GREY_TOLERANCE) coloured++;
  }
  return coloured / GLANCE_SAMPLES;
}

/** How many bits to drop from a luma coordinate to reach the chroma's. */
export function chromaShift({ width, chroma }: ColourPicture): number {
  return chroma.width < width ? 1 : 0;
}

/** The colours of the picture's smooth parts, or of its edges, commonest first. */
export function swatchesOf(picture: ColourPicture, part: 'smooth' | 'edges'): Swatch[] {
  const { width, height, luma, chroma } = picture;
  const shift = chromaShift(picture);
  const lumaScale = luma instanceof Uint16Array ? 1 / 257 : 1;
  const colourAt = (x: number, y: number): Colour => {
    const place = (y >> shift) * chroma.width + (x >> shift);
    const at = y * width + x;
    const level = shift ? (luma[at]! + luma[at + 1]! + luma[at + width]! + luma[at + width + 1]!) / 4 : luma[at]!;
    return [level * lumaScale, chroma.blue[place]! - 128, chroma.red[place]! - 128];
  };

  const cells = new Map<number, Cluster>();
  const step = 2 * Math.ceil(Math.sqrt((width * height) / SWATCH_SAMPLES) / 2);
  for (let y = 0; y < height - 3; y += step) {
    for (let x = 0; x < width - 3; x += step) {
      const colour = colourAt(x, y);
      const change = distanceOf(colour, colourAt(x + 2, y)) + distanceOf(colour, colourAt(x, y + 2));
      if (change > SMOOTH_STEP !== (part === 'edges')) continue;
      const key = ((colour[0] >> 3) << 10) | (((colour[1] + 128) >> 3) << 5) | ((colour[2] + 128) >> 3);
      const cell = cells.get(key);
      if (cell) absorb(cell, colour, 1);
      else cells.set(key, { colour: [...colour], count: 1 });
    }
  }
  return gather([...cells.values()]);
}

interface Cluster {
  readonly colour: [number, number, number];
  count: number;
}

function absorb(cluster: Cluster, colour: Colour, count: number): void {
  cluster.count += count;
  for (let i = 0; i < 3; i++) cluster.colour[i]! += ((colour[i]! - cluster.colour[i]!) * count) / cluster.count;
}

/** Common colours take in the rarer ones around them. */
function gather(cells: Cluster[]): Swatch[] {
  const clusters: Cluster[] = [];
  let total = 0;
  for (const cell of cells.sort((a, b) => b.count - a.count)) {
    total += cell.count;
    const near = clusters.find(({ colour }) => distanceOf(colour, cell.colour) < SWATCH_RADIUS);
    if (near) absorb(near, cell.colour, cell.count);
    else if (cell.count >= FEWEST_SAMPLES) clusters.push(cell);
  }
  return clusters.map(({ colour, count }) => ({ colour, share: count / total }));
}
