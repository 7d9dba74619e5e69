// A second opinion on a thermal track's class, from a network that sees the target centred and magnified, now and
// just before. Training uses the same code.
import { type Box, centreOf, type Point } from '../core/box.js';
import { clamp, mean } from '../core/numbers.js';
import { Mipmap } from '../dsp/mipmap.js';
import type { Session } from '../nn/model.js';
import { levelForBox, spotAt } from './patch.js';
import type { Views } from './scene.js';
import type { Sighting } from './sighting.js';
import { STEP_SECONDS } from './track-features.js';

/** Stored in each model that has the network, which is refused if these differ. */
export const CLOSE_UP = {
  side: 32,
  /** A step apart, newest first. */
  frames: 4,
  /** It takes in this many times the blob's wider spread, and at least this many pixels. */
  spreads: 7,
  leastPixels: 14,
  contrastFloorLevels: 4,
  limit: 2,
} as const;
const FRAME_PIXELS = CLOSE_UP.side ** 2;
export const CLOSE_UP_SIZE = CLOSE_UP.frames * FRAME_PIXELS;

/** As wide as a plane's margin allows. */
const CROP_SIDE = 40;
/** A track is looked at again after this share of its age, up to this time. */
const [WAIT_GROWTH, LONGEST_WAIT_SECONDS] = [0.2, 0.55];

/** Real footage of near targets is scarce, and the patch network is the one trained to do without it. */
const [TRUSTED_PIXELS, UNTRUSTED_PIXELS] = [26, 34];

/** From 1, for a box small enough that a close-up counts in full, to 0. */
export function trustIn({ width, height }: Box): number {
  return clamp((UNTRUSTED_PIXELS - Math.max(width, height)) / (UNTRUSTED_PIXELS - TRUSTED_PIXELS), 0, 1);
}

export type CloseUpSession = Session<'closeUpLogits'>;

/** The pixels about a target, inverted if it is dark. */
export interface Crop {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray;
  /** Full-size pixels to one of these. */
  readonly pixelSize: number;
  /** The blob's centre, in these pixels. */
  readonly centre: Point;
  /** Its wider spread, in full-size pixels. */
  readonly spreadPixels: number;
}

/** A track's last crops, a step apart at any frame rate. */
export class Reel {
  /** Oldest first. */
  readonly crops: Crop[] = [];
  private croppedSeconds = -Infinity;

  constructor(private readonly mostCrops: number) {}

  /** Says whether it was time for another crop. */
  record(views: Views, sighting: Sighting): boolean {
    if (sighting.timeSeconds - this.croppedSeconds < STEP_SECONDS) return false;
    this.croppedSeconds = sighting.timeSeconds;
    if (this.crops.push(cropOf(views, sighting)) > this.mostCrops) this.crops.shift();
    return true;
  }
}

/** Takes the close-ups of one track: often at first, for a quick alarm, and rarely later. */
export class CloseUps {
  private readonly reel = new Reel(CLOSE_UP.frames);
  private firstSeconds: number | undefined;
  private lookedSeconds = -Infinity;

  constructor(private readonly session: CloseUpSession) {}

  /** Call for each sighting. If it looked, gives the class logits and the time that they stand for. */
  async advance(
    views: Views,
    sighting: Sighting,
    isWorthIt: boolean,
  ): Promise<{ classLogits: Float32Array; seconds: number } | undefined> {
    const { timeSeconds } = sighting;
    this.firstSeconds ??= timeSeconds;
    const seconds = clamp(WAIT_GROWTH * (timeSeconds - this.firstSeconds), STEP_SECONDS, LONGEST_WAIT_SECONDS);
    const isDue = this.reel.record(views, sighting) && timeSeconds - this.lookedSeconds >= seconds;
    if (!isDue || !isWorthIt || trustIn(sighting.box) === 0 || this.reel.crops.length < CLOSE_UP.frames)
      return undefined;
    this.lookedSeconds = timeSeconds;
    const closeUps = new Float32Array(CLOSE_UP_SIZE);
    const magnifications = Float32Array.of(magnify(this.reel.crops.toReversed(), closeUps));
    return { classLogits: (await this.session.run({ closeUps, magnifications })).closeUpLogits, seconds };
  }
}

function cropOf(views: Views, { box, blob, polarity }: Sighting): Crop {
  const spot = spotAt(views, centreOf(box), levelForBox(box, 'thermal'), polarity);
  const plane = views.current.pyramid.levels[spot.level]!;
  const pixelSize = 1 << spot.level;
  const [left, top] = [spot.x / pixelSize - CROP_SIDE / 2, spot.y / pixelSize - CROP_SIDE / 2];
  const pixels = new Uint8ClampedArray(CROP_SIDE ** 2);
  const { floats } = plane.workspace;
  const black = polarity < 0 ? 255 : 0;
  for (let row = 0, at = 0; row < CROP_SIDE; row++) {
    let from = plane.pointerTo(left, top + row) >>> 2;
    for (const end = at + CROP_SIDE; at < end; at++, from++) pixels[at] = black + polarity * floats[from]!;
  }
  return {
    width: CROP_SIDE,
    height: CROP_SIDE,
    pixels,
    pixelSize,
    centre: { x: blob.centre.x / pixelSize - left, y: blob.centre.y / pixelSize - top },
    spreadPixels: Math.max(blob.spreadX, blob.spreadY),
  };
}

/** The full-size pixels across a close-up of these crops. One scale serves them all, so that wing beats show. */
export function fieldPixelsOf(crops: readonly Pick<Crop, 'spreadPixels'>[]): number {
  return mean(crops.map(({ spreadPixels }) => Math.max(CLOSE_UP.leastPixels, CLOSE_UP.spreads * spreadPixels)));
}

/** Fills `out`, with the target about 1 high. Returns the magnification, as a share of the greatest. */
export function magnify(crops: readonly Crop[], out: Float32Array): number {
  const { side, contrastFloorLevels, limit, leastPixels } = CLOSE_UP;
  const fieldPixels = fieldPixelsOf(crops);
  let peak = 0;
  for (const [place, { pixels, width, height, pixelSize, centre }] of crops.entries()) {
    const frame = out.subarray(place * FRAME_PIXELS, (place + 1) * FRAME_PIXELS);
    const step = fieldPixels / pixelSize / side;
    const corner = { x: centre.x - (step * side) / 2, y: centre.y - (step * side) / 2 };
    const window = { corner, across: { x: step, y: 0 }, down: { x: 0, y: step }, width: side, height: side };
    new Mipmap(pixels, width, height).read(window, frame);
    let total = 0;
    for (let at = 0; at < FRAME_PIXELS; at++) total += frame[at]!;
    for (let at = 0; at < FRAME_PIXELS; at++) frame[at]! -= total / FRAME_PIXELS;
    for (let y = side / 4; y < (3 * side) / 4; y++)
      for (let x = side / 4; x < (3 * side) / 4; x++) peak = Math.max(peak, frame[y * side + x]!);
  }
  const gain = 1 / (peak + contrastFloorLevels);
  for (let at = 0; at < CLOSE_UP_SIZE; at++) out[at] = clamp(gain * out[at]!, -limit, limit);
  return leastPixels / fieldPixels;
}
