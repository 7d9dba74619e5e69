// The close look at a burst's own samples, which only some bursts can be given.

import { type Band, bandOf, MIXER_CAPACITY, Mixer, spectrumOf } from '../dsp/mixer.js';
import { quietenOutliers } from './correlation.js';
import { type Rhythm, type Sweeps, sweepsOf, videoLines } from './sweeps.js';
import { SYMBOL_SECONDS, type Symbols, symbolsOf, TICK_HZ } from './symbols.js';

export interface Modulation {
  readonly symbols?: Symbols | undefined;
  readonly sweeps?: Sweeps | undefined;
  readonly lines?: Rhythm | undefined;
}

/** Low and high, from the tuning. */
export type Edges = readonly [number, number];

/** Bursts under this width may hop, and are examined for chirps and keying. */
export const WIDEST_HOPPER_HZ = 3e6;
const NARROWEST_OFDM_HZ = 0.75e6;
/** Of a wider burst, the middle is enough. */
const WIDEST_EXAMINED_HZ = 12.5e6;
/** A little more than a DroneID burst. */
const SYMBOLS_SECONDS = 0.76e-3;
/** Samples at the burst's own bandwidth: enough for a few of the slowest chirps that control links use. */
const SWEEP_SAMPLES = 1500;
export const LINES_SECONDS = 3.2e-3;
const MOST_SAMPLES = 3 * 2 ** 16;
/** Strengths under this say nothing about the symbol period. */
const CLEAR_STRENGTH = 25;
let mixer: Mixer | undefined;

/** How many of a burst's samples `examine` reads. */
export function examinedCount(
  sampleCount: number,
  rateHz: number,
  bandwidthHz: number,
  symbolsSeconds = SYMBOLS_SECONDS,
): number {
  const seconds = Math.max(symbolsSeconds, SWEEP_SAMPLES / bandwidthHz);
  return Math.min(sampleCount, MOST_SAMPLES, Math.round(seconds * rateHz));
}

/** `hiddenShare` of the burst lies under stronger ones. */
export function examine(
  burst: Float32Array,
  rateHz: number,
  [lowHz, highHz]: Edges,
  hiddenShare: number,
  symbolsSeconds = SYMBOLS_SECONDS,
): Modulation {
  const [middleHz, bandwidthHz] = [(lowHz + highHz) / 2, highHz - lowHz];
  const count = examinedCount(burst.length / 2, rateHz, bandwidthHz, symbolsSeconds);
  const spectrum = spectrumOf(burst.subarray(0, 2 * count));
  const isNarrow = bandwidthHz < WIDEST_HOPPER_HZ;
  const keptHz = Math.min(WIDEST_EXAMINED_HZ, bandwidthHz * (isNarrow ? 1.15 : 1));
  const band = bandOf(spectrum, rateHz, [middleHz - keptHz / 2, middleHz + keptHz / 2], (bins, _, binHz) => {
    // A spur or a Bluetooth hop inside a wide burst would correlate at every delay.
    if (!isNarrow) quietenOutliers(bins, Math.max(16, Math.round(100e3 / binHz)), 3);
  });
  const seconds = count / rateHz;
  return {
    symbols:
      bandwidthHz > NARROWEST_OFDM_HZ
        ? symbolsIn(band, Math.min(seconds, symbolsSeconds), keptHz, hiddenShare)
        : undefined,
    sweeps: isNarrow ? sweepsOf(firstOf(band, seconds), band.rateHz, keptHz) : undefined,
  };
}

export function examineLines(samples: Float32Array, rateHz: number, [lowHz, highHz]: Edges): Rhythm {
  const part = samples.subarray(0, 2 * MOST_SAMPLES);
  const marginHz = 1e6;
  const band = bandOf(spectrumOf(part), rateHz, [lowHz - marginHz, highHz + marginHz], (bins, _, binHz) => {
    // A spur would capture the limiter.
    quietenOutliers(bins, Math.round(30e3 / binHz), 12);
  });
  return videoLines(firstOf(band, part.length / 2 / rateHz), band.rateHz);
}

function firstOf({ samples, rateHz }: Band, seconds: number): Float32Array {
  return samples.subarray(0, 2 * Math.floor(seconds * rateHz));
}

function symbolsIn(band: Band, seconds: number, bandwidthHz: number, hiddenShare: number): Symbols {
  const perTick = 2 ** Math.max(0, Math.ceil(Math.log2((1.15 * bandwidthHz) / TICK_HZ)));
  const rateHz = perTick * TICK_HZ;
  mixer ??= new Mixer();
  mixer.clear(Math.min(MIXER_CAPACITY, Math.floor(seconds * rateHz)));
  mixer.add(band.samples, { position: 0, step: band.rateHz / rateHz, gain: 1, phase: 0, turn: 0 });
  return symbolsOf(mixer.samples, perTick, bandwidthHz, hiddenShare);
}

/** The period of whichever structure is clearest, if any is clear. */
export function symbolSecondsOf({ symbols, sweeps, lines }: Modulation): number | undefined {
  const candidates: Rhythm[] = [{ strength: CLEAR_STRENGTH, rateHz: 0 }];
  if (lines) candidates.push({ ...lines, strength: 100 * lines.strength });
  if (sweeps) candidates.push(sweeps.chirp.strength > CLEAR_STRENGTH ? sweeps.repeat : sweeps.keying);
  for (const name of Object.keys(SYMBOL_SECONDS) as (keyof typeof SYMBOL_SECONDS)[]) {
    const isPlausible = symbols && (name === 'prefix' || !sweeps);
    if (isPlausible) candidates.push({ strength: symbols[name].strength, rateHz: 1 / SYMBOL_SECONDS[name] });
  }
  const { rateHz } = candidates.reduce((best, each) => (each.strength > best.strength ? each : best));
  return rateHz > 0 ? 1 / rateHz : undefined;
}
