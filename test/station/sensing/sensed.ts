import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../../../src/core/random.js';
import { Sensing } from '../../../src/station/sensing/sensing.js';
import { sourceSchema } from '../../../src/station/sensing/source-config.js';
import { until } from '../watch-process.js';

export const BRISK = { firstRetrySeconds: 0.05, firstRecoverySeconds: 0.1 };

/** A running `Sensing`, and all that it has said. */
export async function sense({ onTestFinished }, sources, options = {}) {
  const scratchFolder = mkdtempSync(join(tmpdir(), 'lapwing-'));
  const [lines, reports, changes] = [[], [], []];
  const note = (_, line) => lines.push(line);
  const configs = sources.map((source) => sourceSchema.parse(source));
  const sensing = await Sensing.start(configs, {
    log: { info: note, warn: note },
    scratchFolder,
    timing: BRISK,
    ...options,
  });
  onTestFinished(() => sensing.close().then(() => rmSync(scratchFolder, { recursive: true })));
  sensing.on('report', (report) => reports.push(report)).on('state', (state) => changes.push(state));
  const state = (name) => sensing.states().find((one) => one.name === name);
  return {
    sensing,
    lines,
    reports,
    changes,
    state,
    scratchFolder,
    seeing: (name) => until(() => state(name).status === 'seeing'),
    blind: (name, words) => until(() => words.test(state(name).problem ?? '')),
    evidenceOf: (name) => reports.filter(({ source }) => source === name).flatMap(({ evidence }) => evidence),
  };
}

/** Of a receiver with nothing on the air, as signed bytes. */
export function radioNoise(sampleCount) {
  const random = new Random(1);
  return Int8Array.from({ length: 2 * sampleCount }, () => Math.round(random.normal(0, 4)));
}

export const unsigned = (signed) => Uint8Array.from(signed, (value) => value + 128);
