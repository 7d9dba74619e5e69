// How long a user waits for the shortest jobs.
import { join } from 'node:path';
import { commandOf } from '../detection.js';
import { droneClip } from '../halmstad-clips.js';
import { type Command, lapwing, timed, wallMilliseconds } from '../measure.js';
import { interleave, type Row, type Settings, speedTable } from '../suite.js';

/** These runs are short, so they can be repeated more. */
const RUNS_PER_REPEAT = 2;

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { path, frameCount } = droneClip(settings, 'thermal');
  const clip = { inputs: [path] };
  const cases: [label: string, command: Command, limitMilliseconds?: number][] = [
    ['Node with nothing to do', [process.execPath, '-e', '']],
    ['`lapwing --help`', lapwing('--help'), 150],
    [`One thermal clip of ${frameCount} frames`, commandOf(clip), 1000],
    ['The same with `--out`', commandOf(clip, join(settings.scratchFolder, 'out'))],
  ];
  const rows: Row[] = [];
  for (const [label, command, under] of cases) {
    // This run also brings the program and the clip into the file cache.
    rows.push({ label, samples: [timed(command).cpuMilliseconds], unit: 'ms' });
    const { wall } = await interleave(RUNS_PER_REPEAT * settings.repeats, { wall: () => wallMilliseconds(command) });
    rows.push({ label: `${label}: wall`, samples: wall, unit: 'ms', target: under ? { under } : undefined });
  }
  yield speedTable('From start to end', rows);
}
