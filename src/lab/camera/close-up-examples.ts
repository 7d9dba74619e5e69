// Draws the close-up network's examples from the crops of labelled tracks, as other cameras might have filmed them.
import { CLOSE_UP, type Crop, fieldPixelsOf, magnify } from '../../camera/close-up.js';
import { CLUTTER } from '../../camera/network-shapes.js';
import { PATCH_PIXELS, PATCH_SIDE } from '../../camera/patch.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import { Canvas } from '../simulation/canvas.js';
import { isSmall } from './examples.js';
import type { LabelledTrack } from './labelled-tracks.js';
import { addNoise, Lens, rangeOf, retone } from './layers.js';

/** Drones differ more from the few in any dataset than the other classes do. */
const SHARE_SIMULATED = { drone: 0.25, other: 0.12 };
/** Interpolation blurs, and the detector crops whole pixels, so many examples do too. */
const SHARE_EXACT = 0.35;
const SHARE_ENLARGED = 0.12;
const SHARE_ON_CLUTTER = 0.4;
const SHARE_DEFOCUSED = 0.3;
/** A blob that spreads this far shows its shape, and can stand in for the same thing further off. */
const RESOLVED_SPREAD_PIXELS = 1.7;

/** Each recording's or flight's tracks, with one entry for each half second of a track. */
type Pool = (readonly Crop[])[][];

export interface CloseUpExample {
  readonly magnification: number;
  /** A still stands in for its own past. */
  readonly showsMotion: boolean;
}

export class CloseUpMaker {
  /** Those of `CAMERA_CLASSES` that have a track. */
  readonly classIndexes: readonly number[];
  private readonly real: readonly Pool[];
  private readonly simulated: readonly Pool[];
  private readonly frames = Array.from({ length: CLOSE_UP.frames }, () => new Canvas(PATCH_SIDE));
  private readonly levels = this.frames.map(() => new Uint8ClampedArray(PATCH_PIXELS));
  private readonly backdrop = new Canvas(PATCH_SIDE);

  constructor(real: readonly LabelledTrack[], simulated: readonly LabelledTrack[]) {
    this.real = poolsOf(real);
    this.simulated = poolsOf(simulated.filter(({ crops }) => crops.length >= CLOSE_UP.frames));
    this.classIndexes = [...CAMERA_CLASSES.keys()].filter(
      (index) => this.real[index]!.length + this.simulated[index]!.length > 0,
    );
  }

  draw(random: Random, classIndex: number, out: Float32Array): CloseUpExample {
    const name = CAMERA_CLASSES[classIndex]!;
    const [real, simulated] = [this.real[classIndex]!, this.simulated[classIndex]!];
    const isSimulated =
      real.length === 0 || (simulated.length > 0 && random.chance(SHARE_SIMULATED[name === 'drone' ? name : 'other']));
    const reel = random.pick(random.pick(isSimulated ? simulated : real));
    const start = random.integer(Math.max(1, reel.length - CLOSE_UP.frames + 1));
    const crops = this.frames.map((_, place) => reel[Math.min(start + place, reel.length - 1)]!);
    if (random.chance(0.5)) crops.reverse();
    const filmed = this.refilm(random, crops, isSmall(name));
    this.spoil(random, filmed, isSmall(name));
    return { magnification: magnify(filmed, out), showsMotion: reel.length >= CLOSE_UP.frames };
  }

  /** Reads the crops into the frames, nearer or further, tilted and mirrored. `spoil` fills in the pixels. */
  private refilm(random: Random, crops: readonly Crop[], banks: boolean): Crop[] {
    const isExact = random.chance(SHARE_EXACT);
    const zoom = isExact ? 1 : drawZoom(random, crops[0]!.spreadPixels > RESOLVED_SPREAD_PIXELS);
    const radians = isExact ? 0 : random.normal(0, banks && random.chance(0.3) ? 0.4 : 0.12);
    const mirror = random.pick([1, -1] as const);
    const misjudged = random.logUniform(0.9, 1.1);
    const spreads = crops.map(({ spreadPixels }) => ({ spreadPixels: misjudged * zoom * spreadPixels }));
    const pixelSize = Math.max(1, fieldPixelsOf(spreads) / (PATCH_SIDE - 2));
    return crops.map((crop, place) => {
      const aim = (value: number): number => (isExact ? Math.round(value) : value + random.uniform(-0.5, 0.5) / zoom);
      const step = pixelSize / zoom / crop.pixelSize;
      const lens = new Lens({ x: aim(crop.centre.x), y: aim(crop.centre.y) }, step, radians, mirror);
      lens.read(crop, 1, this.frames[place]!);
      const { x, y } = lens.toPatch(crop.centre);
      return {
        width: PATCH_SIDE,
        height: PATCH_SIDE,
        pixels: this.levels[place]!,
        pixelSize,
        centre: { x: random.normal(PATCH_SIDE / 2 + x, 0.1), y: random.normal(PATCH_SIDE / 2 + y, 0.1) },
        ...spreads[place]!,
      };
    });
  }

  private spoil(random: Random, filmed: readonly Crop[], comesNear: boolean): void {
    const { frames } = this;
    const clean = rangeOf(frames[0]!);
    const isDefocused = comesNear && filmed[0]!.pixelSize > 1 && random.chance(SHARE_DEFOCUSED);
    const blurs = isDefocused
      ? Array.from({ length: 2 + random.integer(4) }, () => 0.25)
      : random.chance(0.4)
        ? [random.uniform(-0.15, 0.25)]
        : [];
    if (this.real[CLUTTER]!.length > 0 && random.chance(SHARE_ON_CLUTTER))
      this.addClutter(
        random,
        (clean.high - clean.low) * random.logUniform(0.04, filmed[0]!.pixelSize > 1 ? 0.7 : 0.35),
      );
    for (const blur of blurs) for (const frame of frames) frame.blur(blur);
    if (random.chance(0.65)) {
      const clippedShare = random.chance(0.2) ? random.uniform(0.55, 1) : Infinity;
      retone(frames, random.uniform(-0.7, 0.7), random.logUniform(0.4, 1.6), clippedShare);
    }
    if (random.chance(0.45)) addNoise(random, frames);
    const { low, high } = rangeOf(frames[0]!);
    const gain = Math.min(1, 220 / (high - low));
    for (const [place, { values }] of frames.entries()) {
      const levels = this.levels[place]!;
      for (let at = 0; at < PATCH_PIXELS; at++) levels[at] = 12 + gain * (values[at]! - low);
    }
  }

  /** Scenery that drifts past behind the target, from beside a false track. */
  private addClutter(random: Random, heightLevels: number): void {
    const crop = random.pick(random.pick(random.pick(this.real[CLUTTER]!)));
    const start = { x: random.uniform(0, crop.width), y: crop.height * random.pick([0.2, 0.8]) };
    const drift = { x: random.normal(0, 1.5), y: random.normal(0, 0.6) };
    let gain: number | undefined;
    for (const [place, { values }] of this.frames.entries()) {
      new Lens({ x: start.x + place * drift.x, y: start.y + place * drift.y }, 0.7, 0, 1).read(crop, 1, this.backdrop);
      const { low, high } = rangeOf(this.backdrop);
      gain ??= (random.pick([1, -1]) * heightLevels) / (high - low + 10);
      for (let at = 0; at < PATCH_PIXELS; at++) values[at]! += gain * this.backdrop.values[at]!;
    }
  }
}

function drawZoom(random: Random, canShrink: boolean): number {
  if (canShrink && random.chance(0.45)) return random.logUniform(0.4, 0.8);
  return random.chance(SHARE_ENLARGED) ? random.logUniform(1.5, 2.3) : random.logUniform(0.8, 1.3);
}

/** For each class, then clutter. */
function poolsOf(tracks: readonly LabelledTrack[]): Pool[] {
  const pools = Array.from({ length: CLUTTER + 1 }, () => new Map<string, (readonly Crop[])[]>());
  for (const { classIndex, recording, crops } of tracks) {
    const pool = pools[classIndex]!;
    for (let at = 0; at < crops.length; at += 5) if (!pool.get(recording)?.push(crops)) pool.set(recording, [crops]);
  }
  return pools.map((pool) => [...pool.values()]);
}
