// Cuts from a recording the few milliseconds that become pictures.
import { InputError } from '../../../core/errors.js';
import { type HeardBand, PICTURE_SPAN } from '../../../radio/published/chain.js';
import { type IqSource, mainFileOf, openIq } from '../../../sources/iq/index.js';
import type { LabelledRadio } from '../../datasets/radio.js';

/** Fewer give too few STFT frames to draw. */
const FEWEST_SAMPLES = 4096;

interface Cut extends Omit<HeardBand, 'runs'> {
  readonly samples: Float32Array;
  readonly runStarts: number[];
}

async function shortestChannel(source: IqSource): Promise<number> {
  if (source.sampleCount !== undefined) return source.sampleCount;
  const counts: number[] = [];
  for await (const { channel, firstSample, samples } of source) counts[channel] = firstSample + samples.length / 2;
  return Math.min(...counts);
}

/** Up to `most` moments, spread evenly and never overlapping. A recording that is shorter than one gives what it has. */
export async function momentsOf(
  { files }: LabelledRadio,
  most: number,
  csvReading: 'iq' | 'real',
): Promise<HeardBand[][]> {
  const sources: { source: IqSource; sampleCount: number }[] = [];
  for (const [path, centreHz] of new Map(files.map((file) => [mainFileOf(file.path), file.centreHz]))) {
    const source = await openIq(path, { centreHz, csvReading });
    const sampleCount = await shortestChannel(source);
    if (sampleCount < FEWEST_SAMPLES)
      throw new InputError(`${path}: a picture needs ${FEWEST_SAMPLES} samples or more`);
    sources.push({ source, sampleCount });
  }
  const seconds = Math.min(...sources.map(({ source, sampleCount }) => sampleCount / source.rateHz));
  const count = Math.max(1, Math.min(most, Math.floor(seconds / PICTURE_SPAN.seconds + 1e-9)));
  const moments = Array.from({ length: count }, (): HeardBand[] => []);
  for (const { source } of sources) {
    const length = Math.round(Math.min(seconds, PICTURE_SPAN.seconds) * source.rateHz);
    const stride = Math.floor(Math.round(seconds * source.rateHz) / count);
    const starts = moments.map((_, moment) => moment * stride + Math.max(0, Math.floor((stride - length) / 2)));
    for (const [moment, bands] of (await cutOut(source, starts, length)).entries()) moments[moment]!.push(...bands);
  }
  if (moments[0]!.length === 0) throw new InputError(`${files[0]!.path}: no channel is tuned within 2400 to 2480 MHz`);
  return moments;
}

async function cutOut(source: IqSource, starts: readonly number[], length: number): Promise<HeardBand[][]> {
  const cuts = starts.map(() => new Map<number, Cut>());
  for await (const { channel, centreHz, rateHz, firstSample, continues, samples } of source) {
    if (centreHz === undefined || centreHz < PICTURE_SPAN.lowHz || centreHz > PICTURE_SPAN.highHz) continue;
    for (const [moment, start] of starts.entries()) {
      const [from, to] = [Math.max(start, firstSample), Math.min(start + length, firstSample + samples.length / 2)];
      if (from >= to) continue;
      const cut = cuts[moment]!.get(channel) ?? {
        rateHz,
        centreHz,
        samples: new Float32Array(2 * length),
        runStarts: [],
      };
      cuts[moment]!.set(channel, cut);
      if (cut.runStarts.length === 0 || !continues) cut.runStarts.push(2 * (from - start));
      cut.samples.set(samples.subarray(2 * (from - firstSample), 2 * (to - firstSample)), 2 * (from - start));
    }
  }
  return cuts.map((channels) =>
    [...channels.values()].map(({ samples, runStarts, ...tuning }) => ({
      ...tuning,
      runs: runStarts.map((start, run) => samples.subarray(start, runStarts[run + 1])),
    })),
  );
}
