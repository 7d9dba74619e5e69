// What the colour networks see of a frame. Training uses the same code.
import type { Box } from '../../core/box.js';
import type { Frame } from '../../core/frame.js';
import { Mipmap, type Window } from '../../dsp/mipmap.js';

export type Size = Pick<Frame, 'width' | 'height'>;

/** Lasts as long as the frame's memory does. */
export class ColourPicture {
  readonly width: number;
  readonly height: number;
  private readonly luma: Mipmap;
  private readonly chroma: readonly Mipmap[];

  constructor({ width, height, pixels, chroma }: Omit<Frame, 'index' | 'timeSeconds'>) {
    this.width = width;
    this.height = height;
    const levels = pixels instanceof Uint8Array ? pixels : Uint8Array.from(pixels, (level) => level >> 8);
    this.luma = new Mipmap(levels, width, height);
    this.chroma = (chroma ? [chroma.blue, chroma.red] : []).map(
      (plane) => new Mipmap(plane, Math.ceil(width / 2), Math.ceil(height / 2)),
    );
  }

  /** Fills three planes, red, green and blue, from 0 to 1. */
  read(window: Window, out: Float32Array = new Float32Array(3 * window.width * window.height)): Float32Array {
    const area = window.width * window.height;
    this.luma.read(window, out);
    if (this.chroma.length === 0) out.fill(128, area);
    for (const [place, plane] of this.chroma.entries()) plane.read(window, out.subarray((1 + place) * area), 0.5);
    for (let at = 0; at < area; at++) {
      const luma = out[at]! / 255;
      const blue = (out[area + at]! - 128) / 255;
      const red = (out[2 * area + at]! - 128) / 255;
      out[at] = luma + 1.402 * red;
      out[area + at] = luma - 0.344136 * blue - 0.714136 * red;
      out[2 * area + at] = luma + 1.772 * blue;
    }
    return out;
  }
}

/** Stretches a region of a picture to a size. */
export function windowOn(region: Box, { width, height }: Size): Window {
  const [across, down] = [
    { x: region.width / width, y: 0 },
    { x: 0, y: region.height / height },
  ];
  return { corner: region, across, down, width, height };
}
