// A phone's picture sizes. They are constructed, by enlarging one clip: a real camera gives more detail to decode and search.
import { join } from 'node:path';
import { commandAndLibrary, commandOf, memoryRow } from './detection.js';
import { droneClip, HALMSTAD_RATE_HZ } from './halmstad-clips.js';
import { ffmpeg } from './measure.js';
import { type Row, rowsOf, type Settings } from './suite.js';

export const H264 = '-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p -colorspace bt709';

export interface Enlargement {
  readonly label: string;
  readonly size: string;
  /** A photo has none. */
  readonly seconds?: number;
  /** FFmpeg's options. */
  readonly coding: string;
  readonly hasTarget?: boolean;
}

export async function enlargedRows(enlargement: Enlargement, settings: Settings): Promise<Row[]> {
  const { size, seconds, coding, hasTarget } = enlargement;
  const path = join(settings.scratchFolder, seconds ? 'large.mp4' : 'large.jpg');
  const frames = seconds ? seconds * HALMSTAD_RATE_HZ : 1;
  const filter = ['-vf', `scale=${size},setsar=1`, '-frames:v', frames, '-an'];
  ffmpeg('-stream_loop', 1, '-i', droneClip(settings, 'visible').path, ...filter, ...coding.split(' '), path);
  const label = seconds ? `${enlargement.label}, ${seconds} s` : enlargement.label;
  const job = { label, inputs: [path], seconds: seconds ?? 0, divisor: seconds ?? 1 };
  const unit = seconds ? 'ms a second' : 'ms';
  return [
    ...(await rowsOf(settings.repeats, commandAndLibrary(job), {
      unit,
      target: hasTarget ? { under: 1000 } : undefined,
    })),
    await memoryRow(label, commandOf(job), hasTarget ? 700 : undefined),
  ];
}
