// Each block of I/Q is put in a wavelet basis, and a random share of the Fourier transform of its coefficients is kept.
// Such measurements have no time axis, so a block must be recovered before an STFT means anything.
import { Random } from '../../core/random.js';
import { complexFft } from '../../dsp/fft.js';
import { waveletTransform } from '../../dsp/wavelet.js';

export interface SensingOptions {
  /** A power of two, from 16. */
  readonly blockSamples: number;
  /** Measurements kept for each sample. */
  readonly share: number;
  /** Of the recovery. More come closer to the sparsest signal that fits the measurements. */
  readonly iterations: number;
  readonly seed: number;
}

/** The shrinkage falls steadily from the largest coefficient to this share of it. */
const LAST_THRESHOLD_SHARE = 1e-3;

function measuredBins({ blockSamples, share, seed }: SensingOptions): number[] {
  const bins = new Random(seed).shuffled(Array.from({ length: blockSamples }, (_, bin) => bin));
  return bins.slice(0, Math.max(1, Math.round(share * blockSamples)));
}

/** Complex measurements, block after block. The last block is filled up with zeros. */
export function compress(samples: Float32Array, options: SensingOptions): Float32Array {
  const bins = measuredBins(options);
  const block = new Float32Array(2 * options.blockSamples);
  const measurements = new Float32Array(2 * bins.length * Math.ceil(samples.length / block.length));
  for (let start = 0, to = 0; start < samples.length; start += block.length) {
    block.fill(0).set(samples.subarray(start, start + block.length));
    waveletTransform(block, 'forward');
    complexFft(block, options.blockSamples, 'forward');
    for (const bin of bins) {
      measurements[to++] = block[2 * bin]!;
      measurements[to++] = block[2 * bin + 1]!;
    }
  }
  return measurements;
}

/** Whole blocks of samples, from what `compress` gave with the same options. */
export function recover(measurements: Float32Array, options: SensingOptions): Float32Array {
  const bins = measuredBins(options);
  const [perBlock, blockNumbers] = [2 * bins.length, 2 * options.blockSamples];
  const samples = new Float32Array((measurements.length / perBlock) * blockNumbers);
  for (let block = 0; block * perBlock < measurements.length; block++) {
    const coefficients = samples.subarray(block * blockNumbers, (block + 1) * blockNumbers);
    findSparsest(measurements.subarray(block * perBlock), bins, options.iterations, coefficients);
    waveletTransform(coefficients, 'inverse');
  }
  return samples;
}

/** FISTA (Beck and Teboulle, 2009), with a falling threshold. `estimate` starts at zero. */
function findSparsest(
  measured: Float32Array,
  bins: readonly number[],
  iterations: number,
  estimate: Float32Array,
): void {
  const count = estimate.length / 2;
  const guess = new Float32Array(estimate.length);
  let threshold = 0;
  for (let iteration = 0; iteration < iterations; iteration++) {
    complexFft(guess, count, 'forward');
    for (let place = 0; place < bins.length; place++) {
      guess[2 * bins[place]!] = measured[2 * place]!;
      guess[2 * bins[place]! + 1] = measured[2 * place + 1]!;
    }
    complexFft(guess, count, 'inverse');
    if (iteration === 0) for (const value of guess) threshold = Math.max(threshold, Math.abs(value));
    if (threshold === 0) return;
    threshold *= LAST_THRESHOLD_SHARE ** (1 / iterations);
    shrink(guess, estimate, threshold, iteration / (iteration + 3));
  }
}

/** Moves `estimate` to the shrunk guess, and the guess past it. The guess comes in scaled up by the two transforms. */
function shrink(guess: Float32Array, estimate: Float32Array, threshold: number, momentum: number): void {
  const unscale = 2 / guess.length;
  for (let at = 0; at < guess.length; at += 2) {
    const excess = 1 - threshold / (Math.sqrt(guess[at]! * guess[at]! + guess[at + 1]! * guess[at + 1]!) + 1e-30);
    const gain = 0.5 * unscale * (excess + Math.abs(excess));
    const real = gain * guess[at]!;
    const imaginary = gain * guess[at + 1]!;
    guess[at] = real + momentum * (real - estimate[at]!);
    guess[at + 1] = imaginary + momentum * (imaginary - estimate[at + 1]!);
    estimate[at] = real;
    estimate[at + 1] = imaginary;
  }
}
