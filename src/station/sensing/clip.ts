// Makes a clip that browsers play from a recorded tape. H.264 is only rewrapped; anything else is encoded.
import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { EncodingError, explainWriteFailure } from '../../outputs/write-failure.js';
import { fileArgument } from '../../sources/ffmpeg.js';
import { TetheredFfmpeg } from '../../sources/live/tether.js';
import type { TapeFormat } from './messages.js';

/** Gives the size of the file, which appears only once it is whole. */
export async function saveWhole(path: string, write: (partial: string) => Promise<void>): Promise<number> {
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await write(partial);
    const { size } = await stat(partial);
    await rename(partial, path);
    return size;
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw explainWriteFailure(error, path);
  }
}

export async function writeClip(tapePath: string, format: TapeFormat, path: string): Promise<void> {
  const tape = ['-i', fileArgument(tapePath)];
  if (format.kind === 'sound') {
    return run(['-f', 'f32le', '-ar', `${format.rateHz}`, ...tape, '-c:a', 'pcm_s16le', '-f', 'wav'], path);
  }
  const rewrap = ['-c', 'copy', '-video_track_timescale', '90000', '-movflags', '+faststart', '-f', 'mp4'];
  if (format.isPlayable) return run(['-f', 'matroska', ...tape, ...rewrap], path);
  const { range } = format;
  const filters = [
    ...(range
      ? ['format=gray16le', `lut=c0='clip((val-(${range.low}))*${65_535 / (range.high - range.low)},0,65535)'`]
      : []),
    'yadif=deint=interlaced',
    'pad=ceil(iw/2)*2:ceil(ih/2)*2',
    'scale=out_range=tv',
    'format=yuv420p',
  ];
  const encode = [
    '-c:v',
    'libx264',
    '-preset',
    'superfast',
    '-crf',
    '18',
    '-bf',
    '0',
    '-threads',
    '1',
    '-color_range',
    'tv',
  ];
  // Encoding straight to MP4 would repeat frames to even out their rate.
  const encoded = `${tapePath}.nut`;
  try {
    await run(
      [
        '-f',
        'matroska',
        '-threads',
        '1',
        ...tape,
        '-vf',
        filters.join(','),
        ...encode,
        '-enc_time_base',
        '1/1000',
        '-f',
        'nut',
      ],
      encoded,
    );
    await run(['-i', fileArgument(encoded), ...rewrap], path);
  } finally {
    await rm(encoded, { force: true });
  }
}

async function run(args: readonly string[], path: string): Promise<void> {
  // FFmpeg 5 may exit with 0 on a full disk. Its -xerror would mend that, but also fail on one damaged picture.
  let writeFailure: string | undefined;
  const onLog = (line: string): void => {
    writeFailure ??= /Error (?:writing trailer|closing file).*: (.*)/.exec(line)?.[1];
  };
  const ffmpeg = new TetheredFfmpeg(['-y', ...args, fileArgument(path)], { inBackground: true, onLog });
  const failure = await ffmpeg.failure();
  if (failure || writeFailure) throw new EncodingError(writeFailure ?? failure);
}
