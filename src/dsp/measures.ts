// Numbers read off a plane.
import type { Point } from '../core/box.js';
import type { Plane } from './plane.js';

export interface Spread {
  readonly mean: number;
  readonly deviation: number;
}

/** A square of a plane, by its top-left pixel. Its side is a multiple of 4, and it may reach into the margin. */
export interface Square extends Point {
  readonly side: number;
}

/** A pixel, by its column and row. */
export interface Peak extends Point {
  readonly value: number;
}

export function spreadOf(plane: Plane, square?: Square): Spread {
  const { workspace } = plane;
  const result = workspace.scratch(8);
  const corner = square ? plane.pointerTo(square.x, square.y) : plane.pointer;
  workspace.kernels.meanAndDeviation(
    corner,
    plane.strideBytes,
    square?.side ?? plane.width,
    square?.side ?? plane.height,
    result,
  );
  return { mean: workspace.floats[result / 4]!, deviation: workspace.floats[result / 4 + 1]! };
}

export function largestDeparture(plane: Plane, level: number, square?: Square): number {
  const corner = square ? plane.pointerTo(square.x, square.y) : plane.pointer;
  return plane.workspace.kernels.largestDeparture(
    corner,
    plane.strideBytes,
    square?.side ?? plane.width,
    square?.side ?? plane.height,
    level,
  );
}

/** (value - level) * gain, held within the limit. The result lasts until the workspace is next used. */
export function readScaled(plane: Plane, square: Square, level: number, gain: number, limit: number): Float32Array {
  const { workspace } = plane;
  const result = workspace.scratch(4 * square.side ** 2);
  workspace.kernels.copyScaled(
    plane.pointerTo(square.x, square.y),
    plane.strideBytes,
    square.side,
    level,
    gain,
    limit,
    result,
  );
  return workspace.view(result, square.side ** 2);
}

/**
 * The RMS difference of two planes of one size, or infinity if any pixel differs by more than the limit. The top and
 * bottom `edgeRows` are left out.
 */
export function smallChange(plane: Plane, other: Plane, limit: number, edgeRows: number): number {
  return plane.workspace.kernels.smallChange(
    plane.pointerTo(0, edgeRows),
    other.pointerTo(0, edgeRows),
    plane.strideBytes,
    plane.width,
    plane.height - 2 * edgeRows,
    limit,
  );
}

/** Up to `most` local maxima over the threshold, strongest first. */
export function strongestPeaks(plane: Plane, threshold: number, most: number): Peak[] {
  const { workspace } = plane;
  const result = workspace.scratch(12 * most);
  const count = workspace.kernels.strongestPeaks(
    plane.pointer,
    plane.strideBytes,
    plane.width,
    plane.height,
    threshold,
    most,
    result,
  );
  const { floats } = workspace;
  const peaks: Peak[] = [];
  for (let at = result / 4; peaks.length < count; at += 3)
    peaks.push({ value: floats[at]!, x: floats[at + 1]!, y: floats[at + 2]! });
  return peaks;
}
