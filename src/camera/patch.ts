// What the patch network sees, and how its answer maps back to the picture. Training uses the same code.
import { type Box, boxAround, centreOf, type Point } from '../core/box.js';
import type { CameraSensor } from '../core/evidence.js';
import { clamp } from '../core/numbers.js';
import { largestDeparture, readScaled, type Square, spreadOf } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';
import type { Candidate, Polarity } from './candidates.js';
import { shiftBetween, type Views } from './scene.js';
import { SENSOR_TRAITS } from './sensors.js';

export const PATCH_SIDE = 32;
export const PATCH_PIXELS = PATCH_SIDE ** 2;
/** The place now, then the same place in the reference view. */
export const PATCH_SHAPE = [2, PATCH_SIDE, PATCH_SIDE];
const PATCH_SIZE = 2 * PATCH_PIXELS;

/** The surroundings are a patch from this many levels up. */
export const SURROUNDINGS_LEVELS = 2;

const PREPROCESSING = {
  patchSide: PATCH_SIDE,
  /** The mean of this central square is subtracted. */
  levelSide: 24,
  /** The patch is divided by the largest departure in this central square, plus the floor. */
  contrastSide: 12,
  contrastFloorLevels: 4,
  limit: 3,
  boxUnitPixels: 16,
} as const;

/** Stored in each model, which is refused if it differs. */
export function preprocessingFor(sensor: CameraSensor): object {
  const { widestBoxPixels, boxMarginPixels, seesSurroundings } = SENSOR_TRAITS[sensor];
  const wider = seesSurroundings && { boxMarginPixels, surroundingsLevels: SURROUNDINGS_LEVELS };
  return { ...PREPROCESSING, widestBoxPixels, ...wider };
}

/** The patch network's inputs for some spots, a row each. */
export class PatchBatch {
  readonly feeds: { patches: Float32Array; pixelSizes: Float32Array; surroundings?: Float32Array };

  constructor(rows: number, sensor: CameraSensor) {
    this.feeds = { patches: new Float32Array(rows * PATCH_SIZE), pixelSizes: new Float32Array(rows) };
    if (SENSOR_TRAITS[sensor].seesSurroundings) this.feeds.surroundings = new Float32Array(rows * PATCH_PIXELS);
  }

  row(index: number): Patch {
    return {
      place: this.feeds.patches.subarray(index * PATCH_SIZE, (index + 1) * PATCH_SIZE),
      surroundings: this.feeds.surroundings?.subarray(index * PATCH_PIXELS, (index + 1) * PATCH_PIXELS),
    };
  }
}

export interface Patch {
  readonly place: Float32Array;
  readonly surroundings: Float32Array | undefined;
}

/** Where to read a patch: a pixel corner of a pyramid level, given in full-size pixels. */
export interface Spot extends Point {
  readonly level: number;
  readonly polarity: Polarity;
}

export function levelForBox(box: Pick<Box, 'width' | 'height'>, sensor: CameraSensor): number {
  const { widestBoxPixels, boxMarginPixels } = SENSOR_TRAITS[sensor];
  return Math.ceil(Math.log2(Math.max(1, (Math.max(box.width, box.height) - boxMarginPixels) / widestBoxPixels)));
}

export function levelForCandidate(candidate: Candidate, sensor: CameraSensor): number {
  return Math.max(0, candidate.level - SENSOR_TRAITS[sensor].levelsUnderPeak);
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
export function readPatch(views: Views, spot: Spot, patch: Patch): number {
  const { current, reference } = views;
  const placeOf = ({ x, y, level }: Spot): Place => ({
    plane: current.pyramid.levels[level]!,
    x: x >> level,
    y: y >> level,
  });
  const now = placeOf(spot);
  const around = patch.surroundings && placeOf(spotAt(views, spot, spot.level + SURROUNDINGS_LEVELS, spot.polarity));
  let before: Place | undefined;
  if (reference) {
    const shift = shiftBetween(reference, current, spot.level);
    const plane = reference.pyramid.levels[spot.level]!;
    const [x, y] = [Math.round(now.x - shift.x), Math.round(now.y - shift.y)];
    if (x >= 0 && y >= 0 && x <= plane.width && y <= plane.height) before = { plane, x, y };
  }
  return normalisePatch({ now, before, around }, spot.polarity, patch);
}

/** Makes the target about 1 high, so that gain and level tell the network nothing, and inverts it by its polarity. */
export function normalisePatch(
  { now, before, around }: { now: Place; before: Place | undefined; around: Place | undefined },
  polarity: Polarity,
  patch: Patch,
): number {
  const { levelSide, contrastSide, contrastFloorLevels, limit } = PREPROCESSING;
  const square = ({ x, y }: Place, side: number): Square => ({ x: x - side / 2, y: y - side / 2, side });
  const level = spreadOf(now.plane, square(now, levelSide)).mean;
  const contrast = largestDeparture(now.plane, level, square(now, contrastSide));
  const gain = polarity / (contrast + contrastFloorLevels);
  const read = (place: Place): Float32Array => readScaled(place.plane, square(place, PATCH_SIDE), level, gain, limit);
  patch.place.set(read(now));
  if (before) patch.place.set(read(before), PATCH_PIXELS);
  else patch.place.fill(-1, PATCH_PIXELS);
  if (around) patch.surroundings?.set(read(around));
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
