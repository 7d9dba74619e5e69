import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PUBLISHED_MEL, TONES } from '../../src/acoustic/features.js';
import { bandCentreHz, LogMel } from '../../src/dsp/log-mel.js';
import { noisyChirp } from './chirp.js';
import librosa from './librosa.json';

const published = new LogMel(PUBLISHED_MEL);

it('agrees with librosa at the published settings', () => {
  const levels = published.compute(noisyChirp());
  expect(levels.length).toBe(librosa.length);
  for (const [at, level] of levels.entries()) expect(Math.abs(level - librosa[at])).toBeLessThan(0.002);
});

it('moves by exactly the gain', () => {
  const plain = published.compute(noisyChirp());
  const moves = (decibels) => {
    const levels = published.compute(noisyChirp().map((sample) => sample * 10 ** (decibels / 20)));
    return levels.every((level, at) => Math.abs(level - plain[at] - decibels) < 0.002);
  };
  fc.assert(fc.property(fc.double({ min: -30, max: 60, noNaN: true }), moves), { seed: 1 });
});

it.each([20, 150, 300])('puts a tone in its own band, %i', (band) => {
  const turn = (2 * Math.PI * bandCentreHz(TONES, band)) / TONES.rateHz;
  const levels = new LogMel(TONES).compute(Float32Array.from({ length: TONES.length }, (_, at) => Math.sin(turn * at)));
  expect(levels.indexOf(Math.max(...levels))).toBe(band);
});

it('gives the floor for silence, and nothing for less than a frame', () => {
  for (const level of published.compute(new Float32Array(1440))) expect(level).toBeCloseTo(-100, 3);
  expect(published.compute(new Float32Array(100))).toHaveLength(0);
});
