// Encodes frames that each have their own time. Raw video carries no timestamps, so they go to FFmpeg in IVF,
// the simplest container that does: 32 bytes for the file and 12 for each frame.
import { rm } from 'node:fs/promises';
import { feedFfmpeg } from '../../sources/encode.js';
import { fileArgument } from '../../sources/ffmpeg.js';
import type { VideoFormat } from '../../sources/video.js';
import { EncodingError } from '../write-failure.js';

export interface TimedPlanes {
  readonly timeSeconds: number;
  /** YUV 4:2:0. The memory may be reused for the next frame. */
  readonly planes: Uint8Array;
}

const TICKS_PER_SECOND = 90_000;

/** Writes an H.264 MP4. `format`'s rate is nominal: it tells players how fast a decoder they need. */
export async function encodeTimedVideo(
  path: string,
  format: VideoFormat,
  frames: AsyncIterable<TimedPlanes>,
): Promise<void> {
  // Asked for MP4, FFmpeg repeats frames to even out their rate, and the option that stops it has no one name
  // in all versions. It leaves NUT's timestamps alone, and a stream copy keeps them.
  const encoded = `${path}.nut`;
  await runFfmpeg(
    [
      ['-f', 'ivf', '-i', 'pipe:0', '-enc_time_base', `1/${TICKS_PER_SECOND}`],
      ['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '22', '-bf', '0', '-threads', '2'],
      ['-x264-params', `fps=${Math.ceil(format.frameRateHz)}`],
      ['-colorspace', 'smpte170m', '-color_primaries', 'bt709', '-color_trc', 'bt709', '-color_range', 'tv'],
      ['-f', 'nut', fileArgument(encoded)],
    ],
    ivfChunks(format, frames),
  );
  await runFfmpeg(
    [
      // In a copy, the rate only gives the last frame a length. Without one, an edit list would cut that frame off.
      ['-i', fileArgument(encoded), '-c', 'copy', '-r', `${format.frameRateHz}`, '-use_editlist', '0'],
      ['-video_track_timescale', `${TICKS_PER_SECOND}`, '-movflags', '+faststart', fileArgument(path)],
    ],
    [],
  );
  await rm(encoded);
}

async function* ivfChunks(
  { width, height }: VideoFormat,
  frames: AsyncIterable<TimedPlanes>,
): AsyncGenerator<Uint8Array> {
  const fileHeader = Buffer.alloc(32);
  fileHeader.write('DKIF');
  fileHeader.writeUInt16LE(fileHeader.length, 6);
  fileHeader.write('I420', 8);
  fileHeader.writeUInt16LE(width, 12);
  fileHeader.writeUInt16LE(height, 14);
  fileHeader.writeUInt32LE(TICKS_PER_SECOND, 16);
  fileHeader.writeUInt32LE(1, 20);
  yield fileHeader;

  let ticks = -1;
  for await (const { timeSeconds, planes } of frames) {
    // FFmpeg drops a frame that has the same time as the one before.
    ticks = Math.max(ticks + 1, Math.round(timeSeconds * TICKS_PER_SECOND));
    const frameHeader = Buffer.alloc(12);
    frameHeader.writeUInt32LE(planes.length);
    frameHeader.writeBigUInt64LE(BigInt(ticks), 4);
    yield frameHeader;
    yield planes;
  }
}

async function runFfmpeg(
  args: readonly (readonly string[])[],
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  const failure = await feedFfmpeg(args.flat(), chunks);
  if (failure) throw new EncodingError(failure);
}
