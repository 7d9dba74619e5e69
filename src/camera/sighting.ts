// Runs the patch network on chosen spots, and measures the blob at each one that it accepts.
import {
  type Box,
  boxAround,
  centreOf,
  distanceBetween,
  intersectionOverUnion,
  isPartOf,
  type Point,
} from '../core/box.js';
import type { CameraSensor } from '../core/evidence.js';
import { clamp, softmax } from '../core/numbers.js';
import type { Session } from '../nn/model.js';
import type { Polarity } from './candidates.js';
import { APPEARANCE_SIZE, CLUTTER, PATCH_CLASSES } from './network-shapes.js';
import { decodeBox, PATCH_SIDE, PatchBatch, readPatch, type Spot } from './patch.js';
import type { Views } from './scene.js';
import { inScene } from './scout.js';
import { SENSOR_TRAITS } from './sensors.js';

export type PatchSession = Session<'classLogits' | 'boxes' | 'appearances'>;

/** What it takes to look at a spot. */
export interface Inspector {
  readonly sensor: CameraSensor;
  readonly patchSession: PatchSession;
  /** See `SensorTraits`. Training adds none, so that it meets more false tracks to learn from. */
  readonly clutterLogOdds: number;
}

/** The part of a target that stands out, by its moments. In full-size pixels. */
export interface Blob {
  readonly centre: Point;
  /** Its brightness summed over its area, with 1 for a pixel at its peak. */
  readonly area: number;
  readonly spreadX: number;
  readonly spreadY: number;
  /** From -1 to 1: the correlation of x and y. */
  readonly slant: number;
}

/** What the patch network made of one spot in one frame. */
export interface Sighting {
  readonly timeSeconds: number;
  /** See `View.offset`. */
  readonly offset: Point;
  /** The box's centre in the scene, which stays put when the camera turns. */
  readonly position: Point;
  readonly box: Box;
  readonly polarity: Polarity;
  /** The probability that it is not clutter. */
  readonly presence: number;
  readonly contrastLevels: number;
  /** In the order of `CAMERA_CLASSES`. */
  readonly classLogits: readonly number[];
  readonly appearance: Float32Array;
  readonly blob: Blob;
}

/** What any network's sighting has. */
export type Glimpse = Pick<Sighting, 'timeSeconds' | 'offset' | 'box' | 'presence' | 'classLogits'> & {
  readonly blob: Pick<Blob, 'centre'>;
};

/** Under this, a spot is clutter and cannot even keep a track going. */
const LEAST_PRESENCE = 0.1;

/** One answer for each spot: `undefined` for clutter. */
export async function inspect(
  { patchSession, sensor, clutterLogOdds }: Inspector,
  views: Views,
  spots: readonly Spot[],
): Promise<(Sighting | undefined)[]> {
  if (spots.length === 0) return [];
  const batch = new PatchBatch(spots.length, sensor);
  const rowOf = (values: Float32Array, row: number, size: number): Float32Array =>
    values.subarray(row * size, (row + 1) * size);
  const contrasts = spots.map((spot, row) => readPatch(views, spot, batch.row(row)));
  batch.feeds.pixelSizes.set(spots.map(({ level }) => 2 ** -level));
  const { classLogits, boxes, appearances } = await patchSession.run(batch.feeds);
  const { timeSeconds, offset } = views.current;
  return spots.map((spot, row) => {
    const logits = Array.from(rowOf(classLogits, row, PATCH_CLASSES));
    logits[CLUTTER]! += clutterLogOdds;
    const presence = 1 - softmax(logits)[CLUTTER]!;
    if (presence < LEAST_PRESENCE) return undefined;
    const box = decodeBox(rowOf(boxes, row, 4), spot);
    return {
      timeSeconds,
      offset,
      position: inScene(centreOf(box), views.current),
      box,
      polarity: spot.polarity,
      presence,
      contrastLevels: contrasts[row]!,
      classLogits: logits.slice(0, CLUTTER),
      appearance: rowOf(appearances, row, APPEARANCE_SIZE).slice(),
      blob: measureBlob(batch.row(row).place, spot, box, SENSOR_TRAITS[sensor].hasPolarity),
    };
  });
}

/** A blob whose area or contrast changes by this factor, or that is this many pixels out of place, may be another. */
const MOST_BLOB_CHANGE = 1.4;
const MOST_BLOB_ERROR_PIXELS = 2;
const SPARE_PATCH = { place: new Float32Array(2 * PATCH_SIDE ** 2), surroundings: undefined };

/** `known` moved on with its blob, at a fraction of the network's cost, if the blob at `expected` is plainly the same. */
export function followBlob({ current }: Views, spot: Spot, expected: Point, known: Sighting): Sighting | undefined {
  const contrastLevels = readPatch({ current, previous: undefined, reference: undefined }, spot, SPARE_PATCH);
  const { width, height } = known.box;
  const blob = measureBlob(SPARE_PATCH.place, spot, boxAround(expected, width, height), true);
  const x = known.box.x + blob.centre.x - known.blob.centre.x;
  const box = { x, y: known.box.y + blob.centre.y - known.blob.centre.y, width, height };
  const centre = centreOf(box);
  const isLike = (now: number, before: number): boolean =>
    now < MOST_BLOB_CHANGE * before && before < MOST_BLOB_CHANGE * now;
  const isSame =
    isLike(contrastLevels, known.contrastLevels) &&
    isLike(blob.area, known.blob.area) &&
    distanceBetween(centre, expected) < MOST_BLOB_ERROR_PIXELS;
  const { timeSeconds, offset } = current;
  return isSame
    ? { ...known, timeSeconds, offset, position: inScene(centre, current), box, contrastLevels, blob }
    : undefined;
}

/** Drops second sightings of one object, and sightings of the parts of a large one. Earlier ones win a near tie. */
export function distinctSightings(sightings: readonly Sighting[]): Sighting[] {
  const kept: Sighting[] = [];
  for (const sighting of sightings) {
    const twin = kept.findIndex(({ box }) => intersectionOverUnion(box, sighting.box) > 0.4);
    if (twin < 0) kept.push(sighting);
    else if (sighting.presence > kept[twin]!.presence + 0.2) kept[twin] = sighting;
  }
  return kept.filter((part) => !kept.some((whole) => whole.presence > 0.5 && isPartOf(part.box, whole.box)));
}

/** A burnt-in mark moves through a panning scene, and a mast through drifting cloud; a target moves in scene and picture both. */
export function travelBetween(from: Glimpse, to: Glimpse): number {
  const inPicture = { x: to.blob.centre.x - from.blob.centre.x, y: to.blob.centre.y - from.blob.centre.y };
  const sceneShift = { x: to.offset.x - from.offset.x, y: to.offset.y - from.offset.y };
  return Math.min(distanceBetween(from.blob.centre, to.blob.centre), distanceBetween(inPicture, sceneShift));
}

function measureBlob(patch: Float32Array, spot: Spot, box: Box, isBright: boolean): Blob {
  const heightAt = (x: number, y: number): number =>
    isBright ? patch[y * PATCH_SIDE + x]! : Math.abs(patch[y * PATCH_SIDE + x]!);
  const scale = 1 << spot.level;
  const half = PATCH_SIDE / 2;
  const edge = (value: number): number => clamp(Math.round(value / scale) + half, 0, PATCH_SIDE);
  const [left, right] = [edge(box.x + 0.1 * box.width - spot.x), edge(box.x + 0.9 * box.width - spot.x)];
  const [top, bottom] = [edge(box.y + 0.1 * box.height - spot.y), edge(box.y + 0.9 * box.height - spot.y)];
  let peak = 0.1;
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) peak = Math.max(peak, heightAt(x, y));
  let [mass, sumX, sumY, sumXX, sumYY, sumXY] = [1e-3, 0, 0, 0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const weight = (heightAt(x, y) / peak - 0.25) / 0.75;
      if (weight <= 0) continue;
      const dx = x + 0.5 - half;
      const dy = y + 0.5 - half;
      mass += weight;
      sumX += weight * dx;
      sumY += weight * dy;
      sumXX += weight * dx * dx;
      sumYY += weight * dy * dy;
      sumXY += weight * dx * dy;
    }
  }
  const [meanX, meanY] = [sumX / mass, sumY / mass];
  // A quarter of a pixel squared keeps a one-pixel target from having no size at all.
  const spreadX = Math.sqrt(sumXX / mass - meanX ** 2 + 0.25);
  const spreadY = Math.sqrt(sumYY / mass - meanY ** 2 + 0.25);
  return {
    centre: { x: spot.x + meanX * scale, y: spot.y + meanY * scale },
    area: Math.max(1, mass) * scale ** 2,
    spreadX: spreadX * scale,
    spreadY: spreadY * scale,
    slant: (sumXY / mass - meanX * meanY) / (spreadX * spreadY),
  };
}
