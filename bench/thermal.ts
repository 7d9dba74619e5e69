// Thermal detection on 320x256 clips, beside YOLO26n.
import { join } from 'node:path';
import { speedPerFrame } from './camera-speed.js';
import { halmstadClips } from './halmstad-clips.js';
import { type Command, lapwing, outputOf, peakMegabytes, wallMilliseconds } from './measure.js';
import { figure, interleave, markdownTable, type Settings, under } from './suite.js';

/** The long stream is one clip, looped this many times for each clip of the batch. */
const LOOPS_PER_CLIP = 5;

export async function thermalSuite(settings: Settings): Promise<string> {
  const { scratchFolder, repeats } = settings;
  const clips = halmstadClips(settings, 'thermal');
  const one = clips.find((clip) => clip.class === 'drone') ?? clips[0]!;
  const detect = (...args: string[]): Command => lapwing('detect', '--json', '--sensor', 'thermal', ...args);
  const out = ['--out', join(scratchFolder, 'out')];

  const perFrame = await speedPerFrame('thermal', clips, settings);
  const ms = await interleave(repeats, {
    oneClip: () => wallMilliseconds(detect(one.path)),
    oneClipWithOut: () => wallMilliseconds(detect(...out, one.path)),
    help: () => wallMilliseconds(lapwing('--help')),
  });

  const loops = LOOPS_PER_CLIP * clips.length;
  const long = join(scratchFolder, 'long.mp4');
  outputOf(['ffmpeg', '-v', 'error', '-stream_loop', `${loops - 1}`, '-i', one.path, '-c', 'copy', long]);
  const memoryRow = async (label: string, command: Command): Promise<string[]> => {
    console.error(`Peak memory: ${label}`);
    const megabytes = [await peakMegabytes(command)];
    return [label, figure(megabytes, 0, 'MB'), under(400, 'MB', megabytes)];
  };
  const memoryRows = [
    await memoryRow(`One clip, ${one.frameCount} frames`, detect(one.path)),
    await memoryRow(`Looped, ${one.frameCount * loops} frames`, detect(long)),
    await memoryRow('One clip with `--out`', detect(...out, one.path)),
    await memoryRow('Looped with `--out`', detect(...out, long)),
  ];

  return [
    '## Thermal',
    perFrame,
    markdownTable(
      ['Wall time, start-up included', 'Time', 'Target'],
      [
        [`One clip, ${one.frameCount} frames`, figure(ms.oneClip, 0, 'ms'), under(1000, 'ms', ms.oneClip)],
        ['One clip with `--out`', figure(ms.oneClipWithOut, 0, 'ms'), ''],
        ['`lapwing --help`', figure(ms.help, 0, 'ms'), under(150, 'ms', ms.help)],
      ],
    ),
    markdownTable(['Peak memory, FFmpeg included (one run)', 'Resident', 'Target'], memoryRows),
  ].join('\n\n');
}
