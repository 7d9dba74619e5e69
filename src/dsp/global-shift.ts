// Camera motion as one translation: coarse-to-fine Lucas-Kanade over a grid of blocks. Roll and zoom are not modelled.
import type { Point } from '../core/box.js';
import { clamp } from '../core/numbers.js';
import { overlap } from './filters.js';
import type { Plane } from './plane.js';
import type { Pyramid } from './pyramid.js';

/** Finer levels cost four times as much each and add nothing that a patch or a track would notice. */
const MOST_PIXELS = 40_000;
const GRID = 8;
/** Squared grey levels per pixel: a block with less gradient than this has little say. */
const TEXTURE = 2;
/** A target alone in a blank sky must not pass for the scene, so this share of the blocks must be textured. */
const LEAST_TEXTURED_SHARE = 0.1;
const SETTLED_PIXELS = 0.03;
const MOST_STEPS = 4;

/** How far the scene moved from `earlier` to `current`, in full-size pixels. Unknown where the scene is blank. */
export function globalShift(earlier: Pyramid, current: Pyramid, guess: Point = { x: 0, y: 0 }): Point | undefined {
  let shift: Point | undefined;
  for (let level = current.levels.length - 1; level >= 0; level--) {
    const plane = current.levels[level]!;
    if (plane.width * plane.height > MOST_PIXELS) break;
    const scale = 2 ** level;
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const from: Point = shift ?? guess;
      const step = refine(earlier.levels[level]!, plane, { x: from.x / scale, y: from.y / scale });
      // With no step, what a coarser level took for texture was one large object.
      shift = step && { x: from.x + step.x * scale, y: from.y + step.y * scale };
      if (!step || Math.abs(step.x) + Math.abs(step.y) < SETTLED_PIXELS) break;
    }
  }
  return shift;
}

function refine(earlier: Plane, current: Plane, shift: Point): Point | undefined {
  const shared = overlap(current, shift);
  const blockWidth = 4 * Math.max(1, Math.floor(shared.width / GRID / 4));
  const blockHeight = Math.max(4, Math.floor(shared.height / GRID));
  const { workspace } = current;
  const result = workspace.scratch(24);
  const moments = workspace.view(result, 6);
  let [xx, xy, yy, xt, yt, blocks, textured] = [0, 0, 0, 0, 0, 0, 0];
  for (let y = 0; y + blockHeight <= shared.height; y += blockHeight) {
    for (let x = 0; x + blockWidth <= shared.width; x += blockWidth) {
      workspace.kernels.flowMoments(
        current.pointerTo(shared.x + x, shared.y + y),
        earlier.pointerTo(shared.fromX + x, shared.fromY + y),
        current.strideBytes,
        blockWidth,
        blockHeight,
        shared.right,
        shared.down,
        result,
      );
      const gradient = moments[0]! + moments[2]!;
      // Each textured block gets about one vote, and less the worse it fits, so a moving target is outvoted.
      const weight = 1 / (TEXTURE + gradient + 8 * moments[5]!);
      xx += weight * moments[0]!;
      xy += weight * moments[1]!;
      yy += weight * moments[2]!;
      xt += weight * moments[3]!;
      yt += weight * moments[4]!;
      blocks++;
      if (gradient > TEXTURE) textured++;
    }
  }
  if (textured <= LEAST_TEXTURED_SHARE * blocks) return undefined;
  // Damping holds still the direction along a bare horizon, which the picture says nothing about.
  const damping = 0.02 * (xx + yy);
  const determinant = (xx + damping) * (yy + damping) - xy * xy;
  return {
    x: clamp(((yy + damping) * xt - xy * yt) / determinant, -1, 1),
    y: clamp(((xx + damping) * yt - xy * xt) / determinant, -1, 1),
  };
}
