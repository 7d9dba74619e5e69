// npm run bench -- [DATA_FOLDER] [--only SUITE] [--split NAME] [--clips N] [--repeats N]
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { audioSuite } from './audio.js';
import { fusionSuite } from './fusion.js';
import { outputOf } from './measure.js';
import type { Suite } from './suite.js';
import { thermalSuite } from './thermal.js';
import { visibleSuite } from './visible.js';

const SUITES: Readonly<Record<string, Suite>> = {
  thermal: thermalSuite,
  visible: visibleSuite,
  audio: audioSuite,
  fusion: fusionSuite,
};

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

async function main(scratch: string): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string', multiple: true, default: Object.keys(SUITES) },
      split: { type: 'string', default: 'test' },
      clips: { type: 'string', default: '24' },
      repeats: { type: 'string', default: '5' },
    },
  });
  const data = positionals[0] ?? process.env.LAPWING_DATA;
  if (!data) throw new Error('Name the folder that holds halmstad/, as an argument or in LAPWING_DATA.');
  const unknown = values.only.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}.`);
  const settings = {
    // npm runs scripts in the package's folder, but a relative path means the folder where it was typed.
    dataFolder: resolve(process.env.INIT_CWD ?? '.', data),
    scratchFolder: scratch,
    split: values.split,
    clipCount: positiveInteger('clips', values.clips),
    repeats: positiveInteger('repeats', values.repeats),
  };

  console.log(`${describeMachine()}.\nMedians of ${settings.repeats} interleaved runs, with the range in brackets.`);
  for (const name of values.only) console.log(`\n${await SUITES[name]!(settings)}`);
}

const scratch = mkdtempSync(join(tmpdir(), 'lapwing-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
await main(scratch).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
