import { Random } from '../../src/core/random.js';
import { encode, paint } from '../sources/media.js';

export const SIZE = { width: 96, height: 64 };

/** A simulated empty sky with sensor noise. */
export function emptySky(frameCount) {
  const random = new Random(frameCount);
  return Array.from({ length: frameCount }, () =>
    paint(SIZE.width, SIZE.height, (_, y) => 60 + y + random.normal(0, 2)),
  );
}

export function saveClip(path, frames, format = 'gray') {
  const args = ['-pix_fmt', 'yuv420p', '-preset', 'ultrafast', '-crf', '12', '-movflags', '+faststart'];
  return encode(path, frames, { ...SIZE, format, rate: 10, args });
}
