import { randomUUID } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import { Ffmpeg, fileArgument } from './ffmpeg.js';
import type { Size } from './picture.js';

export interface VideoFormat extends Size {
  readonly frameRateHz: number;
}

type Pixels = Pick<Frame, 'pixels'>;

/** Writes grey frames as an H.264 MP4, which appears only once it is whole. Of 16 bits, the top 8 are kept. */
export async function writeVideo(
  path: string,
  { width, height, frameRateHz }: VideoFormat,
  frames: Iterable<Pixels> | AsyncIterable<Pixels>,
): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  // Players like 4:2:0 best, but it has no odd sizes.
  const pixelFormat = width % 2 || height % 2 ? 'yuvj444p' : 'yuvj420p';
  const ffmpeg = new Ffmpeg(
    [
      [
        '-f',
        'rawvideo',
        '-pix_fmt',
        'gray',
        '-s',
        `${width}x${height}`,
        '-framerate',
        `${frameRateHz}`,
        '-i',
        'pipe:0',
      ],
      ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '16', '-pix_fmt', pixelFormat],
      ['-movflags', '+faststart', '-f', 'mp4', fileArgument(partial)],
    ].flat(),
  );
  // A broken pipe means that FFmpeg failed, and it gives the better reason.
  const input = ffmpeg.child.stdin.on('error', () => {});
  try {
    for await (const { pixels } of frames) {
      if (pixels.length !== width * height) throw new RangeError(`a frame is not ${width}x${height}`);
      const bytes = pixels instanceof Uint8Array ? pixels : Uint8Array.from(pixels, (value) => value >> 8);
      // Waiting for each write lets the caller reuse the frame's memory.
      if (await new Promise((written) => input.write(bytes, written))) break;
    }
    input.end();
    const failure = await ffmpeg.failure();
    if (failure) throw new InputError(`${path}: cannot be written (${failure.replace(fileArgument(partial), path)})`);
    await rename(partial, path);
  } finally {
    await ffmpeg.stop();
    await rm(partial, { force: true });
  }
}
