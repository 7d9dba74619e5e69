// Sums of products of a complex signal with its own past. They show how it was built, and nothing of what it says.
import { complexFft, fftLength } from '../dsp/fft.js';

/** x[n + lag] times the conjugate of x[n], summed in runs of `run` samples. */
export function lagProducts(samples: Float32Array, lag: number, run: number): Float32Array {
  const products = new Float32Array(2 * Math.max(0, Math.floor((samples.length / 2 - lag) / run)));
  for (let out = 0, at = 0; out < products.length; out += 2) {
    let real = 0;
    let imaginary = 0;
    for (const end = at + 2 * run; at < end; at += 2) {
      const i = samples[at + 2 * lag]!;
      const q = samples[at + 2 * lag + 1]!;
      real += i * samples[at]! + q * samples[at + 1]!;
      imaginary += q * samples[at]! - i * samples[at + 1]!;
    }
    products[out] = real;
    products[out + 1] = imaginary;
  }
  return products;
}

export function energyOf(values: Float32Array, from = 0, to = values.length): number {
  let energy = 0;
  for (let at = from; at < to; at++) energy += values[at]! * values[at]!;
  return energy;
}

/** Takes the mean out of complex values, and returns what their sum was. */
export function removeMean(values: Float32Array): [number, number] {
  let real = 0;
  let imaginary = 0;
  for (let at = 0; at < values.length; at += 2) {
    real += values[at]!;
    imaginary += values[at + 1]!;
  }
  const count = values.length / 2;
  for (let at = 0; at < values.length; at += 2) {
    values[at]! -= real / count;
    values[at + 1]! -= imaginary / count;
  }
  return [real, imaginary];
}

/** The power in each bin, from 0 Hz up, of complex values that are padded to `padding` times their length or more. */
export function powerSpectrum(values: Float32Array, padding: number): Float32Array {
  const length = fftLength((padding * values.length) / 2);
  const spectrum = new Float32Array(2 * length);
  spectrum.set(values);
  complexFft(spectrum, length, 'forward');
  for (let bin = 0; bin < length; bin++) spectrum[bin] = energyOf(spectrum, 2 * bin, 2 * bin + 2);
  return spectrum.subarray(0, length);
}

export function placeOfLargest(values: Float32Array, from = 0, to = values.length): number {
  let best = from;
  for (let at = from + 1; at < to; at++) if (values[at]! > values[best]!) best = at;
  return best;
}

/**
 * Turns each run of `run` complex values down to `ratio` times the median run's power, if it is over that. The loudest
 * `spoiltShare` of the runs have no say in the median.
 */
export function quietenOutliers(values: Float32Array, run: number, ratio: number, spoiltShare = 0): void {
  const powers = new Float32Array(Math.ceil(values.length / 2 / run));
  for (let index = 0; index < powers.length; index++) {
    powers[index] = energyOf(values, 2 * run * index, Math.min(values.length, 2 * run * (index + 1)));
  }
  const median = powers.toSorted()[((1 - spoiltShare) * powers.length) >> 1]!;
  for (let index = 0; index < powers.length; index++) {
    if (powers[index]! <= ratio * median) continue;
    // The louder the intruder, the less of the signal is left under it, so the further it is turned down.
    const gain = Math.min(1, (ratio * median) / powers[index]!) ** 0.75;
    for (let at = 2 * run * index; at < Math.min(values.length, 2 * run * (index + 1)); at++) values[at]! *= gain;
  }
}
