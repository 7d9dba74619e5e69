// Tells a recorder's clock, which ticks on over a frozen picture, from a target that is all that moves in a still sky.
import { smallChange } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';

/** Clocks are drawn within this share of the picture's top or bottom. */
const EDGE_SHARE = 0.15;
/** A digit's pixel flips between ink and background again and again. A passing target flips it once or twice. */
const FLIP_LEVELS = 40;
const LEAST_FLIPS = 8;
const MEMORY_SECONDS = 0.6;

export function clockRowsOf({ height }: Plane): number {
  return Math.floor(EDGE_SHARE * height);
}

export class BurntInClock {
  /** By pixel. */
  private readonly flips = new Map<number, { count: number; lastSeconds: number }>();

  /** Takes the pictures that have changed only at their edges. */
  isTicking(picture: Plane, earlier: Plane, timeSeconds: number): boolean {
    const { flips } = this;
    const { width, height } = picture;
    const rows = clockRowsOf(picture);
    for (const [pixel, { lastSeconds }] of flips) if (timeSeconds - lastSeconds > MEMORY_SECONDS) flips.delete(pixel);
    const mayFlip = smallChange(picture, earlier, FLIP_LEVELS / 2, 0) === Infinity;
    for (let y = 0; mayFlip && y < height; y = y + 1 === rows ? height - rows : y + 1) {
      for (let x = 0; x < width; x++) {
        if (Math.abs(picture.at(x, y) - earlier.at(x, y)) < FLIP_LEVELS) continue;
        const pixel = y * width + x;
        flips.set(pixel, { count: (flips.get(pixel)?.count ?? 0) + 1, lastSeconds: timeSeconds });
      }
    }
    return [...flips.values()].some(({ count }) => count >= LEAST_FLIPS);
  }
}
