// Reads an 8-bit picture at any scale and slant, through copies of half the size so that shrinking does not alias.
import type { Point } from '../core/box.js';
import { clamp } from '../core/numbers.js';

/** Lays a small picture over a larger one. All in the larger one's pixels. */
export interface Window {
  /** Where the small picture's top-left corner lies. */
  readonly corner: Point;
  /** One pixel to the right in the small picture, and one down. */
  readonly across: Point;
  readonly down: Point;
  readonly width: number;
  readonly height: number;
}

/** Interpolation between four pixels stays smooth up to about this step. */
const LONGEST_STEP = 1.6;

export class Mipmap {
  private smaller: Mipmap | undefined;

  constructor(
    readonly values: Uint8Array | Uint8ClampedArray,
    readonly width: number,
    readonly height: number,
  ) {}

  /** Beyond its edges the picture repeats its outermost pixels. `scale` is this picture's size against the window's. */
  read(window: Window, out: Float32Array, scale = 1): void {
    const { corner, across, down } = window;
    const step = scale * Math.sqrt(Math.abs(across.x * down.y - across.y * down.x));
    if (step > LONGEST_STEP && Math.min(this.width, this.height) > 1) {
      this.smaller ??= this.halved();
      this.smaller.read(window, out, scale / 2);
      return;
    }
    const { values, width } = this;
    const [lastX, lastY] = [width - 1, this.height - 1];
    const [stepX, stepY] = [across.x * scale, across.y * scale];
    for (let row = 0, at = 0; row < window.height; row++) {
      let x = (corner.x + across.x / 2 + down.x * (row + 0.5)) * scale - 0.5;
      let y = (corner.y + across.y / 2 + down.y * (row + 0.5)) * scale - 0.5;
      for (const end = at + window.width; at < end; at++, x += stepX, y += stepY) {
        const insideX = clamp(x, 0, lastX);
        const insideY = clamp(y, 0, lastY);
        const left = insideX | 0;
        const top = insideY | 0;
        const upper = top * width + left;
        const lower = top < lastY ? upper + width : upper;
        const right = left < lastX ? 1 : 0;
        const above = values[upper]! + (insideX - left) * (values[upper + right]! - values[upper]!);
        const below = values[lower]! + (insideX - left) * (values[lower + right]! - values[lower]!);
        out[at] = above + (insideY - top) * (below - above);
      }
    }
  }

  private halved(): Mipmap {
    const { values } = this;
    const [width, height] = [this.width >> 1, this.height >> 1];
    const means = new Uint8Array(width * height);
    for (let y = 0, at = 0; y < height; y++) {
      let upper = 2 * y * this.width;
      let lower = upper + this.width;
      for (const end = at + width; at < end; at++, upper += 2, lower += 2)
        means[at] = (values[upper]! + values[upper + 1]! + values[lower]! + values[lower + 1]! + 2) >> 2;
    }
    return new Mipmap(means, width, height);
  }
}
