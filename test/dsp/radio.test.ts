import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { Cells } from '../../src/dsp/cells.js';
import { complexFft } from '../../src/dsp/fft.js';
import { bandOf, Mixer, spectrumOf } from '../../src/dsp/mixer.js';

const TURN = 2 * Math.PI;
const toneOf = (count, turns, phase = 0) =>
  Float32Array.from({ length: 2 * count }, (_, at) => (at % 2 ? Math.sin : Math.cos)(phase + TURN * turns * (at >> 1)));
const largestError = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
const noiseOf = (count, random) => Float32Array.from({ length: 2 * count }, () => random.normal(0, Math.SQRT1_2));

describe('complex signals', () => {
  it('puts a negative frequency in the second half of the spectrum', () => {
    const values = toneOf(96, -5 / 96);
    complexFft(values, 96, 'forward');
    expect(largestError(values, new Float32Array(192).fill(96, 2 * 91, 2 * 91 + 1))).toBeLessThan(1e-3);
  });

  it('resamples and shifts a tone to within -44 dB', () => {
    const mixer = new Mixer();
    const share = (min, max) => fc.double({ min, max, noNaN: true });
    const property = fc.property(
      share(-0.25, 0.25),
      share(-7, 1),
      share(10, 20),
      share(-3, 3),
      (turns, logStep, position, turn) => {
        const step = Math.exp(logStep);
        mixer.clear(1501);
        mixer.add(toneOf(5000, turns), { position, step, gain: 1, phase: 1, turn });
        const expected = toneOf(1501, turns * step + turn / TURN, 1 + TURN * turns * position);
        expect(largestError(mixer.samples, expected)).toBeLessThan(10 ** (-44 / 20));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('keeps the tone inside a band, and drops the one outside', () => {
    const outside = toneOf(1024, 100 / 1024);
    const both = toneOf(1024, -200 / 1024).map((value, at) => value + outside[at]);
    const { samples, rateHz, centreHz } = bandOf(spectrumOf(both), 1024, [-240, -180]);
    expect(centreHz).toBe(-210);
    expect(largestError(samples, toneOf(samples.length / 2, 10 / rateHz))).toBeLessThan(1e-4);
  });
});

describe('spectrogram cells', () => {
  function filled() {
    const cells = new Cells(64, 200);
    cells.append(noiseOf(128 * 200, new Random(1)));
    return cells;
  }
  const plainSum = (cells, rows, bins, measureOf) => {
    let total = 0;
    for (let row = rows[0]; row < rows[1]; row++) {
      for (let bin = bins[0]; bin < bins[1]; bin++) total += measureOf(cells.levels[64 * row + bin]);
    }
    return total;
  };

  it('gives white noise of unit power a mean of 1', () => {
    expect(plainSum(filled(), [0, 200], [0, 64], Number) / 12_800).toBeCloseTo(1, 1);
  });

  it('sums rows, columns and tiles as plain loops do, with a patch taken out', () => {
    const span = (limit) =>
      fc.tuple(fc.nat(limit - 1), fc.nat(limit - 1)).map(([a, b]) => [Math.min(a, b), Math.max(a, b) + 1]);
    const property = fc.property(span(200), span(64), span(200), span(64), (takenRows, takenBins, rows, bins) => {
      const cells = filled();
      cells.takeOut(takenRows, takenBins);
      expect(plainSum(cells, [0, 200], [0, 64], (level) => Number(level < 0))).toBe(
        (takenRows[1] - takenRows[0]) * (takenBins[1] - takenBins[0]),
      );
      for (const [along, last] of [
        ['rows', [[rows[1] - 1, rows[1]], bins]],
        ['bins', [rows, [bins[1] - 1, bins[1]]]],
      ]) {
        cells.profile(along, rows, bins);
        const [first, end] = along === 'rows' ? rows : bins;
        expect(cells.sums[end - first - 1]).toBeCloseTo(
          plainSum(cells, ...last, (level) => Math.max(0, level)),
          2,
        );
        expect(cells.counts[end - first - 1]).toBe(plainSum(cells, ...last, (level) => Number(level >= 0)));
      }
      const { sums, across } = cells.pool(cells.tiles(), 32, 8);
      expect(sums[3 * across + 1]).toBeCloseTo(plainSum(cells, [24, 32], [32, 64], Math.abs), 2);
      cells.release();
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
