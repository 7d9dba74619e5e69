// Adds complex signals together at any rate, delay and frequency. Samples are I, Q, I, Q and so on.
import { complexFft, fftLength } from './fft.js';
import { Workspace } from './workspace.js';

/** Output sample n is `gain e^(i (phase + n turn))` times the source at `position + n step`. Angles are in radians. */
export interface Placement {
  readonly position: number;
  readonly step: number;
  readonly gain: number;
  readonly phase: number;
  readonly turn: number;
}

export interface Converter {
  readonly gain: number;
  /** Q's gain over I's. */
  readonly imbalance: number;
  readonly skewRadians: number;
  readonly offset: readonly [number, number];
  readonly bits: number;
}

/** A signal that fills half of its rate at most, as `Mixer.add` needs. */
export interface Band {
  readonly samples: Float32Array;
  readonly rateHz: number;
  /** The frequency that was moved to 0 Hz. */
  readonly centreHz: number;
}

export const MIXER_CAPACITY = 2 ** 16;
const TAPS = 8;
const PHASES = 512;

export class Mixer {
  private readonly workspace = new Workspace();
  private readonly out = this.workspace.allocate(MIXER_CAPACITY * 8);
  private readonly taps = this.workspace.allocate(PHASES * TAPS * 8);
  private count = 0;

  constructor() {
    const table = this.workspace.view(this.taps, PHASES * TAPS * 2);
    for (let at = 0; at < table.length; at++) {
      const distance = ((at >> 1) % TAPS) - (TAPS / 2 - 1) - (Math.floor(at / (2 * TAPS)) + 0.5) / PHASES;
      const window = Math.cos((Math.PI * distance) / (TAPS + 1.2)) ** 3;
      table[at] = (window * Math.sin(Math.PI * distance)) / (Math.PI * distance);
    }
  }

  /** The sum so far. The view lasts until the next call. */
  get samples(): Float32Array {
    return this.workspace.view(this.out, 2 * this.count);
  }

  /** Starts a sum of `count` samples, up to `MIXER_CAPACITY`. */
  clear(count: number): void {
    this.count = count;
    this.samples.fill(0);
  }

  /** The source is silent beyond its ends, and must fill half of its rate at most. */
  add(source: Float32Array, { position, step, gain, phase, turn }: Placement): void {
    const first = Math.max(0, Math.ceil(-position / step));
    const count = Math.min(this.count, Math.ceil((source.length / 2 - position) / step)) - first;
    if (count <= 0) return;
    const start = Math.max(0, position + first * step);
    const from = Math.floor(start) - (TAPS / 2 - 1);
    const numbers = 2 * (Math.ceil((count + 1) * step) + TAPS + 1);
    // Room is asked for in powers of two, because a workspace frees nothing.
    const pointer = this.workspace.scratch(4 * 2 ** Math.ceil(Math.log2(numbers)));
    const copy = this.workspace.view(pointer, numbers);
    const part = source.subarray(Math.max(0, 2 * from), 2 * from + numbers);
    const lead = Math.max(0, -2 * from);
    copy.fill(0, 0, lead).fill(0, lead + part.length);
    copy.set(part, lead);
    const { addResampled } = this.workspace.kernels;
    addResampled(this.out + first * 8, count, pointer, this.taps, start % 1, step, gain, phase + first * turn, turn);
  }

  /** Adds a source of the sum's own rate and length. */
  addAligned(source: Float32Array, gain: number, phase: number): void {
    const pointer = this.workspace.scratch(MIXER_CAPACITY * 8);
    this.workspace.floats.set(source, pointer / 4);
    this.workspace.kernels.addTurned(this.out, this.count, pointer, gain, phase);
  }

  /** Passes the sum through an imperfect analogue-to-digital converter. */
  digitise({ gain, imbalance, skewRadians, offset, bits }: Converter): void {
    const [straight, leak] = [gain * imbalance * Math.cos(skewRadians), gain * imbalance * Math.sin(skewRadians)];
    this.workspace.kernels.digitise(this.out, this.count, gain, straight, leak, ...offset, 2 ** (bits - 1));
  }
}

/** The spectrum of the samples, after `leadCount` zeros and before at least as many. */
export function spectrumOf(samples: Float32Array, leadCount = 0): Float32Array {
  const spectrum = new Float32Array(2 * fftLength(samples.length / 2 + 2 * leadCount));
  spectrum.set(samples, 2 * leadCount);
  complexFft(spectrum, spectrum.length / 2, 'forward');
  return spectrum;
}

/**
 * The signal between two frequencies of a spectrum, centred on 0 Hz. `shape` may change the chosen bins first: it gets
 * them from the lowest up, with the frequency of the first and their spacing.
 */
export function bandOf(
  spectrum: Float32Array,
  rateHz: number,
  [lowHz, highHz]: readonly [number, number],
  shape?: (bins: Float32Array, firstHz: number, binHz: number) => void,
): Band {
  const length = spectrum.length / 2;
  const binHz = rateHz / length;
  const first = Math.max(-length / 2, Math.floor(lowHz / binHz));
  const end = Math.max(first + 1, Math.min(length / 2, Math.ceil(highHz / binHz)));
  const bins = new Float32Array(2 * (end - first));
  if (first < 0) bins.set(spectrum.subarray(2 * (length + first), 2 * (length + Math.min(0, end))));
  if (end > 0) bins.set(spectrum.subarray(2 * Math.max(0, first), 2 * end), 2 * Math.max(0, -first));
  shape?.(bins, first * binHz, binHz);
  for (let at = 0; at < bins.length; at++) bins[at]! /= length;
  const below = (end - first) >> 1;
  const samples = new Float32Array(2 * fftLength(2 * (end - first)));
  samples.set(bins.subarray(2 * below));
  samples.set(bins.subarray(0, 2 * below), samples.length - 2 * below);
  complexFft(samples, samples.length / 2, 'inverse');
  return { samples, rateHz: (binHz * samples.length) / 2, centreHz: (first + below) * binHz };
}
