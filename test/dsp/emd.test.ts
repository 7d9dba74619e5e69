import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { eemd, emd, MAX_EMD_SAMPLES } from '../../src/dsp/emd.js';
import { waveletTransform } from '../../src/dsp/wavelet.js';
import oracle from './pyemd.json';

const ENSEMBLE = { modes: 6, sifts: 10, trials: 4, noiseShare: 0.2, seed: 1 };
const made = (length, valueAt) => new Float32Array(length).map((_, at) => valueAt(at));
const largestGap = (a, b) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));
const energy = (values) => values.reduce((total, value) => total + value * value, 0);
const mixture = made(
  1300,
  (t) =>
    Math.sin(1.1 * t) * (1 + 0.4 * Math.sin(0.013 * t)) +
    0.8 * Math.sin(0.2 * t + 4e-5 * t * t + 1) +
    Math.cos(0.045 * t) +
    t / 900,
);

describe('EMD', () => {
  it('agrees with PyEMD, up to both ends', () => {
    const { modes } = emd(mixture, { modes: 3, sifts: 10 });
    for (const [index, expected] of oracle.modes.entries()) {
      expect(
        largestGap(
          expected,
          oracle.places.map((at) => modes[index][at]),
        ),
      ).toBeLessThan(1e-4);
    }
  });

  it('finds a slow tone whole, though its peaks are level in 32 bits', () => {
    const tone = made(200_000, (t) => 3 + Math.sin(t / 4000));
    const { modes, residue } = emd(tone, { modes: 2, sifts: 10 });
    expect(residue.reduce((gap, value) => Math.max(gap, Math.abs(value - 3)), 0)).toBeLessThan(0.01);
    expect(energy(modes[0]) / tone.length).toBeCloseTo(0.5, 1);
  });

  it('adds up to any signal, with ties, silence and odd lengths', () => {
    const signals = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1, maxLength: 2200, size: 'max' });
    const property = fc.property(signals, fc.boolean(), (values, plain) => {
      const { modes, residue } = (plain ? emd : eemd)(Float32Array.from(values), ENSEMBLE);
      const total = residue.map((value, at) => modes.reduce((sum, mode) => sum + mode[at], value));
      expect(largestGap(values, total)).toBeLessThan(1e-4);
      expect(Math.max(...modes.map(energy))).toBeLessThanOrEqual(40 * values.length);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('repeats with a seed, whatever ran before, and differs with another', () => {
    const first = eemd(mixture, ENSEMBLE);
    emd(made(5000, Math.sin), ENSEMBLE);
    expect(eemd(mixture, ENSEMBLE)).toEqual(first);
    expect(largestGap(eemd(mixture, { ...ENSEMBLE, seed: 2 }).modes[0], first.modes[0])).toBeGreaterThan(0.01);
  });

  it('keeps a tone out of the mode of a passing burst, which plain EMD does not', () => {
    const signal = made(4000, (t) => Math.sin(0.05 * t) + (t % 1000 < 100 ? 0.3 * Math.sin(2 * t) : 0));
    const betweenBursts = ({ modes }) => energy(modes[0].filter((_, t) => t % 1000 > 300 && t % 1000 < 800));
    expect(betweenBursts(eemd(signal, ENSEMBLE))).toBeLessThan(0.05 * betweenBursts(emd(signal, ENSEMBLE)));
  });

  it('refuses what it cannot decompose', () => {
    expect(() => emd(Float32Array.of(1, Number.NaN), ENSEMBLE)).toThrow(/finite/);
    expect(() => emd(new Float32Array(MAX_EMD_SAMPLES + 1), ENSEMBLE)).toThrow(/at most/);
    expect(() => eemd(mixture, { ...ENSEMBLE, trials: 0 })).toThrow(/at least one/);
  });
});

describe('the wavelet transform', () => {
  it('keeps energy and undoes itself', () => {
    const random = new Random(1);
    const signal = made(512, () => random.normal());
    const values = signal.slice();
    waveletTransform(values, 'forward');
    expect(energy(values) / energy(signal)).toBeCloseTo(1, 5);
    expect(largestGap(values, signal)).toBeGreaterThan(1);
    waveletTransform(values, 'inverse');
    expect(largestGap(values, signal)).toBeLessThan(1e-5);
  });

  it('finds no detail in a cubic, except where it wraps around', () => {
    const values = made(256, (at) => (at % 2 ? 1 : ((at - 128) / 32) ** 3));
    waveletTransform(values, 'forward');
    expect(energy(values.subarray(128, 248))).toBeLessThan(1e-8);
    expect(energy(values.subarray(248))).toBeGreaterThan(1);
  });
});
