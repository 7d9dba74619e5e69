// The published front end: EEMD, compressed sensing, STFT, pictures.
import { quantile } from '../../core/numbers.js';
import type { EemdOptions } from '../../dsp/emd.js';
import { fftLength } from '../../dsp/fft.js';
import { stftPower } from '../../dsp/stft.js';
import { compress, recover, type SensingOptions } from './compressed-sensing.js';
import { denoise } from './denoise.js';
import { type Columns, type PictureKind, persistenceSpectrum, spectrogram } from './pictures.js';

export const PUBLISHED_EEMD: EemdOptions = { trials: 10, modes: 10, sifts: 10, noiseShare: 0.2, seed: 1 };
export const PUBLISHED_SENSING: SensingOptions = { blockSamples: 512, share: 0.1, iterations: 80, seed: 1 };
/** What one picture shows, whatever the receiver. */
export const PICTURE_SPAN = { lowHz: 2400e6, highHz: 2480e6, seconds: 2e-3 } as const;

export interface ChainSettings {
  readonly eemd: boolean;
  readonly compression: boolean;
  /** The pictures' width and height. */
  readonly pixels: number;
}

/** What one receiver heard during a picture's time. */
export interface HeardBand {
  readonly rateHz: number;
  readonly centreHz: number;
  /** I/Q, split at every gap. No step works across one. */
  readonly runs: readonly Float32Array[];
}

/** The lower quartile of noise power in one bin, over its mean. */
const NOISE_QUARTILE = -Math.log(0.75);
const FLOOR_CELLS = 4096;

export function throughChain(samples: Float32Array, settings: Omit<ChainSettings, 'pixels'>): Float32Array {
  const cleaned = settings.eemd ? denoise(samples, PUBLISHED_EEMD) : samples;
  if (!settings.compression) return cleaned;
  return recover(compress(cleaned, PUBLISHED_SENSING), PUBLISHED_SENSING).subarray(0, samples.length);
}

function framesOf(runs: readonly Float32Array[], bins: number): Float32Array {
  const parts = runs.map((run) => stftPower(run, bins));
  const frames = new Float32Array(parts.reduce((total, part) => total + part.length, 0));
  parts.reduce((start, part) => {
    frames.set(part, start);
    return start + part.length;
  }, 0);
  return frames;
}

function noiseFloorOf(frames: Float32Array): number {
  // Steps of the golden ratio visit all bins and times evenly.
  const cells = new Float32Array(FLOOR_CELLS).map(
    (_, cell) => frames[Math.floor(((cell * 0.618034) % 1) * frames.length)]!,
  );
  return quantile(cells, 0.25) / NOISE_QUARTILE || Number.MIN_VALUE;
}

export function columnsOf(bands: readonly HeardBand[], settings: ChainSettings): Columns {
  const columnHz = (PICTURE_SPAN.highHz - PICTURE_SPAN.lowHz) / settings.pixels;
  const columns = Array.from({ length: settings.pixels }, () => new Float32Array());
  for (const { rateHz, centreHz, runs } of bands) {
    const bins = fftLength(rateHz / columnHz);
    const long = runs.filter((run) => run.length >= 2 * bins);
    if (long.length === 0) continue;
    // The floor is that of the samples as heard, since denoising may leave none.
    const heard = framesOf(long, bins);
    const floor = noiseFloorOf(heard);
    const processed = long.map((run) => throughChain(run, settings));
    const frames = settings.eemd || settings.compression ? framesOf(processed, bins) : heard;
    for (let column = 0; column < columns.length; column++) {
      const place = (PICTURE_SPAN.lowHz + (column + 0.5) * columnHz - centreHz) / rateHz + 0.5;
      if (place < 0 || place >= 1) continue;
      const bin = Math.min(bins - 1, Math.round(place * bins));
      const powers = new Float32Array(frames.length / bins);
      for (let frame = 0; frame < powers.length; frame++) powers[frame] = frames[frame * bins + bin]! / floor;
      columns[column] = powers;
    }
  }
  return columns;
}

/** Both pictures of one moment, each `pixels` rows of `pixels` grey levels. */
export function picturesOf(bands: readonly HeardBand[], settings: ChainSettings): Record<PictureKind, Uint8Array> {
  const columns = columnsOf(bands, settings);
  return { spectrogram: spectrogram(columns), persistence: persistenceSpectrum(columns) };
}
