import { createHash } from 'node:crypto';
import { readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import { clamp } from '../../core/numbers.js';
import { writeWhole } from '../write-whole.js';
import { describeSamples, firstIndexOf } from './sigmf-fields.js';
import type { SigmfMetadata } from './sigmf-metadata.js';
import type { IqSource } from './source.js';

export interface IqAnnotation {
  /** Counts as `IqChunk.firstSample` does. */
  readonly firstSample: number;
  readonly sampleCount: number;
  /** From the centre, if the receiver's frequency is unknown. */
  readonly lowHz: number;
  readonly highHz: number;
  readonly label: string;
  readonly comment?: string;
}

export interface SigmfOptions {
  /** `cf32_le` unless given. Whole numbers clip at full scale. */
  readonly format?: 'ci8' | 'ci16_le' | 'cf32_le';
  readonly description?: string;
  readonly annotations?: readonly IqAnnotation[];
}

const GENERATOR = 'Lapwing';
/** Marks a file as results, which a later run may replace. SigMF wants each namespace declared. */
const RESULTS_EXTENSION = { name: 'lapwing', version: '1.0.0', optional: true };

function withAnnotations(metadata: SigmfMetadata, found: readonly IqAnnotation[]): string {
  const added = found.map(({ firstSample, sampleCount, lowHz, highHz, label, comment }) => ({
    'core:sample_start': Math.max(0, Math.round(firstSample)) + (metadata.global['core:offset'] ?? 0),
    'core:sample_count': Math.round(sampleCount),
    'core:freq_lower_edge': lowHz,
    'core:freq_upper_edge': highHz,
    'core:label': label,
    'core:comment': comment,
    'core:generator': GENERATOR,
  }));
  const annotations = [...metadata.annotations, ...added].sort(
    (a, b) => a['core:sample_start'] - b['core:sample_start'],
  );
  return `${JSON.stringify({ ...metadata, annotations }, undefined, 2)}\n`;
}

function encode(samples: Float32Array, format: SigmfOptions['format']): Uint8Array {
  if (format === 'cf32_le') return new Uint8Array(samples.slice().buffer);
  const values = format === 'ci8' ? new Int8Array(samples.length) : new Int16Array(samples.length);
  const scale = 2 ** (8 * values.BYTES_PER_ELEMENT - 1);
  for (let at = 0; at < values.length; at++) values[at] = clamp(Math.round(samples[at]! * scale), -scale, scale - 1);
  return new Uint8Array(values.buffer);
}

/** Writes one channel as `<stem>.sigmf-data` and `<stem>.sigmf-meta`, with a capture for each break. Gives the latter. */
export async function writeSigmf(
  stem: string,
  chunks: Iterable<IqChunk> | AsyncIterable<IqChunk>,
  { format = 'cf32_le', description, annotations = [] }: SigmfOptions = {},
): Promise<string> {
  const captures: SigmfMetadata['captures'] = [];
  const hash = createHash('sha512');
  let rateHz: number | undefined;
  async function* encoded(): AsyncGenerator<Uint8Array> {
    let written = 0;
    for await (const chunk of chunks) {
      rateHz ??= chunk.rateHz;
      if (chunk.channel !== 0 || chunk.rateHz !== rateHz)
        throw new RangeError('chunks must be of channel 0, at one rate');
      if (!chunk.continues || captures.length === 0) {
        // A break of unknown length is written as one lost sample, so that it stays a break.
        const last = captures.at(-1);
        const earliest = last ? last['core:global_index']! - last['core:sample_start'] + written + 1 : 0;
        const index = Math.max(earliest, Math.round(chunk.timeSeconds * rateHz));
        captures.push({ 'core:sample_start': written, 'core:global_index': index, 'core:frequency': chunk.centreHz });
      }
      const bytes = encode(chunk.samples, format);
      hash.update(bytes);
      written += chunk.samples.length / 2;
      yield bytes;
    }
  }
  await writeWhole(`${stem}.sigmf-data`, async (partial) => {
    await writeFile(partial, encoded());
    if (rateHz === undefined) throw new RangeError('there are no samples to write');
  });
  const metadata = { ...describeSamples(format, rateHz!, undefined), captures };
  Object.assign(metadata.global, { 'core:description': description, 'core:sha512': hash.digest('hex') });
  await writeWhole(`${stem}.sigmf-meta`, (partial) => writeFile(partial, withAnnotations(metadata, annotations)));
  return `${stem}.sigmf-meta`;
}

/** Whether the path is free, or holds an earlier result. */
export function isReplaceable(metaPath: string): Promise<boolean> {
  return readFile(metaPath, 'utf8').then(
    (text) => text.includes('"lapwing:results": true'),
    ({ code }) => code === 'ENOENT',
  );
}

/**
 * Writes a source's metadata with findings added. SigMF can point only at a file in the same folder, so anywhere else
 * the result is marked `core:metadata_only`. No file is replaced, other than an earlier result.
 */
export async function writeSigmfAnnotations(
  metaPath: string,
  { metadata, dataPath }: Pick<IqSource, 'metadata' | 'dataPath'>,
  annotations: readonly IqAnnotation[],
): Promise<void> {
  if (!(await isReplaceable(metaPath))) {
    throw new InputError(`${metaPath}: it exists and is not Lapwing's result, so it is not replaced`);
  }
  const { global, captures } = structuredClone(metadata);
  const beside = dataPath !== undefined && (await realpath(dirname(dataPath))) === (await realpath(dirname(metaPath)));
  global['core:dataset'] = beside ? basename(dataPath) : undefined;
  global['core:metadata_only'] = beside ? undefined : true;
  if (!beside && (global['core:trailing_bytes'] || captures.some((capture) => capture['core:header_bytes']))) {
    // SigMF allows these only with `core:dataset`.
    global['core:trailing_bytes'] = global['core:sha512'] = undefined;
    for (const capture of captures) capture['core:header_bytes'] = undefined;
  }
  if (firstIndexOf(metadata) === 0) global['core:offset'] = undefined;
  const extensions = Array.isArray(global['core:extensions']) ? global['core:extensions'] : [];
  global['core:extensions'] = global['lapwing:results'] ? extensions : [...extensions, RESULTS_EXTENSION];
  // Reading a result again must not double its findings.
  const isEarlier = (entry: Record<string, unknown>): boolean =>
    metadata.global['lapwing:results'] === true && entry['core:generator'] === GENERATOR;
  const kept = metadata.annotations.filter((entry) => !isEarlier(entry));
  const results = { ...metadata, global: { ...global, 'lapwing:results': true }, captures, annotations: kept };
  await writeWhole(metaPath, (partial) => writeFile(partial, withAnnotations(results, annotations)));
}
