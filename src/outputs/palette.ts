import type { CameraClass } from '../core/evidence.js';
import { clamp } from '../core/numbers.js';

export type Colour = readonly [red: number, green: number, blue: number];

/** The same in the video and the report. All are light enough to carry black text. */
export const PALETTE: Readonly<Record<CameraClass | 'fault', Colour>> = {
  drone: [255, 92, 82],
  bird: [64, 208, 160],
  airplane: [96, 176, 255],
  helicopter: [206, 150, 255],
  fault: [250, 196, 48],
};

/** From quiet to loud. */
export const HEAT: readonly Colour[] = [
  [8, 10, 28],
  [70, 30, 120],
  [200, 70, 90],
  [250, 170, 60],
  [255, 250, 210],
];

/** Red, green and blue for each share. 0 to 1 spans the colours, and NaN counts as 0. */
export function shadesOf(shares: Float32Array, colours: readonly Colour[]): Uint8Array {
  return Uint8Array.from({ length: 3 * shares.length }, (_, at) => {
    const place = clamp(shares[Math.floor(at / 3)]! || 0, 0, 1) * (colours.length - 1);
    const [low, high] = [colours[Math.floor(place)]![at % 3]!, colours[Math.ceil(place)]![at % 3]!];
    return low + (high - low) * (place % 1);
  });
}
