// Darkness, fog and distance, laid on real frames.
import type { Frame } from '../../core/frame.js';
import { clamp } from '../../core/numbers.js';
import { Random } from '../../core/random.js';

export interface Haze {
  /** What is left of the differences from `veil`, which is a share of white. */
  readonly contrast: number;
  readonly veil: number;
  /** In 8-bit levels. */
  readonly noise: number;
  /** At 2, the picture has half the width and height, so that targets look twice as far. */
  readonly distance: 1 | 2;
}

export const NIGHT: Haze = { contrast: 0.02, veil: 0.03, noise: 2, distance: 1 };

export function drawHaze(random: Random): Haze {
  const contrast = random.logUniform(0.2, 1);
  return { contrast, veil: random.uniform(0.1, 0.7), noise: random.uniform(0, 3), distance: random.pick([1, 2, 2]) };
}

export async function* hazed(frames: AsyncIterable<Frame>, haze: Haze): AsyncGenerator<Frame, void> {
  const random = new Random(1);
  let grain = new Float32Array();
  for await (const { pixels, chroma, ...frame } of frames) {
    const { distance, noise, veil } = haze;
    const [width, height] = [Math.ceil(frame.width / distance), Math.ceil(frame.height / distance)];
    const white = 256 ** pixels.BYTES_PER_ELEMENT - 1;
    const area = width * height;
    if (grain.length !== 2 * area) grain = Float32Array.from({ length: 2 * area }, () => random.normal(0, noise));
    const through = <Plane extends Frame['pixels']>(plane: Plane, planeWidth: number, level: number): Plane =>
      veiled(plane, planeWidth, haze, level * white, white, grain.subarray(random.integer(area)));
    const chromaWidth = Math.ceil(frame.width / 2);
    yield {
      ...frame,
      width,
      height,
      pixels: through(pixels, frame.width, veil),
      chroma: chroma && { blue: through(chroma.blue, chromaWidth, 0.5), red: through(chroma.red, chromaWidth, 0.5) },
    };
  }
}

function veiled<Plane extends Frame['pixels']>(
  plane: Plane,
  width: number,
  { contrast, distance }: Haze,
  level: number,
  white: number,
  grain: Float32Array,
): Plane {
  const height = plane.length / width;
  const count = Math.ceil(width / distance) * Math.ceil(height / distance);
  const result = white === 255 ? new Uint8Array(count) : new Uint16Array(count);
  for (let y = 0, at = 0; y < height; y += distance) {
    const [top, bottom] = [y * width, Math.min(height - 1, y + distance - 1) * width];
    for (let x = 0; x < width; x += distance, at++) {
      const right = Math.min(width - 1, x + distance - 1);
      const seen = (plane[top + x]! + plane[top + right]! + plane[bottom + x]! + plane[bottom + right]!) / 4;
      result[at] = clamp(level + contrast * (seen - level) + grain[at]! + 0.5, 0, white);
    }
  }
  return result as Plane;
}
