// How a burst's frequency moves: chirps, keying, and the lines of analogue video.
import { quantile } from '../core/numbers.js';
import { complexFft, fftLength } from '../dsp/fft.js';
import { energyOf, lagProducts, placeOfLargest, powerSpectrum, removeMean } from './correlation.js';

export interface Rhythm {
  /** Power over what chance gives on average. */
  readonly strength: number;
  readonly rateHz: number;
}

export interface Sweeps {
  /** The mean fourth power over the squared mean power: 1 for a steady envelope, 2 for noise. */
  readonly peakiness: number;
  /** The delay at which it best repeats, as a preamble of chirps does. */
  readonly repeat: Rhythm;
  readonly repeatShare: number;
  /** Against itself a moment earlier, keying gives a tone at the symbol rate. */
  readonly keying: Rhythm;
  /** Against itself somewhat earlier, a chirp gives a tone. This is the best over two delays. */
  readonly chirp: Rhythm;
}

/** PAL's and NTSC's. */
const LINE_RATES_HZ = [15_625, 15_734.27];
const HARMONICS = [1, 2, 3, 4, 5, 6, 7];

/** The burst fills about `bandwidthHz` of `rateHz`. */
export function sweepsOf(samples: Float32Array, rateHz: number, bandwidthHz: number): Sweeps {
  const count = samples.length / 2;
  const oversampling = rateHz / bandwidthHz;
  const energy = energyOf(samples);
  const toneAt = (lag: number, run: number, lowestHz: number): Rhythm => {
    const products = lagProducts(samples, Math.round(lag), run);
    removeMean(products);
    const tones = powerSpectrum(products, 1);
    const binHz = rateHz / run / tones.length;
    const skipped = Math.min(tones.length / 4, Math.max(3, Math.round(lowestHz / binHz)));
    const bin = placeOfLargest(tones, skipped, tones.length - skipped);
    const strength = tones[bin]! / energyOf(products) / Math.max(1, oversampling / run) || 0;
    return { strength, rateHz: Math.min(bin, tones.length - bin) * binHz };
  };
  const run = Math.max(1, Math.floor(oversampling));
  const [fast, slow] = [toneAt(5 * oversampling, run, 0), toneAt(24 * oversampling, run, 0)];
  const { lag, share } = bestRepeat(samples, Math.ceil(12 * oversampling));
  return {
    peakiness: (energyOf(lagProducts(samples, 0, 1)) * count) / energy ** 2 || 0,
    repeat: { strength: (share * share * count) / oversampling, rateHz: rateHz / lag },
    repeatShare: share,
    keying: toneAt(oversampling, 1, 0.15 * bandwidthHz),
    chirp: fast.strength > slow.strength ? fast : { ...slow, rateHz: (slow.rateHz * 5) / 24 },
  };
}

function bestRepeat(samples: Float32Array, shortestLag: number): { lag: number; share: number } {
  const powers = powerSpectrum(samples, 1.3);
  const echoes = new Float32Array(2 * fftLength(powers.length));
  for (let bin = 0; bin < powers.length; bin++) echoes[2 * bin] = powers[bin]!;
  complexFft(echoes, powers.length, 'inverse');
  const whole = echoes[0]!;
  const longestLag = Math.floor((0.3 * samples.length) / 2);
  if (longestLag <= shortestLag) return { lag: shortestLag, share: 0 };
  for (let lag = 1; lag < longestLag; lag++) echoes[lag] = Math.sqrt(energyOf(echoes, 2 * lag, 2 * lag + 2));
  const lag = placeOfLargest(echoes, shortestLag, longestLag);
  return { lag, share: echoes[lag]! / whole || 0 };
}

/**
 * The sync pulses of FM video put a comb at the line rate into its frequency. The strength is that of the middle one of
 * seven teeth, over the highest point between them, so that neither one tone nor a finer comb can pass for it.
 */
export function videoLines(samples: Float32Array, rateHz: number): Rhythm {
  // As in any FM receiver, a limiter comes first: it keeps a loud intruder from outweighing the rest.
  for (let at = 0; at < samples.length; at += 2) {
    const gain = 1 / Math.sqrt(energyOf(samples, at, at + 2) + 1e-30);
    samples[at]! *= gain;
    samples[at + 1]! *= gain;
  }
  const run = Math.max(1, Math.round(rateHz / 500e3));
  const products = lagProducts(samples, Math.max(1, Math.round(rateHz * 70e-9)), run);
  removeMean(products);
  const tones = powerSpectrum(products, 3);
  const binOf = (frequencyHz: number): number => Math.round((frequencyHz * run * tones.length) / rateHz);
  const powerAt = (bin: number): number => tones[bin]! + tones.at(-bin)!;
  const combs = LINE_RATES_HZ.map((lineHz) => {
    const teeth = HARMONICS.map((harmonic) => {
      let between = 0;
      for (let bin = binOf((harmonic + 0.2) * lineHz); bin < binOf((harmonic + 0.8) * lineHz); bin++) {
        between = Math.max(between, powerAt(bin));
      }
      return powerAt(binOf(harmonic * lineHz)) / between || 0;
    });
    return { strength: quantile(teeth, 0.5), rateHz: lineHz };
  });
  return combs[0]!.strength > combs[1]!.strength ? combs[0]! : combs[1]!;
}
