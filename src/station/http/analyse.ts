// Runs `lapwing detect` on one file, in a process of its own that gives way to live detection.
import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { basename, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { z } from 'zod';
import { DEFAULT_SENSITIVITY } from '../../core/sensitivity.js';
import { Refusal } from './api.js';
import type { StationFace } from './face.js';
import type { Analysis, analysisQuerySchema } from './wire.js';

const COMMAND = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url));
const PRELOAD = new URL('../../../dist/station/http/analysis-preload.js', import.meta.url).href;
const PREFIX = 'lapwing: ';

export interface AnalysisJob extends z.output<typeof analysisQuerySchema> {
  /** Holds the file, and gets the results. */
  readonly folder: string;
  readonly fileName: string;
  readonly settings: StationFace['settings'];
  readonly signal: AbortSignal;
}

/** Its `report` is a file's name in the folder. The process is gone by the time that this settles. */
export async function analyse(job: AnalysisJob): Promise<Omit<Analysis, 'id'>> {
  job.signal.throwIfAborted();
  const child = fork(COMMAND, argumentsOf(job), {
    cwd: job.folder,
    execArgv: ['--import', PRELOAD],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    signal: job.signal,
  });
  // At once, so that its threads and FFmpeg inherit it.
  if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  let fault: Error | undefined;
  child.on('error', (error) => {
    fault = error;
  });
  const closed = new Promise((done) => child.on('close', done));
  const complaints = text(child.stderr!);

  const incidents: Analysis['incidents'] = [];
  const health: Analysis['health'] = [];
  let summary: { sensor: string; duration: number; outputs?: string[] } | undefined;
  for await (const line of createInterface({ input: child.stdout! })) {
    // A process that is killed may leave half a line.
    if (!line.endsWith('}') || !/^\{"type":"(incident|health|summary)"/.test(line)) continue;
    const record = JSON.parse(line);
    if (record.type === 'summary') summary = record;
    else (record.type === 'incident' ? incidents : health).push(record);
  }
  const status = await closed;
  if (fault) throw fault;
  const lines = (await complaints).split(/\r?\n/);
  const notes = lines.filter((line) => line.startsWith(PREFIX)).map((line) => line.slice(PREFIX.length));
  if (status !== 0 && notes.length > 0 && !summary) throw new Refusal(422, notes.at(-1)!);
  if (status !== 0 || !summary)
    throw new Error(`the analysis ended with ${status ?? child.signalCode}: ${lines.join(' ')}`);
  const { sensor, duration, outputs } = summary;
  const page = outputs?.find((path) => path.endsWith('.html'));
  return { sensor, duration, incidents, health, notes, report: page && basename(page) };
}

function argumentsOf({ fileName, sensor, rfFormat, rateHz, frequencyHz, report, settings }: AnalysisJob): string[] {
  const sensitivity = settings.sensitivity === DEFAULT_SENSITIVITY ? undefined : settings.sensitivity;
  const options = Object.entries({ sensor, 'rf-format': rfFormat, rate: rateHz, frequency: frequencyHz, sensitivity });
  return [
    ...['detect', fileName, '--json', '--jobs=1'],
    ...(report === 'true' ? ['--out=.'] : []),
    ...options.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
    ...[settings.modelPath ?? []].flat().map((path) => `--model=${resolve(path)}`),
  ];
}
