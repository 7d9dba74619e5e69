// npm run bench -- [DATA_FOLDER] [--only SUITE]... [--repeats N] [--small] [--split NAME] [--clips N]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { outputOf } from './measure.js';
import type { Settings } from './suite.js';

const DEFAULT_SUITES = [
  ...['start-up', 'thermal', 'visible', 'saliency', 'audio', 'radio', 'radio-input', 'eemd'],
  ...['fusion', 'training', 'evaluation', 'api'],
];
/** Programs of their own, run with their defaults. */
const STATION_SUITES = 'alert-latency bearings capacity cueing hub incident-list kill outages soak'
  .split(' ')
  .map((name) => `station/${name}`);
const SUITES = [...DEFAULT_SUITES, 'large-pictures', 'long-stream', ...STATION_SUITES];

// Ctrl-C ends the suite, and this process outlives it to clear up.
let isInterrupted = false;
process.on('SIGINT', () => {
  isInterrupted = true;
});

function positiveInteger(option: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} must be a whole number above 0, not "${text}"`);
  return Number(text);
}

function describeMachine(): string {
  return [
    `${cpus()[0]?.model}, ${availableParallelism()} cores, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`,
    `${process.platform} ${process.arch}`,
    `Node ${process.versions.node}`,
    `FFmpeg ${outputOf(['ffmpeg', '-version']).split(' ')[2]}`,
    `load average at the start ${loadavg()[0]!.toFixed(1)}`,
  ].join('; ');
}

/** In a process of its own, so that neither its crash nor its heap touches the next. Says whether it succeeded. */
async function runSuite(name: string, settings: Omit<Settings, 'scratchFolder'>): Promise<boolean> {
  const scratchFolder = mkdtempSync(join(tmpdir(), 'lapwing-bench-'));
  const args = STATION_SUITES.includes(name)
    ? [join(import.meta.dirname, `${name}.ts`)]
    : [join(import.meta.dirname, 'run-suite.ts'), name, JSON.stringify({ ...settings, scratchFolder })];
  console.log(`\n## ${name}\n`);
  const start = performance.now();
  const child = spawn(process.execPath, [...process.execArgv, ...args], { stdio: 'inherit' });
  const [status] = await once(child, 'close');
  rmSync(scratchFolder, { recursive: true, force: true, maxRetries: 3 });
  if (isInterrupted) process.exit(130);
  console.log(`\n${status === 0 ? 'Took' : '**Failed** after'} ${((performance.now() - start) / 1000).toFixed(0)} s.`);
  return status === 0;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string', multiple: true, default: DEFAULT_SUITES },
      small: { type: 'boolean', default: false },
      split: { type: 'string', default: 'test' },
      clips: { type: 'string' },
      repeats: { type: 'string', default: '5' },
    },
  });
  const unknown = values.only.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${SUITES.join(', ')}.`);
  const data = positionals[0] ?? process.env.LAPWING_DATA;
  if (!data) throw new Error('Name the folder that holds halmstad/, as an argument or in LAPWING_DATA.');
  const settings = {
    // npm runs scripts in the package's folder, but a relative path means the folder where it was typed.
    dataFolder: resolve(process.env.INIT_CWD ?? '.', data),
    split: values.split,
    clipCount: positiveInteger('clips', values.clips ?? (values.small ? '1' : '20')),
    repeats: positiveInteger('repeats', values.repeats),
    scales: values.small ? [1] : [1, 10],
  };

  console.log(`${describeMachine()}.
Medians of ${settings.repeats} interleaved runs, with the range in brackets. A time is CPU time, user and system, unless it says wall.
The command and the library include start-up, worker threads and FFmpeg. A peer is timed warm, on one thread.`);
  const failed = [];
  for (const name of values.only) if (!(await runSuite(name, settings))) failed.push(name);
  if (failed.length > 0) throw new Error(`These suites failed: ${failed.join(', ')}.`);
}

try {
  await main();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
