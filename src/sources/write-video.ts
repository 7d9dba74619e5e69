import type { Frame } from '../core/frame.js';
import { encode } from './encode.js';
import type { Size } from './picture.js';

export interface VideoFormat extends Size {
  readonly frameRateHz: number;
  /** Every frame then needs its chroma. Otherwise the video is grey. */
  readonly inColour?: boolean;
}

type Pixels = Pick<Frame, 'pixels' | 'chroma'>;

/** Writes frames as an H.264 MP4, which appears only once it is whole. Of 16 bits, the top 8 are kept. */
export function writeVideo(
  path: string,
  { width, height, frameRateHz, inColour }: VideoFormat,
  frames: Iterable<Pixels> | AsyncIterable<Pixels>,
): Promise<void> {
  async function* planes(): AsyncGenerator<Uint8Array, void> {
    for await (const { pixels, chroma } of frames) {
      if (pixels.length !== width * height) throw new RangeError(`a frame is not ${width}x${height}`);
      yield pixels instanceof Uint8Array ? pixels : Uint8Array.from(pixels, (value) => value >> 8);
      if (!inColour) continue;
      if (!chroma) throw new RangeError('a frame has no chroma');
      yield* [chroma.blue, chroma.red];
    }
  }
  const picture = ['-pix_fmt', inColour ? 'yuvj420p' : 'gray', '-s', `${width}x${height}`];
  // Players like 4:2:0 best, but it has no odd sizes.
  const codec = [
    '-c:v',
    'libx264',
    '-preset',
    'veryfast',
    '-crf',
    '16',
    '-pix_fmt',
    width % 2 || height % 2 ? 'yuvj444p' : 'yuvj420p',
  ];
  const input = ['-f', 'rawvideo', ...picture, '-framerate', `${frameRateHz}`];
  return encode(path, { input, output: [...codec, '-movflags', '+faststart', '-f', 'mp4'] }, planes());
}
