// A training patch before it is normalised: the place now and a moment before, and what can be done to both.

import type { Polarity } from '../../camera/candidates.js';
import { PATCH_PIXELS, PATCH_SIDE, SURROUNDINGS_LEVELS } from '../../camera/patch.js';
import { type Box, centreOf, type Point } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { Canvas } from '../simulation/canvas.js';
import { alongCrop } from './framing.js';
import type { Moment, Picture } from './moments.js';

const HALF = PATCH_SIDE / 2;
/** Patch pixels to a pixel of the surroundings. */
export const WIDER = 2 ** SURROUNDINGS_LEVELS;

/** How a patch lies in a picture. */
export class Lens {
  private readonly cos: number;
  private readonly sin: number;

  constructor(
    readonly centre: Point,
    /** Picture pixels per patch pixel. */
    readonly step: number,
    readonly radians: number,
    readonly mirror: 1 | -1,
  ) {
    this.cos = Math.cos(radians);
    this.sin = Math.sin(radians);
  }

  /** The same piece of scene in another moment. */
  following(from: Moment, to: Moment): Lens {
    const scale = Math.max(1, Math.round(this.step));
    const moved = (axis: 'x' | 'y'): number =>
      this.centre[axis] + scale * Math.round((to.offset[axis] - from.offset[axis]) / scale);
    return new Lens({ x: moved('x'), y: moved('y') }, this.step, this.radians, this.mirror);
  }

  /** For the surroundings. */
  widened(): Lens {
    return new Lens(this.centre, this.step * WIDER, this.radians, this.mirror);
  }

  /** In patch pixels from the patch's centre. */
  toPatch(point: Point): Point {
    return alongCrop({ x: (point.x - this.centre.x) / this.step, y: (point.y - this.centre.y) / this.step }, this);
  }

  /** A step over 1 averages several samples a pixel, as the pyramid does. */
  read({ width, height, pixels, half }: Picture, polarity: Polarity, canvas: Canvas): void {
    if (half && this.step > Math.SQRT2) {
      // On whole pixels, as the detector reads them.
      const centre = { x: Math.round(this.centre.x / 2), y: Math.round(this.centre.y / 2) };
      new Lens(centre, this.step / 2, this.radians, this.mirror).read(half, polarity, canvas);
      return;
    }
    const { values } = canvas;
    const [left, top] = [this.centre.x - HALF, this.centre.y - HALF];
    const isInside = left >= 0 && top >= 0 && left + PATCH_SIDE < width && top + PATCH_SIDE < height;
    if (isInside && this.step === 1 && this.radians === 0 && Number.isInteger(left) && Number.isInteger(top)) {
      // Much the commonest case needs no interpolation.
      const black = polarity < 0 ? 255 : 0;
      for (let row = 0, at = 0; row < PATCH_SIDE; row++) {
        let from = (top + row) * width + left + (this.mirror < 0 ? PATCH_SIDE - 1 : 0);
        for (const end = at + PATCH_SIDE; at < end; at++, from += this.mirror)
          values[at] = black + polarity * pixels[from]!;
      }
      return;
    }
    const fineness = clamp(Math.round(this.step), 1, 4);
    const side = PATCH_SIDE * fineness;
    const [cos, sin] = [(this.cos * this.step) / fineness, (this.sin * this.step) / fineness];
    const [acrossX, acrossY] = [this.mirror * cos, this.mirror * sin];
    const weight = polarity / fineness ** 2;
    const first = 0.5 - side / 2;
    values.fill(polarity < 0 ? 255 : 0);
    for (let row = 0; row < side; row++) {
      let x = this.centre.x - 0.5 + first * acrossX - (first + row) * sin;
      let y = this.centre.y - 0.5 + first * acrossY + (first + row) * cos;
      for (let at = Math.floor(row / fineness) * PATCH_SIDE, end = at + PATCH_SIDE; at < end; at++) {
        let total = 0;
        for (let sample = 0; sample < fineness; sample++, x += acrossX, y += acrossY) {
          const heldX = x < 0 ? 0 : Math.min(x, width - 1.001);
          const heldY = y < 0 ? 0 : Math.min(y, height - 1.001);
          const corner = (heldY | 0) * width + (heldX | 0);
          const right = heldX - (heldX | 0);
          const upper = pixels[corner]! + right * (pixels[corner + 1]! - pixels[corner]!);
          const bottom = pixels[corner + width]! + right * (pixels[corner + width + 1]! - pixels[corner + width]!);
          total += upper + (heldY - (heldY | 0)) * (bottom - upper);
        }
        values[at]! += weight * total;
      }
    }
  }
}

const NOISE = ((random: Random): Float32Array => Float32Array.from({ length: 1 << 16 }, () => random.normal()))(
  new Random(0),
);

export class Layers {
  readonly now = new Canvas(PATCH_SIDE);
  readonly before = new Canvas(PATCH_SIDE);
  readonly both = [this.now, this.before] as const;

  readonly around: Canvas | undefined;
  readonly all: readonly Canvas[];

  constructor(hasSurroundings: boolean) {
    this.around = hasSurroundings ? new Canvas(PATCH_SIDE) : undefined;
    this.all = this.around ? [...this.both, this.around] : this.both;
  }

  clear(): this {
    for (const { values } of this.all) values.fill(0);
    return this;
  }

  /** As if nothing had moved. */
  freeze(): void {
    this.before.values.set(this.now.values);
  }

  add(sprite: Layers, gain: number): void {
    this.both.forEach(({ values }, index) => {
      const added = sprite.both[index]!.values;
      for (let at = 0; at < PATCH_PIXELS; at++) values[at]! += gain * added[at]!;
    });
  }

  /** As `add`, but what stands out by `solidLevels` or more hides the texture behind it. */
  cover(sprite: Layers, gain: number, solidLevels: number, skyLevel: number): void {
    this.all.forEach(({ values }, index) => {
      const added = sprite.all[index]!.values;
      for (let at = 0; at < PATCH_PIXELS; at++) {
        if (added[at] === 0) continue;
        const opacity = Math.min(1, Math.abs(added[at]!) / solidLevels);
        values[at]! += opacity * (skyLevel - values[at]!) + gain * added[at]!;
      }
    });
  }

  /** Redraws the surroundings as the patch with nothing around it. */
  isolate(): void {
    if (!this.around) return;
    const { values } = this.around;
    values.fill(0);
    const corner = (HALF - HALF / WIDER) * (PATCH_SIDE + 1);
    for (let y = 0, at = 0; y < PATCH_SIDE; y++) {
      const row = corner + (y >> SURROUNDINGS_LEVELS) * PATCH_SIDE;
      for (let x = 0; x < PATCH_SIDE; x++)
        values[row + (x >> SURROUNDINGS_LEVELS)]! += this.now.values[at++]! / WIDER ** 2;
    }
  }
}

/** Part of a thermal camera's noise is the same in every frame. */
export function addNoise(random: Random, frames: readonly Canvas[]): void {
  const { low, high } = rangeOf(frames[0]!);
  const levels = Math.min(8, (high - low) * random.logUniform(0.005, 0.06));
  const fixedShare = random.uniform();
  const [fixedLevels, freshLevels] = [levels * fixedShare, levels * Math.sqrt(1 - fixedShare ** 2)];
  const fixed = random.integer(NOISE.length - PATCH_PIXELS);
  for (const { values } of frames) {
    const fresh = random.integer(NOISE.length - PATCH_PIXELS);
    for (let at = 0; at < PATCH_PIXELS; at++)
      values[at]! += fixedLevels * NOISE[fixed + at]! + freshLevels * NOISE[fresh + at]!;
  }
}

/** Bends the tones between the first canvas's darkest and brightest, as gain control and palettes do, then scales and rounds them. */
export function retone(canvases: readonly Canvas[], bend: number, gain: number, clippedShare: number): void {
  const { low, high } = rangeOf(canvases[0]!);
  const span = high - low + 1e-3;
  for (const { values } of canvases) {
    for (let at = 0; at < PATCH_PIXELS; at++) {
      const share = Math.min((values[at]! - low) / span, clippedShare);
      const bent = share > 0 && share < 1 ? share + bend * share * (1 - share) : share;
      values[at] = Math.floor(gain * span * bent + 0.5);
    }
  }
}

export function rangeOf({ values }: Canvas): { low: number; high: number } {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (values[at]! < low) low = values[at]!;
    if (values[at]! > high) high = values[at]!;
  }
  return { low, high };
}

/**
 * Leaves only what rises above the sky (or, unless `isBright`, falls below it) inside the box, in patch pixels from
 * the centre, so that the target can be pasted elsewhere without its scene.
 * Returns its peak, and how uneven the sky around it is.
 */
export function cutOut({ values }: Canvas, box: Box, isBright: boolean): { peak: number; roughness: number } {
  const centre = centreOf(box);
  const [perWidth, perHeight] = [2 / box.width, 2 / box.height];
  const reachOf = (at: number): number =>
    Math.max(
      Math.abs((at % PATCH_SIDE) + 0.5 - HALF - centre.x) * perWidth,
      Math.abs(Math.floor(at / PATCH_SIDE) + 0.5 - HALF - centre.y) * perHeight,
    );
  let [count, total, squares] = [0, 0, 0];
  for (let at = 0; at < PATCH_PIXELS; at += 3) {
    const reach = reachOf(at);
    if (reach < 0.9 || reach > 1.4) continue;
    count++;
    total += values[at]!;
    squares += values[at]! ** 2;
  }
  if (count === 0) values.fill(0);
  const sky = total / Math.max(1, count);
  const roughness = Math.sqrt(Math.max(0, squares / Math.max(1, count) - sky ** 2));
  let peak = 0;
  for (let at = 0; at < PATCH_PIXELS; at++) {
    const sign = isBright || values[at]! > sky ? 1 : -1;
    const excess = sign * (values[at]! - sky) - roughness;
    values[at] = excess > 0 ? sign * excess * Math.min(1, Math.max(0, 4 * (1.1 - reachOf(at)))) : 0;
    peak = Math.max(peak, Math.abs(values[at]!));
  }
  return { peak, roughness };
}
