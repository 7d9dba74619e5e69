// Where each capture of a SigMF recording lies, in the file and in time.
import { InputError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { type SampleType, sampleBytes } from './sample-types.js';
import { firstIndexOf, type SigmfMetadata } from './sigmf-metadata.js';
import { type ByteRange, type Capture, wholeSamples } from './stored-samples.js';

interface Dataset extends ByteRange {
  readonly name: string;
  readonly type: SampleType;
  readonly channels: number;
  readonly rateHz: number;
  /** For captures that give none. */
  readonly centreHz: number | undefined;
}

interface Stamp {
  readonly wholeSeconds: number;
  /** Kept apart, since one double cannot hold a date to the nanosecond. */
  readonly fraction: number;
  readonly resolutionSeconds: number;
}

function stampOf(name: string, text: string | undefined): Stamp | undefined {
  if (text === undefined) return undefined;
  const digits = /\.(\d+)/.exec(text)?.[1] ?? '';
  const wholeSeconds = Date.parse(text.replace(/\.\d+/, '')) / 1000;
  if (Number.isNaN(wholeSeconds)) {
    throw new InputError(`${name}: core:datetime ${JSON.stringify(text.slice(0, 40))} is not a date and time`);
  }
  return { wholeSeconds, fraction: Number(`0.${digits}`), resolutionSeconds: 10 ** -digits.length };
}

/** Reports how far each time stamp is from where the samples since the last one put it. */
class StampClock {
  private last: { stamp: Stamp; timeSeconds: number } | undefined;

  constructor(private readonly rateHz: number) {}

  /** 0 if the stamps are too coarse to tell. */
  jumpSeconds(stamp: Stamp | undefined, timeSeconds: number): number {
    if (!stamp || !this.last) return 0;
    const before = this.last.stamp;
    const elapsed = stamp.wholeSeconds - before.wholeSeconds + (stamp.fraction - before.fraction);
    const jump = elapsed - (timeSeconds - this.last.timeSeconds);
    const resolution = Math.max(Math.min(stamp.resolutionSeconds, before.resolutionSeconds), 1 / this.rateHz);
    // A stamp that moved at all is believed over a guess that it was only rounded up.
    return Math.abs(jump) >= (elapsed === 0 ? resolution : Math.min(resolution, 1e-6 + 1 / this.rateHz)) ? jump : 0;
  }

  set(stamp: Stamp | undefined, timeSeconds: number): void {
    if (stamp) this.last = { stamp, timeSeconds };
  }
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
  const clock = new StampClock(rateHz);
  let [startByte, timeSeconds, lostSoFar, broken] = [dataset.startByte, 0, 0, true];
  for (const [place, entry] of entries.entries()) {
    const start = entry['core:sample_start'];
    const end = entries[place + 1]?.['core:sample_start'] ?? endIndex;
    if (end > endIndex) throw new InputError(`${name}: the samples end at ${endIndex}, before the capture at ${end}`);
    if (end < start) throw new InputError(`${name}: the captures are not in order of core:sample_start`);
    const index = entry['core:global_index'];
    const lost = index === undefined ? lostSoFar : index - start;
    const stamp = entries.length > 1 ? stampOf(name, entry['core:datetime']) : undefined;
    // The receiver's own count of samples is exact, so the clock decides only without it.
    const jumpSeconds = index === undefined ? clock.jumpSeconds(stamp, timeSeconds) : (lost - lostSoFar) / rateHz;
    if (captures.length > 0) timeSeconds += Math.max(0, jumpSeconds);
    clock.set(stamp, timeSeconds);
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
