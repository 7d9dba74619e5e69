// What the patch network sees, and how its answer maps back to the picture. Training uses the same code.
import { type Box, boxAround, centreOf, type Point } from '../core/box.js';
import { clamp } from '../core/numbers.js';
import { largestDeparture, readScaled, type Square, spreadOf } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';
import type { Candidate, Polarity } from './candidates.js';
import { shiftBetween, type Views } from './scene.js';

export const PATCH_SIDE = 32;
export const PATCH_PIXELS = PATCH_SIDE ** 2;
/** The place now, then the same place in the reference view. */
export const PATCH_SHAPE = [2, PATCH_SIDE, PATCH_SIDE];
export const PATCH_SIZE = 2 * PATCH_PIXELS;

/** Stored in each model, which is refused if these differ. */
export const PREPROCESSING = {
  patchSide: PATCH_SIDE,
  /** The mean of this central square is subtracted. */
  levelSide: 24,
  /** The patch is divided by the largest departure in this central square, plus the floor. */
  contrastSide: 12,
  contrastFloorLevels: 4,
  limit: 3,
  /** A patch is read from the finest pyramid level at which the box is no wider than this. */
  widestBoxPixels: 30,
  boxUnitPixels: 16,
} as const;

/** Where to read a patch: a pixel corner of a pyramid level, given in full-size pixels. */
export interface Spot extends Point {
  readonly level: number;
  readonly polarity: Polarity;
}

export function levelForBox(box: Pick<Box, 'width' | 'height'>): number {
  return Math.max(0, Math.ceil(Math.log2(Math.max(box.width, box.height) / PREPROCESSING.widestBoxPixels)));
}

/** A peak may be only the hottest part of a target, so the patch is five times as wide. */
export function levelForCandidate(candidate: Candidate): number {
  return Math.max(0, candidate.level - 1);
}

export function spotAt({ current }: Views, centre: Point, wantedLevel: number, polarity: Polarity): Spot {
  const level = Math.min(wantedLevel, current.pyramid.levels.length - 1);
  const { width, height } = current.pyramid.levels[level]!;
  const snap = (value: number, most: number): number => clamp(Math.round(value / (1 << level)), 0, most) << level;
  return { x: snap(centre.x, width), y: snap(centre.y, height), level, polarity };
}

export interface Place extends Point {
  readonly plane: Plane;
}

/** Returns the contrast at the spot, in grey levels. */
export function readPatch({ current, reference }: Views, spot: Spot, patch: Float32Array): number {
  const now = { plane: current.pyramid.levels[spot.level]!, x: spot.x >> spot.level, y: spot.y >> spot.level };
  let before: Place | undefined;
  if (reference) {
    const shift = shiftBetween(reference, current, spot.level);
    const plane = reference.pyramid.levels[spot.level]!;
    const [x, y] = [Math.round(now.x - shift.x), Math.round(now.y - shift.y)];
    if (x >= 0 && y >= 0 && x <= plane.width && y <= plane.height) before = { plane, x, y };
  }
  return normalisePatch(now, before, spot.polarity, patch);
}

/** Makes the target bright and about 1 high, so that polarity, gain and level tell the network nothing. */
export function normalisePatch(now: Place, before: Place | undefined, polarity: Polarity, patch: Float32Array): number {
  const { levelSide, contrastSide, contrastFloorLevels, limit } = PREPROCESSING;
  const square = ({ x, y }: Place, side: number): Square => ({ x: x - side / 2, y: y - side / 2, side });
  const level = spreadOf(now.plane, square(now, levelSide)).mean;
  const contrast = largestDeparture(now.plane, level, square(now, contrastSide));
  const gain = polarity / (contrast + contrastFloorLevels);
  patch.set(readScaled(now.plane, square(now, PATCH_SIDE), level, gain, limit));
  if (before) patch.set(readScaled(before.plane, square(before, PATCH_SIDE), level, gain, limit), PATCH_PIXELS);
  else patch.fill(-1, PATCH_PIXELS, PATCH_SIZE);
  return contrast;
}

/** For a box in patch pixels about the patch's centre. */
export function encodeBox(box: Box): number[] {
  const unit = PREPROCESSING.boxUnitPixels;
  const { x, y } = centreOf(box);
  return [x / unit, y / unit, Math.log(box.width / unit), Math.log(box.height / unit)];
}

export function decodeBox(code: ArrayLike<number>, spot: Spot): Box {
  const unit = PREPROCESSING.boxUnitPixels << spot.level;
  const centre = { x: spot.x + code[0]! * unit, y: spot.y + code[1]! * unit };
  return boxAround(centre, unit * Math.exp(clamp(code[2]!, -2, 2)), unit * Math.exp(clamp(code[3]!, -2, 2)));
}
