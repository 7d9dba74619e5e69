const HEAT = ['#080a1c', '#461e78', '#c8465a', '#faaa3c', '#fffad2'];
const SHADE_COUNT = 256;

export const HEAT_GRADIENT = `linear-gradient(to right, ${HEAT.join()})`;

/** Opaque pixels, from quiet to loud. */
export const HEAT_PIXELS = ((): Uint32Array => {
  const pen = new OffscreenCanvas(SHADE_COUNT, 1).getContext('2d')!;
  const gradient = pen.createLinearGradient(0, 0, SHADE_COUNT, 0);
  for (const [index, colour] of HEAT.entries()) gradient.addColorStop(index / (HEAT.length - 1), colour);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, SHADE_COUNT, 1);
  return new Uint32Array(pen.getImageData(0, 0, SHADE_COUNT, 1).data.buffer);
})();
