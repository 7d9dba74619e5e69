// Colour detection: 640x512 clips beside YOLO26n, then a phone's sizes. Those are constructed, by enlarging one clip.
import { join } from 'node:path';
import { framesReadBy, libraryCommand, speedPerFrame } from './camera-speed.js';
import { halmstadClips } from './halmstad-clips.js';
import { type Command, cpuMilliseconds, lapwing, outputOf, peakMegabytes, wallMilliseconds } from './measure.js';
import { figure, interleave, markdownTable, median, type Settings, under } from './suite.js';

const RATE_HZ = 30;
const H264 = ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '23', '-pix_fmt', 'yuv420p', '-colorspace', 'bt709'];
const HDR = [
  ...['-c:v', 'libx265', '-preset', 'ultrafast', '-x265-params', 'log-level=none', '-pix_fmt', 'yuv420p10le'],
  ...['-colorspace', 'bt2020nc', '-color_trc', 'arib-std-b67'],
];
const VIDEOS = [
  { label: '1080p H.264', size: '1920:1080', seconds: 10, coding: H264, hasTarget: true },
  { label: '1080p HEVC, 10-bit HLG', size: '1920:1080', seconds: 5, coding: HDR, hasTarget: false },
  { label: '4K H.264', size: '3840:2160', seconds: 3, coding: H264, hasTarget: false },
];
const PHOTOS = [
  { label: '12 MP JPEG', size: '4000:3000' },
  { label: '48 MP JPEG', size: '8000:6000' },
];

const detect = (path: string): Command => lapwing('detect', '--json', path);

export async function visibleSuite(settings: Settings): Promise<string> {
  const { scratchFolder, repeats } = settings;
  const clips = halmstadClips(settings, 'visible');
  const one = clips.find((clip) => clip.class === 'drone') ?? clips[0]!;
  const enlarged = (name: string, size: string, ...args: string[]): string => {
    const path = join(scratchFolder, name);
    outputOf(['ffmpeg', '-v', 'error', '-y', '-i', one.path, '-vf', `scale=${size},setsar=1`, '-an', ...args, path]);
    return path;
  };
  const perFrame = await speedPerFrame('visible', clips, settings);

  const videoRows = [];
  for (const { label, size, seconds, coding, hasTarget } of VIDEOS) {
    const path = enlarged('large.mp4', size, '-t', `${seconds}`, '-r', `${RATE_HZ}`, ...coding);
    const footageMs = (1000 * framesReadBy(detect(path))) / RATE_HZ;
    const { command, library, megabytes } = await interleave(repeats, {
      command: () => footageMs / cpuMilliseconds(detect(path)),
      library: () => footageMs / cpuMilliseconds(libraryCommand('visible', path)),
      megabytes: () => peakMegabytes(detect(path)),
    });
    const target = `1x: ${median(command) >= 1 ? 'met' : 'missed'}; ${under(700, 'MB', megabytes)}`;
    videoRows.push([
      `${label}, ${seconds} s`,
      figure(command, 2, 'x'),
      figure(library, 2, 'x'),
      figure(megabytes, 0, 'MB'),
      hasTarget ? target : '',
    ]);
  }

  const photoRows = [];
  for (const { label, size } of PHOTOS) {
    const path = enlarged('photo.jpg', size, '-frames:v', '1', '-q:v', '3');
    const { command, library, megabytes } = await interleave(repeats, {
      command: () => wallMilliseconds(detect(path)),
      library: () => wallMilliseconds(libraryCommand('visible', path)),
      megabytes: () => peakMegabytes(detect(path)),
    });
    photoRows.push([label, figure(command, 0, 'ms'), figure(library, 0, 'ms'), figure(megabytes, 0, 'MB')]);
  }
  return [
    '## Visible',
    perFrame,
    'The larger inputs are constructed, by enlarging one clip. A real camera of that size gives more detail to decode and search.',
    markdownTable(
      [`Footage for each second of CPU time, at ${RATE_HZ} fps`, 'Command', 'Library', 'Peak memory', 'Target'],
      videoRows,
    ),
    markdownTable(['One photo: wall time, start-up included', 'Command', 'Library', 'Peak memory'], photoRows),
  ].join('\n\n');
}
