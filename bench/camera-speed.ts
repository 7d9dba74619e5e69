// CPU time a frame on a camera's Halmstad clips, beside YOLO26n at the same size.
import { join } from 'node:path';
import type { CameraSensor } from '../src/core/evidence.js';
import { sum } from '../src/core/numbers.js';
import type { Clip } from './halmstad-clips.js';
import { type Command, cpuMilliseconds, lapwing, outputOf } from './measure.js';
import { yoloTrials } from './peers/yolo.js';
import { figure, interleave, markdownTable, median, type Settings } from './suite.js';

const TARGET_RATIO = 5;
const FEWEST_CLIPS_FOR_TARGET = 20;
const SIZES = { thermal: [320, 256], visible: [640, 512] } as const;

export function libraryCommand(sensor: CameraSensor, ...paths: string[]): Command {
  return [process.execPath, join(import.meta.dirname, 'camera-library.js'), sensor, ...paths];
}

export async function speedPerFrame(
  sensor: CameraSensor,
  clips: readonly Clip[],
  { scratchFolder, split, repeats }: Settings,
): Promise<string> {
  const paths = clips.map((clip) => clip.path);
  const detect = (...args: string[]): Command => lapwing('detect', '--json', '--sensor', sensor, ...args, ...paths);
  const [width, height] = SIZES[sensor];
  const yolo = await yoloTrials(width, height);
  // This unmeasured run also brings the program and the clips into the file cache.
  const frameCount = framesReadBy(detect());
  const labelledFrames = sum(clips.map((clip) => clip.frameCount));
  if (frameCount < labelledFrames) throw new Error(`Only ${frameCount} of ${labelledFrames} frames were read.`);
  const ms = await interleave(repeats, {
    ...yolo,
    command: () => cpuMilliseconds(detect()) / frameCount,
    library: () => cpuMilliseconds(libraryCommand(sensor, ...paths)) / frameCount,
    commandWithOut: () => cpuMilliseconds(detect('--out', join(scratchFolder, 'out'))) / frameCount,
  });

  const peerMs = Math.min(median(ms.yoloFromPython), median(ms.yoloFromNode));
  const speedRow = (label: string, samples: readonly number[], hasTarget = false): string[] => {
    const ratio = peerMs / median(samples);
    const outcome = clips.length < FEWEST_CLIPS_FOR_TARGET ? 'too few clips' : ratio >= TARGET_RATIO ? 'met' : 'missed';
    return [label, figure(samples, 2, 'ms'), `${ratio.toFixed(2)}x`, hasTarget ? `${TARGET_RATIO}x: ${outcome}` : ''];
  };
  return [
    `${clips.length} Halmstad \`${split}\` clips, ${frameCount} frames of ${width}x${height}. Lapwing's figures include start-up, worker threads and FFmpeg.`,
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
  ].join('\n\n');
}

export function framesReadBy(command: Command): number {
  const records = outputOf(command)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return sum(records.filter((record) => record.type === 'summary').map((summary) => summary.frames));
}
