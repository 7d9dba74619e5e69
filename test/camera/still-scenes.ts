import { Random } from '../../src/core/random.js';
import { openVideo } from '../../src/sources/video.js';

const MARGIN = 64;

/** A still as 5 s of video at 15 frames a second, with sensor noise, from a camera that may pan. */
export async function* playStill(path, panPixelsPerFrame) {
  for await (const still of await openVideo(path)) {
    const random = new Random(1);
    const [width, { height }] = [still.width - (panPixelsPerFrame ? MARGIN : 0), still];
    const noise = Float32Array.from({ length: 2 * width * height }, () => random.normal(0, 1.5));
    const pixels = new Uint8ClampedArray(width * height);
    for (let index = 0; index < 75; index++) {
      const [pan, noiseStart] = [index * panPixelsPerFrame, random.integer(pixels.length)];
      const share = pan % 1;
      for (let y = 0, at = 0; y < height; y++) {
        for (let x = 0, from = y * still.width + Math.floor(pan); x < width; x++, at++, from++) {
          pixels[at] =
            still.pixels[from] +
            (share && share * (still.pixels[from + 1] - still.pixels[from])) +
            noise[noiseStart + at];
        }
      }
      yield { index, timeSeconds: index / 15, width, height, pixels: new Uint8Array(pixels.buffer) };
    }
  }
}
