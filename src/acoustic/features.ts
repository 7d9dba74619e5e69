// What each recipe's network is given for one second of sound.
import { loudnessOf } from '../core/sound.js';
import { LogMel, type MelSettings } from '../dsp/log-mel.js';

export type Features = Record<string, Float32Array>;

export interface FrontEnd {
  readonly rateHz: number;
  /** Stored in a model file, so that a model is never given features that it was not trained on. */
  readonly preprocessing: object;
  /** Takes exactly one second. */
  features(samples: Float32Array): Features;
}

/** Of the training set's log-mel values, in decibels. */
export interface ZScore {
  readonly mean: number;
  readonly deviation: number;
}

export const PUBLISHED_MEL: MelSettings = {
  rateHz: 48_000,
  window: 'hamming',
  length: 1440,
  hop: 480,
  bands: 32,
  lowHz: 0,
  highHz: 24_000,
};
export const IMAGE_SIDE = 128;

export function publishedFrontEnd({ mean, deviation }: ZScore): FrontEnd {
  const mel = new LogMel(PUBLISHED_MEL);
  const { rateHz, bands } = PUBLISHED_MEL;
  return {
    rateHz,
    preprocessing: { mel: PUBLISHED_MEL, side: IMAGE_SIDE, mean, deviation },
    features(samples): Features {
      const levels = mel.compute(samples).map((level) => (level - mean) / deviation);
      return { image: stretchAndTranspose(stretchAndTranspose(levels, bands), IMAGE_SIDE) };
    },
  };
}

/** Stretches each column linearly to the image's side, and makes it a row. */
function stretchAndTranspose(values: Float32Array, columns: number): Float32Array {
  const rows = values.length / columns;
  const result = new Float32Array(columns * IMAGE_SIDE);
  for (let step = 0; step < IMAGE_SIDE; step++) {
    const place = (step * (rows - 1)) / (IMAGE_SIDE - 1);
    const [above, below, share] = [Math.floor(place) * columns, Math.ceil(place) * columns, place % 1];
    for (let column = 0; column < columns; column++) {
      result[column * IMAGE_SIDE + step] = values[above + column]! * (1 - share) + values[below + column]! * share;
    }
  }
  return result;
}

/** Long frames and narrow bands, which part the harmonics of rotors that turn at nearly one speed. */
export const TONES = {
  rateHz: 16_000,
  window: 'hann',
  length: 2048,
  hop: 930,
  bands: 320,
  lowHz: 15,
  highHz: 7400,
} as const;
/** Short frames, which show the slap of a helicopter's blades and the firing of an engine. */
export const BEATS = { ...TONES, length: 256, hop: 123, bands: 12, lowHz: 60 } as const;
export const TONE_PLANES = 3;
export const TONE_FRAMES = 16;
export const BEAT_FRAMES = 128;

/** Anything this far under the strongest band is taken for nothing, as a codec or a resampler may have removed it. */
const RANGE_DB = 70;
const ENVELOPE_REACH_BANDS = 12;

/** The same at any gain. Fine structure is measured from the spectrum's envelope, so a microphone's colour barely shows. */
export function defaultFrontEnd(): FrontEnd {
  const [tones, beats] = [new LogMel(TONES), new LogMel(BEATS)];
  const scaled = new Float32Array(TONES.rateHz);
  return {
    rateHz: TONES.rateHz,
    preprocessing: { tones: TONES, beats: BEATS, rangeDb: RANGE_DB, envelopeReachBands: ENVELOPE_REACH_BANDS },
    features(samples): Features {
      let offset = 0;
      for (let at = 0; at < scaled.length; at++) offset += samples[at]!;
      offset /= scaled.length;
      const gain = 1 / (loudnessOf(samples) || 1);
      for (let at = 0; at < scaled.length; at++) scaled[at] = (samples[at]! - offset) * gain;
      return { tones: tonePlanes(tones.compute(scaled)), beats: beatRows(beats.compute(scaled)) };
    },
  };
}

/** Planes of frames by bands: the level over the envelope; the same averaged over time, which shows faint tones; the envelope. */
function tonePlanes(levels: Float32Array): Float32Array {
  const { bands } = TONES;
  const means = floorAndAverage(levels, bands);
  const overall = means.reduce((total, level) => total + level) / bands;
  const planes = new Float32Array(TONE_PLANES * levels.length);
  for (let band = 0; band < bands; band++) {
    const [from, to] = [Math.max(0, band - ENVELOPE_REACH_BANDS), Math.min(bands, band + ENVELOPE_REACH_BANDS + 1)];
    let envelope = 0;
    for (let near = from; near < to; near++) envelope += means[near]! / (to - from);
    for (let at = band; at < levels.length; at += bands) {
      // The depth of a trough is mostly chance.
      planes[at] = Math.max(-1.5, (levels[at]! - envelope) / 8);
      planes[levels.length + at] = Math.max(-2, Math.min(3, (means[band]! - envelope) / 4));
      planes[2 * levels.length + at] = (envelope - overall) / 20;
    }
  }
  return planes;
}

/** A row for each band: its level over its own mean. */
function beatRows(levels: Float32Array): Float32Array {
  const { bands } = BEATS;
  const means = floorAndAverage(levels, bands);
  const rows = new Float32Array(bands * BEAT_FRAMES);
  for (let band = 0; band < bands; band++) {
    for (let frame = 0; frame < BEAT_FRAMES; frame++) {
      rows[band * BEAT_FRAMES + frame] = Math.max(-3, Math.min(3, (levels[frame * bands + band]! - means[band]!) / 5));
    }
  }
  return rows;
}

/** Raises the levels to the floor, and gives each band's mean. */
function floorAndAverage(levels: Float32Array, bands: number): Float32Array {
  let top = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < levels.length; at++) if (levels[at]! > top) top = levels[at]!;
  const floor = top - RANGE_DB;
  const share = bands / levels.length;
  const means = new Float32Array(bands);
  for (let start = 0; start < levels.length; start += bands) {
    for (let band = 0; band < bands; band++) {
      if (levels[start + band]! < floor) levels[start + band] = floor;
      means[band]! += levels[start + band]! * share;
    }
  }
  return means;
}
