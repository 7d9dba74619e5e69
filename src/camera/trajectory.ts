// What STREAM's networks see: positions about the track's last one, in units of its own recent steps,
// so that one encoder serves every speed, lens and frame rate.
import { distanceBetween, type Point } from '../core/box.js';
import { TRAJECTORY_LENGTH } from './network-shapes.js';

export interface Fix {
  readonly position: Point;
  readonly timeSeconds: number;
}

export interface EncodedTrajectory {
  /** A track with too few positions repeats its first. */
  readonly positions: number[];
  encode(measurement: Fix): number[];
}

export function encodeTrajectory(history: readonly Fix[]): EncodedTrajectory {
  const fixes = history.slice(-TRAJECTORY_LENGTH);
  const [first, last] = [fixes[0]!, fixes.at(-1)!];
  const steps = Math.max(1, fixes.length - 1);
  const unitPixels = 2 + distanceBetween(first.position, last.position) / steps;
  const unitSeconds = Math.max(1 / 60, (last.timeSeconds - first.timeSeconds) / steps);
  const encode = ({ position, timeSeconds }: Fix): number[] => [
    Math.asinh((position.x - last.position.x) / unitPixels),
    Math.asinh((position.y - last.position.y) / unitPixels),
    Math.asinh((timeSeconds - last.timeSeconds) / unitSeconds),
  ];
  const padding = Array.from({ length: TRAJECTORY_LENGTH - fixes.length }, () => first);
  return { positions: [...padding, ...fixes].flatMap(encode), encode };
}
