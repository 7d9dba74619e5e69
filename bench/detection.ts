// One detection job, through the command, the library and HTTP.
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import type { Sensor } from '../src/core/evidence.js';
import { sum } from '../src/core/numbers.js';
import { type Command, lapwing, library, peakMegabytes, timed } from './measure.js';
import { type Row, rowsOf, type Settings, type Trial } from './suite.js';
import { CAN_TIME_HTTP, withStation } from './watching.js';

export interface Job {
  readonly label: string;
  /** Separate recordings, or one scene. */
  readonly inputs: readonly string[] | Readonly<Partial<Record<Sensor, string>>>;
  readonly sensor?: Sensor;
  /** Of headerless 8-bit I/Q. */
  readonly rateHz?: number;
  /** A run that read less would look fast, so it fails. */
  readonly seconds: number;
  /** The CPU milliseconds are divided by this, to give the row's unit. */
  readonly divisor: number;
}

export function commandOf(
  { inputs, sensor, rateHz }: Omit<Job, 'label' | 'seconds' | 'divisor'>,
  out?: string,
): Command {
  const [files, scene] = Array.isArray(inputs) ? [inputs, {}] : [[], inputs];
  const flags = Object.entries({ ...scene, sensor, rate: rateHz, 'rf-format': rateHz && 'ci8', out });
  return lapwing(
    'detect',
    '--json',
    ...files,
    ...flags.flatMap(([name, value]) => (value ? `--${name}=${value}` : [])),
  );
}

function libraryOf({ inputs, sensor, rateHz }: Job, out?: string): Command {
  return library('detect', [inputs].flat(), { sensor, out, iq: rateHz && { format: 'ci8', rateHz } });
}

function costOf(job: Job, cpuMilliseconds: number, readSeconds: number): number {
  if (!(readSeconds >= 0.97 * job.seconds)) throw new Error(`${job.label}: read ${readSeconds} of ${job.seconds} s.`);
  return cpuMilliseconds / job.divisor;
}

export function trialOf(job: Job, command = commandOf(job)): Trial {
  return () => {
    const { cpuMilliseconds, lines } = timed(command);
    const summaries = lines.filter((line) => line.startsWith('{"type":"summary"'));
    return costOf(job, cpuMilliseconds, sum(summaries.map((line) => JSON.parse(line).duration)));
  };
}

export function commandAndLibrary(job: Job, out?: string): Record<string, Trial> {
  const suffix = out ? ' with `--out`' : '';
  return {
    [`${job.label}: command${suffix}`]: trialOf(job, commandOf(job, out)),
    [`${job.label}: library${suffix}`]: trialOf(job, libraryOf(job, out)),
  };
}

/** Each job is one file. It goes through the command, the library and HTTP, with and without outputs. */
export function everyInterface(
  jobs: readonly Job[],
  { scratchFolder, repeats }: Settings,
  shared: Omit<Row, 'label' | 'samples'>,
): Promise<Row[]> {
  return withStation(scratchFolder, (ask) => {
    const trials: Record<string, Trial> = {};
    for (const job of jobs) {
      Object.assign(trials, commandAndLibrary(job), commandAndLibrary(job, join(scratchFolder, 'out')));
      if (!CAN_TIME_HTTP) continue;
      const query = `sensor=${job.sensor}${job.rateHz ? `&rfFormat=ci8&rateHz=${job.rateHz}` : ''}`;
      for (const report of [false, true]) {
        trials[`${job.label}: HTTP${report ? ' with a report' : ''}`] = async () => {
          const body = await openAsBlob(Object.values(job.inputs)[0]!);
          const { text, cpuMilliseconds } = await ask(`/api/analyses?${query}&report=${report}`, {
            method: 'POST',
            body,
          });
          return costOf(job, cpuMilliseconds, JSON.parse(text).duration);
        };
      }
    }
    return rowsOf(repeats, trials, shared);
  });
}

export async function memoryRow(label: string, command: Command, limitMegabytes?: number): Promise<Row> {
  const target = limitMegabytes === undefined ? undefined : { under: limitMegabytes };
  return { label: `${label}: peak memory`, samples: [await peakMegabytes(command)], unit: 'MB', target };
}
