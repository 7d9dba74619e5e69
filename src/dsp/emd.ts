// Empirical mode decomposition, plain and over an ensemble of noisy copies (Wu and Huang, 2009). Every mode gets a fixed
// number of sifts, so the time is bounded and the trials' modes line up.
import { Random } from '../core/random.js';
import { Workspace } from './workspace.js';

export interface EmdOptions {
  readonly modes: number;
  readonly sifts: number;
}

export interface EemdOptions extends EmdOptions {
  readonly trials: number;
  /** The added noise's deviation, as a share of the signal's. */
  readonly noiseShare: number;
  readonly seed: number;
}

/** The modes and the residue add up to the signal. */
export interface Decomposition {
  /** Fastest first. Once fewer than five extrema are left, the remaining modes are zero. */
  readonly modes: readonly Float32Array[];
  readonly residue: Float32Array;
}

/** Places must be exact in 32-bit floating point, and the memory modest. */
export const MAX_EMD_SAMPLES = 2 ** 22;
const WORK_ROWS = 8;
const ROW_MARGIN_BYTES = 64;
/** Trials read one run of noise at offsets this far apart, which is as good as fresh noise and far cheaper. */
const NOISE_OFFSET = 4096;

export function emd(signal: Float32Array, options: EmdOptions): Decomposition {
  return eemd(signal, { ...options, trials: 1, noiseShare: 0, seed: 0 });
}

export function eemd(signal: Float32Array, { modes, sifts, trials, noiseShare, seed }: EemdOptions): Decomposition {
  const { length } = signal;
  if (length > MAX_EMD_SAMPLES) throw new RangeError(`EMD takes at most ${MAX_EMD_SAMPLES} samples at a time`);
  if (![modes, sifts, trials].every((count) => Number.isInteger(count) && count > 0)) {
    throw new RangeError('EMD needs at least one mode, sift and trial');
  }
  const deviation = deviationOf(signal);
  if (!Number.isFinite(deviation)) throw new RangeError('EMD needs at least one sample, and all must be finite');
  const workspace = Workspace.borrow();
  const { addWeighted, siftMode } = workspace.kernels;
  const allocate = (): number => workspace.allocate((length + 8) * 4);
  const [original, residue, sums] = [allocate(), allocate(), Array.from({ length: modes }, allocate)];
  let [rest, trend] = [allocate(), allocate()];
  const rowBytes = Math.ceil(length / 16 + 3) * 64 + ROW_MARGIN_BYTES;
  const work = workspace.allocate(WORK_ROWS * rowBytes + ROW_MARGIN_BYTES) + ROW_MARGIN_BYTES;
  const offset = Math.min(length, NOISE_OFFSET);
  const noiseLength = length + (trials - 1) * offset;
  const noise = workspace.allocate(noiseLength * 4);
  if (noiseShare > 0) fillWithNoise(workspace.view(noise, noiseLength), seed);
  for (const copy of [original, residue]) workspace.view(copy, length).set(signal);

  for (let trial = 0; trial < trials; trial++) {
    addWeighted(original, noise + trial * offset * 4, noiseShare * deviation, rest, length);
    for (const sum of sums) {
      if (siftMode(rest, trend, length, sifts, work, rowBytes) === 0) break;
      addWeighted(rest, trend, -1, rest, length);
      addWeighted(sum, rest, 1 / trials, sum, length);
      [rest, trend] = [trend, rest];
    }
  }
  for (const sum of sums) addWeighted(residue, sum, -1, residue, length);
  const copyOut = (pointer: number): Float32Array => workspace.view(pointer, length).slice();
  const decomposition = { modes: sums.map(copyOut), residue: copyOut(residue) };
  workspace.giveBack();
  return decomposition;
}

function deviationOf(signal: Float32Array): number {
  let [total, squares] = [0, 0];
  for (let at = 0; at < signal.length; at++) {
    total += signal[at]!;
    squares += signal[at]! * signal[at]!;
  }
  return Math.sqrt(Math.max(0, squares / signal.length - (total / signal.length) ** 2));
}

function fillWithNoise(noise: Float32Array, seed: number): void {
  const random = new Random(seed);
  for (let at = 0; at < noise.length; at++) noise[at] = random.normal();
}
