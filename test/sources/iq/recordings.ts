import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { openIq } from '../../../src/sources/iq/index.js';

export const folder = mkdtempSync(join(tmpdir(), 'lapwing-iq-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function save(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** `global` is given without the `core:` prefix, as is each capture. */
export function saveSigmf(name, data, global, captures = [{ sample_start: 0 }]) {
  const core = (fields) => Object.fromEntries(Object.entries(fields).map(([key, value]) => [`core:${key}`, value]));
  if (data) save(`${name}.sigmf-data`, data);
  const fields = { version: '1.2.0', datatype: 'ci8', sample_rate: 1000, ...global };
  return save(
    `${name}.sigmf-meta`,
    JSON.stringify({ global: core(fields), captures: captures.map(core), annotations: [] }),
  );
}

export async function chunksIn(path, options) {
  const chunks = [];
  for await (const chunk of await openIq(path, options)) chunks.push({ ...chunk, samples: [...chunk.samples] });
  return chunks;
}

export async function valuesIn(path, options, channel = 0) {
  return (await chunksIn(path, options)).flatMap((chunk) => (chunk.channel === channel ? chunk.samples : []));
}

/** Clipped, as a converter would. */
export function noiseBytes(count, deviation) {
  const random = new Random(1);
  return Int8Array.from({ length: count }, () =>
    Math.max(-128, Math.min(127, Math.round(random.normal(0, deviation)))),
  );
}

export async function expectRefusal(work, pattern) {
  await expect(work).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(/^.*$/) });
  await expect(work).rejects.toThrow(pattern);
}
