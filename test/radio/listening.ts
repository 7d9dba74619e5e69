import { Random } from '../../src/core/random.js';
import { complexFft } from '../../src/dsp/fft.js';
import { Fusion } from '../../src/fusion/fusion.js';
import { loadFusionModel } from '../../src/fusion/model.js';
import { CLEAN_RECEIVER, simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { RadioDetector } from '../../src/radio/detector.js';
import { loadRadioModel } from '../../src/radio/model.js';

export const model = await loadRadioModel();
const fusionModel = await loadFusionModel();

/** Everything that the detector and the incident engine make of these chunks. */
export async function listen(chunks) {
  const detector = new RadioDetector(model);
  const fusion = new Fusion({}, async () => fusionModel);
  const heard = { bursts: [], emitters: [], health: [], evidence: [], incidents: [] };
  const take = async (output) => {
    for (const name of ['bursts', 'emitters', 'health', 'evidence']) heard[name].push(...output[name]);
    const findings = await fusion.advance({ ...output, timeSeconds: detector.timeSeconds });
    heard.incidents.push(...findings.filter(({ type }) => type === 'incident'));
  };
  for await (const chunk of chunks) await take(await detector.push(chunk));
  await take(await detector.finish());
  heard.incidents.push(...fusion.finish());
  return { ...heard, detector };
}

export const chunkOf = (samples, rateHz, rest = {}) => ({
  timeSeconds: 0,
  rateHz,
  centreHz: undefined,
  channel: 0,
  firstSample: 0,
  continues: false,
  samples,
  ...rest,
});

/** A held-out scene on a faultless receiver. Emitters are [kind, SNR in dB, MHz, seed, longest gap]. */
export const sceneOf = (rateHz, centreHz, seconds, emitters, receiver = {}) => ({
  split: 'held-out',
  seed: 1,
  rateHz,
  centreHz,
  seconds,
  receiver: { ...CLEAN_RECEIVER, ...receiver },
  emitters: emitters.map(([kind, snrDb, megahertz, seed = 1, longestGapSeconds]) => {
    return { kind, snrDb, frequencyHz: megahertz * 1e6, seed, longestGapSeconds };
  }),
});

export async function samplesOf(chunks) {
  const parts = [];
  for await (const { samples } of chunks) parts.push(samples.slice());
  return new Float32Array(Buffer.concat(parts.map(({ buffer }) => Buffer.from(buffer))).buffer);
}

export const recordingOf = (scene) => samplesOf(simulateRadio(scene));

/** Keeps `share` of the rate, about a point that is `place` of the old rate from the tuning. */
export function resampled(samples, share, place = 0) {
  const length = 409_600;
  const kept = Math.round(share * length);
  const spectrum = new Float32Array(2 * length);
  spectrum.set(samples);
  complexFft(spectrum, length, 'forward');
  const out = new Float32Array(2 * kept);
  for (let bin = -kept / 2; bin < kept / 2; bin++) {
    const from = 2 * ((bin + Math.round(place * length) + length) % length);
    out.set([spectrum[from] / length, spectrum[from + 1] / length], 2 * ((bin + kept) % kept));
  }
  complexFft(out, kept, 'inverse');
  return out.subarray(0, 2 * Math.floor((share * samples.length) / 2));
}

export const mirrored = (samples) => samples.map((value, at) => (at % 2 ? -value : value));

export function inEightBits(samples, peakShare = 1) {
  const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return samples.map((value) => Math.max(-128, Math.min(127, Math.round((127 * peakShare * value) / peak))) / 128);
}

export function withNoise(samples, power, seed) {
  const random = new Random(seed);
  return samples.map((value) => value + random.normal(0, Math.sqrt(power / 2)));
}
