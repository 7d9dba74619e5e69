// Simulated radio recordings.
import { CLEAN_RECEIVER, simulateRadio } from '../../src/lab/simulation/radio/index.js';

export const RATE_HZ = 20e6;

/** As one array, tuned to the emitter, whose silences are cut to 1 ms. With no kind it is noise. */
export function onTheAir(kind, seconds, centreHz = 2437e6, rateHz = RATE_HZ) {
  const emitters = kind ? [{ kind, snrDb: 20, frequencyHz: centreHz, seed: 1, longestGapSeconds: 1e-3 }] : [];
  const receiver = { ...CLEAN_RECEIVER, noiseDbfs: -36 };
  const samples = new Float32Array(2 * Math.round(seconds * rateHz));
  for (const chunk of simulateRadio({ split: 'held-out', seed: 1, rateHz, centreHz, seconds, receiver, emitters })) {
    samples.set(chunk.samples, 2 * chunk.firstSample);
  }
  return samples;
}

export const captureOf = (samples, rest = {}) => ({
  timeSeconds: 0,
  rateHz: RATE_HZ,
  centreHz: 2437e6,
  channel: 0,
  firstSample: 0,
  continues: false,
  samples,
  ...rest,
});

export const inEightBits = (samples) =>
  Int8Array.from(samples, (value) => Math.max(-128, Math.min(127, Math.round(128 * value))));
