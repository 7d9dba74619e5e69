// Keeps the latest samples of a receiver's channels, and cuts one burst's time and band out of them.
import type { RadioBurst } from '../../core/evidence.js';
import type { IqChunk } from '../../core/iq.js';
import { clamp, quantile, sum } from '../../core/numbers.js';
import { fftLength } from '../fft.js';
import { Ring } from './ring.js';
import { powerOf, type Spectra, spectraOf } from './spectra.js';

export type BurstPlace = Pick<RadioBurst, 'firstSample' | 'sampleCount' | 'lowOffsetHz' | 'highOffsetHz'>;

export interface BurstSpectra {
  readonly spectra: Spectra;
  /** Those of the burst's band, rising in frequency. */
  readonly bins: readonly { readonly bin: number; readonly offsetHz: number }[];
}

/** The detector names a burst up to half a second after it, and within a quarter of a second at high rates. */
const KEPT_SECONDS = 0.6;
const MOST_BYTES = 192 * 2 ** 20;
const SAMPLE_BYTES = 8;
const FRAME_LENGTH = { least: 256, most: 8192 };
const FRAME_COUNT = { least: 4, most: 64 };
const WANTED_BINS = 24;
/** A frame that is this much louder than the burst's quieter frames holds another transmitter too. */
const INTRUDED_RATIO = 1.8;

export class BurstSamples {
  private readonly rings: readonly Ring[];

  constructor(
    channelCount: number,
    private readonly rateHz: number,
  ) {
    const sampleCount = Math.floor(Math.min(KEPT_SECONDS * rateHz, MOST_BYTES / SAMPLE_BYTES / channelCount));
    this.rings = Array.from({ length: channelCount }, () => new Ring(2 * sampleCount));
  }

  receive({ channel, firstSample, samples }: IqChunk): void {
    this.rings[channel]?.write(samples, 2 * firstSample);
  }

  /** Of as much of the burst as every channel holds, less the moments in which something louder lies over it. */
  spectraOf({ firstSample, sampleCount, lowOffsetHz, highOffsetHz }: BurstPlace): BurstSpectra | undefined {
    const { rings, rateHz } = this;
    const first = Math.max(firstSample, ...rings.map((ring) => ring.start / 2));
    const count = Math.min(firstSample + sampleCount, ...rings.map((ring) => ring.end / 2)) - first;
    const wanted = clamp((WANTED_BINS * rateHz) / (highOffsetHz - lowOffsetHz), FRAME_LENGTH.least, FRAME_LENGTH.most);
    const length = fftLength(Math.min(wanted, count / FRAME_COUNT.least));
    const frameCount = Math.min(FRAME_COUNT.most, Math.floor((2 * count) / length) - 1);
    if (frameCount < FRAME_COUNT.least) return undefined;
    const stride = (count - length) / (frameCount - 1);
    const starts = Array.from({ length: frameCount }, (_, frame) => Math.floor(first + frame * stride));
    const spectra = spectraOf(rings, starts, length, 'complex');

    const bins = Array.from({ length }, (_, index) => index - length / 2)
      // A receiver's own spike lies at 0 Hz, in phase on every channel.
      .filter((signed) => Math.abs(signed) > 1)
      .map((signed) => ({ bin: (signed + length) % length, offsetHz: (signed * rateHz) / length }))
      .filter(({ offsetHz }) => offsetHz >= lowOffsetHz && offsetHz <= highOffsetHz);
    const band = bins.map(({ bin }) => bin);
    const powers = starts.map((_, frame) => sum(spectra.map((frames) => powerOf([frames[frame]!], band))));
    const mostPower = INTRUDED_RATIO * quantile(powers, 0.2);
    return { spectra: spectra.map((frames) => frames.filter((_, frame) => powers[frame]! <= mostPower)), bins };
  }
}
