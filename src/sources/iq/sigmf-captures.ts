// Where each capture of a SigMF recording lies, in the file and in time.
import { InputError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { type SampleType, sampleBytes } from './sample-types.js';
import { firstIndexOf } from './sigmf-fields.js';
import type { SigmfMetadata } from './sigmf-metadata.js';
import { type ByteRange, type Capture, wholeSamples } from './stored-samples.js';

interface Dataset extends ByteRange {
  readonly name: string;
  readonly type: SampleType;
  readonly channels: number;
  readonly rateHz: number;
  /** For captures that give none. */
  readonly centreHz: number | undefined;
}

/** Whole seconds and their fraction, since one double cannot hold a date to the nanosecond. */
type Stamp = readonly [wholeSeconds: number, fraction: number];

/** Stamps are commonly written to the microsecond. */
const STAMP_TOLERANCE_SECONDS = 1e-6;

function stampOf(name: string, text: string | undefined): Stamp | undefined {
  if (text === undefined) return undefined;
  const wholeSeconds = Date.parse(text.replace(/\.\d+/, '')) / 1000;
  if (Number.isNaN(wholeSeconds)) {
    throw new InputError(`${name}: core:datetime ${JSON.stringify(text.slice(0, 40))} is not a date and time`);
  }
  return [wholeSeconds, Number(/\.\d+/.exec(text)?.[0] ?? 0)];
}

export function layOutCaptures(metadata: SigmfMetadata, dataset: Dataset): Capture[] {
  const { name, type, channels, rateHz } = dataset;
  const firstIndex = firstIndexOf(metadata);
  const described = metadata.captures[0]?.['core:sample_start'] === firstIndex;
  const entries = described ? metadata.captures : [{ 'core:sample_start': firstIndex }, ...metadata.captures];
  const headerBytes = sum(entries.map((entry) => entry['core:header_bytes'] ?? 0));
  const sampleByteCount = dataset.byteCount - headerBytes - (metadata.global['core:trailing_bytes'] ?? 0);
  const endIndex = firstIndex + wholeSamples(name, sampleByteCount, type, channels);
  const captures: Capture[] = [];
  let zeroStamp: Stamp | undefined;
  let [startByte, timeSeconds, lostSoFar, broken] = [dataset.startByte, 0, 0, true];
  for (const [place, entry] of entries.entries()) {
    const start = entry['core:sample_start'];
    const end = entries[place + 1]?.['core:sample_start'] ?? endIndex;
    if (end > endIndex) throw new InputError(`${name}: the samples end at ${endIndex}, before the capture at ${end}`);
    if (end < start) throw new InputError(`${name}: the captures are not in order of core:sample_start`);
    const index = entry['core:global_index'];
    const lost = index === undefined ? lostSoFar : index - start;
    const stamp = entries.length > 1 ? stampOf(name, entry['core:datetime']) : undefined;
    let jumpSeconds = (lost - lostSoFar) / rateHz;
    // The receiver's own count of samples is exact, so the clock decides only without it.
    if (index === undefined && stamp && zeroStamp) {
      const lateSeconds = stamp[0] - zeroStamp[0] + (stamp[1] - zeroStamp[1]) - timeSeconds;
      if (Math.abs(lateSeconds) > Math.max(STAMP_TOLERANCE_SECONDS, 0.5 / rateHz)) jumpSeconds = lateSeconds;
    }
    if (captures.length > 0) timeSeconds += Math.max(0, jumpSeconds);
    zeroStamp ??= stamp && [stamp[0], stamp[1] - timeSeconds];
    lostSoFar = lost;
    startByte += entry['core:header_bytes'] ?? 0;
    const centreHz = entry['core:frequency'] ?? dataset.centreHz;
    broken ||= jumpSeconds !== 0 || centreHz !== captures.at(-1)?.centreHz;
    if (end === start) continue;
    const byteCount = (end - start) * sampleBytes(type) * channels;
    captures.push({ startByte, byteCount, timeSeconds, centreHz, continues: !broken });
    startByte += byteCount;
    timeSeconds += (end - start) / rateHz;
    broken = false;
  }
  return captures;
}
