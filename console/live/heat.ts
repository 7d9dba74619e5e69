import { HEAT, shadesOf } from '../../src/outputs/palette.js';

const SHADE_COUNT = 256;
const OPAQUE = 255;

const shades = Array.from({ length: SHADE_COUNT }, (_, shade) => [
  ...shadesOf(Float32Array.of(shade / (SHADE_COUNT - 1)), HEAT),
  OPAQUE,
]);

/** Whole pixels, from quiet to loud. */
export const HEAT_PIXELS = new Uint32Array(Uint8Array.from(shades.flat()).buffer);
export const HEAT_GRADIENT = `linear-gradient(to right, ${HEAT.map((colour) => `rgb(${colour.join(' ')})`).join()})`;
