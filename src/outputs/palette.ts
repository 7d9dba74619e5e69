import type { CameraClass } from '../core/evidence.js';

export type Colour = readonly [red: number, green: number, blue: number];

/** The same in the video and the report. All are light enough to carry black text. */
export const PALETTE: Readonly<Record<CameraClass | 'fault', Colour>> = {
  drone: [255, 92, 82],
  bird: [64, 208, 160],
  airplane: [96, 176, 255],
  helicopter: [206, 150, 255],
  fault: [250, 196, 48],
};
