import { expect, test } from 'vitest';
import { mean } from '../../../src/core/numbers.js';
import { Random } from '../../../src/core/random.js';
import { coherentChannels, receiveOnArray, sectorChannels } from '../../../src/lab/simulation/arrays/radio.js';
import { radioDetector, runRadio } from '../../../src/pipeline/radio.js';
import { loadRadioModel } from '../../../src/radio/model.js';
import { elementsOf, errorOf, meterOf, square, stepOf } from './fixtures.js';

const [rateHz, centreHz, wavelengthMetres] = [20e6, 2440e6, 0.12287];
const PLACES = square(0.35 * wavelengthMetres);
const antennasOf = (places, faults = []) =>
  places.map((placeMetres, at) => ({ placeMetres, phaseDegrees: 0, delayNanoseconds: 0, ...faults[at] }));
const arrayMeter = (places, faults = []) =>
  meterOf('rf', { array: { elements: elementsOf(places).map((each, at) => ({ ...each, ...faults[at] })) } });
const emitterOf = (kind, azimuthDegrees, rest = {}) => {
  const paths = [{ azimuthDegrees, elevationDegrees: 20, gainDb: 0, delayNanoseconds: 0 }];
  return { kind, snrDb: 10, frequencyHz: centreHz, seed: 1, paths, ...rest };
};

/** Analogue video never pauses, so any stretch of it is a burst. */
function bearingsOfVideo(meter, channels, emitters, bursts = [{}], seed = 1) {
  meter.bearingsOf(stepOf(0, { evidence: [], cues: [{}] }));
  for (const chunk of receiveOnArray({ seed, rateHz, centreHz, seconds: 1e-3, channels, emitters }))
    meter.receive(chunk);
  const whole = { firstSample: 0, sampleCount: 60_000, lowOffsetHz: -5e6, highOffsetHz: 5e6, endSeconds: 3e-3 };
  const named = bursts.map((burst) => ({ kind: 'fpv-video', channel: 0, centreHz, snrDb: 10, ...whole, ...burst }));
  return meter.bearingsOf(stepOf(0.01, { bursts: named }));
}

test("the real detector's bursts give the drone's bearing, through louder Wi-Fi and unequal cables", async () => {
  const faults = [0, 1, 2, 3].map((at) => ({ phaseDegrees: 100 * at - 90, delayNanoseconds: 15 * at }));
  const meter = arrayMeter(PLACES, faults);
  const emitters = [emitterOf('ofdm-video', 200), emitterOf('wifi', 110, { snrDb: 22, frequencyHz: 2437e6 })];
  const channels = coherentChannels(antennasOf(PLACES, faults));
  async function* chunks() {
    for (const chunk of receiveOnArray({ seed: 1, rateHz, centreHz, seconds: 0.5, channels, emitters })) {
      meter.receive(chunk);
      yield chunk;
    }
  }
  const model = await loadRadioModel();
  const bearings = [];
  for await (const step of runRadio(chunks(), await radioDetector(model, {}))) bearings.push(...meter.bearingsOf(step));
  await model.release();
  expect(bearings.length).toBeGreaterThan(0);
  for (const bearing of bearings) expect(errorOf(bearing, 200)).toBeLessThan(1);
});

test("an array's stated deviation matches its error, with calibration 2° out", () => {
  const random = new Random(1);
  const misses = Array.from({ length: 40 }, (_, seed) => {
    const [azimuth, faults] = [random.uniform(0, 360), PLACES.map(() => ({ phaseDegrees: random.normal(0, 2) }))];
    const channels = coherentChannels(antennasOf(PLACES, faults));
    const [bearing] = bearingsOfVideo(arrayMeter(PLACES), channels, [emitterOf('fpv-video', azimuth)], [{}], seed);
    expect(errorOf(bearing, azimuth)).toBeLessThan(4);
    return errorOf(bearing, azimuth) / bearing.deviationDegrees;
  });
  expect(mean(misses.map((miss) => Number(miss <= 2)))).toBeGreaterThanOrEqual(0.9);
  expect(mean(misses.map((miss) => Number(miss <= 1)))).toBeLessThan(0.9);
});

test("the sectors' stated deviation covers their error, with gains 1 dB out", () => {
  const random = new Random(2);
  const antennas = [0, 90, 180, 270].map((azimuthDegrees, at) => ({ azimuthDegrees, gainDb: at / 2 }));
  const sectors = { antennas, beamwidthDegrees: 90, frontToBackDb: 20 };
  const misses = Array.from({ length: 30 }, (_, seed) => {
    const azimuth = random.uniform(0, 360);
    const built = antennas.map((antenna) => ({ ...antenna, gainDb: random.normal(antenna.gainDb) }));
    const emitters = [emitterOf('fpv-video', azimuth, { snrDb: 25 })];
    const burst = { channel: Math.round(azimuth / 90) % 4, snrDb: 24 };
    const channels = sectorChannels({ ...sectors, antennas: built });
    const [bearing] = bearingsOfVideo(meterOf('rf', { sectors }), channels, emitters, [burst], seed);
    expect(bearing.deviationDegrees).toBeLessThan(8);
    return errorOf(bearing, azimuth) / bearing.deviationDegrees;
  });
  expect(mean(misses.map((miss) => Number(miss <= 2)))).toBeGreaterThanOrEqual(0.9);
});

test.each([0.5, 0.7, 1, 2.3])('antennas %f wavelengths apart give the true bearing or none', (wavelengths) => {
  const places = square(wavelengths * wavelengthMetres);
  for (const azimuth of [0, 20, 45, 100]) {
    const channels = coherentChannels(antennasOf(places));
    const bearings = bearingsOfVideo(arrayMeter(places), channels, [emitterOf('fpv-video', azimuth)]);
    expect(bearings.filter((bearing) => errorOf(bearing, azimuth) > 2)).toEqual([]);
    if (wavelengths >= 1) expect(bearings).toEqual([]);
  }
});

test('two aircraft on different bands give two bearings, and a controller yields to an aircraft', () => {
  const emitters = [
    emitterOf('fpv-video', 50, { frequencyHz: centreHz - 9e6 }),
    emitterOf('fpv-video', 260, { frequencyHz: centreHz + 9e6 }),
  ];
  const [low, high] = [-1, 1].map((side) => ({ lowOffsetHz: side * 8e6 - 1.5e6, highOffsetHz: side * 8e6 + 1.5e6 }));
  const azimuthsOf = (...bursts) =>
    bearingsOfVideo(arrayMeter(PLACES), coherentChannels(antennasOf(PLACES)), emitters, bursts).map(
      ({ azimuthDegrees }) => 10 * Math.round(azimuthDegrees / 10),
    );
  expect(azimuthsOf(low, high)).toEqual([50, 260]);
  expect(azimuthsOf(low, { ...high, kind: 'fsk-control' })).toEqual([50]);
  expect(azimuthsOf({ ...low, kind: 'wifi' }, { ...high, kind: 'fsk-control' })).toEqual([260]);
  expect(azimuthsOf({ ...low, firstSample: 1e9 })).toEqual([]);
});

test('noise gives no bearing', () => {
  const bursts = Array.from({ length: 8 }, (_, at) => ({ firstSample: 8000 * at, sampleCount: 8000 }));
  for (let seed = 0; seed < 8; seed++)
    expect(bearingsOfVideo(arrayMeter(PLACES), coherentChannels(antennasOf(PLACES)), [], bursts, seed)).toEqual([]);
});

test('no sample is touched before the first sign of a drone, or long after the last', () => {
  const meter = arrayMeter(PLACES);
  const untouchable = (timeSeconds) => ({ timeSeconds, rateHz, centreHz, channel: 0, samples: undefined });
  expect(() => meter.receive(untouchable(0))).not.toThrow();
  meter.bearingsOf(stepOf(1));
  expect(() => meter.receive(untouchable(2))).toThrow(TypeError);
  expect(() => meter.receive(untouchable(12))).not.toThrow();
});

test('an array with no frequency, or too few antennas, is refused', () => {
  expect(() => arrayMeter(PLACES).receive({ channel: 0 })).toThrow('mast: an array needs to know the frequency');
  expect(() => arrayMeter(PLACES).receive({ channel: 4, centreHz })).toThrow('more channels than its 4 antennas');
});
