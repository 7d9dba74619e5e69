// Thermal detection on 320x256 clips, beside YOLO26n.
import { join } from 'node:path';
import { sum } from '../src/core/numbers.js';
import { halmstadClips } from './halmstad-clips.js';
import { type Command, cpuMilliseconds, lapwing, outputOf, peakMegabytes, wallMilliseconds } from './measure.js';
import { yoloTrials } from './peers/yolo.js';
import { figure, interleave, markdownTable, median, type Settings, under } from './suite.js';

const TARGET_RATIO = 5;
const FEWEST_CLIPS_FOR_TARGET = 20;
/** The long stream is one clip, looped this many times for each clip of the batch. */
const LOOPS_PER_CLIP = 5;

export async function thermalSuite(settings: Settings): Promise<string> {
  const { scratchFolder, split, repeats } = settings;
  const clips = halmstadClips(settings, 'thermal');
  const paths = clips.map((clip) => clip.path);
  const one = clips.find((clip) => clip.class === 'drone') ?? clips[0]!;
  const detect = (...args: string[]): Command => lapwing('detect', '--json', '--sensor', 'thermal', ...args);
  const out = ['--out', join(scratchFolder, 'out')];
  const library: Command = [process.execPath, join(import.meta.dirname, 'thermal-library.js'), ...paths];

  const yolo = await yoloTrials(320, 256);
  // This unmeasured run also brings the program and the clips into the file cache.
  const frameCount = framesReadBy(detect(...paths));
  const labelledFrames = sum(clips.map((clip) => clip.frameCount));
  if (frameCount < labelledFrames) throw new Error(`Only ${frameCount} of ${labelledFrames} frames were read.`);
  const ms = await interleave(repeats, {
    ...yolo,
    command: () => cpuMilliseconds(detect(...paths)) / frameCount,
    library: () => cpuMilliseconds(library) / frameCount,
    commandWithOut: () => cpuMilliseconds(detect(...out, ...paths)) / frameCount,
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

  const peerMs = Math.min(median(ms.yoloFromPython), median(ms.yoloFromNode));
  const speedRow = (label: string, samples: readonly number[], hasTarget = false): string[] => {
    const ratio = peerMs / median(samples);
    const outcome = clips.length < FEWEST_CLIPS_FOR_TARGET ? 'too few clips' : ratio >= TARGET_RATIO ? 'met' : 'missed';
    return [label, figure(samples, 2, 'ms'), `${ratio.toFixed(2)}x`, hasTarget ? `${TARGET_RATIO}x: ${outcome}` : ''];
  };
  return [
    '## Thermal',
    `${clips.length} Halmstad \`${split}\` clips, ${frameCount} frames of 320x256. Lapwing's figures include start-up, worker threads and FFmpeg.`,
    markdownTable(
      ['CPU time (user + system)', 'Per frame', 'Speed against the faster YOLO26n', 'Target'],
      [
        speedRow('YOLO26n network alone, one thread, from Python', ms.yoloFromPython),
        speedRow('YOLO26n network alone, one thread, from Node', ms.yoloFromNode),
        speedRow('`lapwing detect --json`', ms.command, true),
        speedRow('The library', ms.library, true),
        speedRow('`lapwing detect --json --out`', ms.commandWithOut),
      ],
    ),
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

function framesReadBy(command: Command): number {
  const records = outputOf(command)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return sum(records.filter((record) => record.type === 'summary').map((summary) => summary.frames));
}
