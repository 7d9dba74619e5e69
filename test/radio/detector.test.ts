import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { RadioDetector } from '../../src/radio/detector.js';
import { loadRadioModel } from '../../src/radio/model.js';
import { chunkOf, inEightBits, listen, model, recordingOf, sceneOf, withNoise } from './listening.js';

const hear = (...scene) => listen(simulateRadio(sceneOf(...scene)));
const kindsOf = (records) => [...new Set(records.map(({ kind }) => kind))].sort();
const noise = (count, seed = 1) => withNoise(new Float32Array(2 * count), 1e-4, seed);
const TRAFFIC = [
  ['wifi', 15, 2452, 2],
  ['bluetooth', 20, 2440, 3],
];
const droneIdRecording = () => recordingOf(sceneOf(20e6, 2440e6, 0.004, [['droneid', 15, 2442, 1, 1e-3]]));

describe('drone links', () => {
  it.each([
    ['droneid', 2436, 0.05, 1 / 15e3],
    ['ofdm-video', 2436, undefined, 1 / 15e3],
    ['ofdm-control', 2440, undefined, 1 / 15e3],
    ['fsk-control', 2440],
    ['lora-control', 2440],
    ['fpv-video', 2436, undefined, 64e-6],
  ])('names %s among Wi-Fi and Bluetooth', async (kind, megahertz, longestGap, symbolSeconds) => {
    const seconds = kind.endsWith('control') ? 1 : 0.15;
    const { emitters, incidents } = await hear(20e6, 2440e6, seconds, [
      [kind, 10, megahertz, 1, longestGap],
      ...TRAFFIC,
    ]);
    const emitter = emitters.find((each) => each.kind === kind);
    expect(incidents).toHaveLength(1);
    expect(incidents[0].reasons[0]).toContain(emitter.description.split(',')[0]);
    expect(emitter.hops).toBe(kind.endsWith('control'));
    if (symbolSeconds) expect(emitter.symbolSeconds / symbolSeconds).toBeCloseTo(1, 1);
  });

  it("measures a control link's beat on a dongle", async () => {
    const scene = sceneOf(2.4e6, 866e6, 2, [['lora-control', 10, 866]], { bits: 8, noiseDbfs: -30 });
    const starts = [...simulateRadio(scene)].flatMap(({ truth }) => truth.map((burst) => burst.startSeconds));
    const period = Math.min(...starts.slice(1).map((start, index) => start - starts[index]));
    const [emitter] = (await listen(simulateRadio(scene))).emitters;
    expect(emitter.kind).toBe('lora-control');
    expect(emitter.periodSeconds / period).toBeCloseTo(1, 1);
    expect(emitter.bandwidthHz / 500e3).toBeCloseTo(1, 0);
  });

  it('gives the same answer at any gain, and in offsets where the tuning is unknown', async () => {
    const samples = await droneIdRecording();
    for (const gain of [1e-6, 1, 3e4]) {
      const { emitters } = await listen([
        chunkOf(
          samples.map((value) => gain * value),
          20e6,
        ),
      ]);
      expect(emitters.map(({ description }) => description)).toEqual([
        'DroneID-like bursts, 9 MHz, at +2.0 MHz from the tuning',
      ]);
    }
  });

  it('finds every burst once, also across its blocks', async () => {
    const scene = sceneOf(12e6, 2440e6, 0.3, [['droneid', 10, 2440, 1, 0.3e-3]]);
    const truth = [...simulateRadio(scene)]
      .flatMap((chunk) => chunk.truth)
      .filter(({ endSeconds }) => endSeconds < 0.299);
    const { bursts } = await listen(simulateRadio(scene));
    const timesFound = truth.map(
      ({ startSeconds }) => bursts.filter((burst) => Math.abs(burst.startSeconds - startSeconds) < 50e-6).length,
    );
    expect(new Set(timesFound)).toEqual(new Set([1]));
    expect(bursts[5].snrDb - truth[5].snrDb).toBeCloseTo(0, -0.5);
  });

  it('does not take OFDM in a cellular band for video', async () => {
    expect((await hear(20e6, 2600e6, 0.1, [['ofdm-video', 15, 2600]])).incidents).toEqual([]);
  });
});

describe('other signals', () => {
  it.each([
    ['wifi', 20e6, 2437, 0.15],
    ['bluetooth', 20e6, 2426, 0.4],
    ['zigbee', 6e6, 2425, 0.6],
    ['lte', 16e6, 806, 0.1],
    ['lorawan', 2.4e6, 868, 2],
  ])('names %s, and raises nothing', async (kind, rateHz, megahertz, seconds) => {
    for (const seed of kind === 'bluetooth' ? [1, 4, 5] : [1, 2]) {
      const { emitters, incidents } = await hear(rateHz, megahertz * 1e6, seconds, [[kind, 20, megahertz, seed]]);
      expect([seed, incidents]).toEqual([seed, []]);
      expect(kindsOf(emitters)).toContain(kind);
    }
  });

  it("finds nothing in noise, or in a receiver's own faults but spurs", async () => {
    expect((await hear(20e6, 2440e6, 0.2, [])).bursts).toEqual([]);
    const faults = { filter: 'uneven', offset: [2, 1], bits: 8, noiseDbfs: -35, spurs: [{ place: 0.2, snrDb: 30 }] };
    const { emitters } = await hear(20e6, 2440e6, 0.4, [], { ...faults, gainSteps: { sizeDb: 8, meanSeconds: 0.1 } });
    expect(kindsOf(emitters)).toEqual(['carrier']);
  });

  it('rations the burst records of a busy band', async () => {
    const { bursts, emitters } = await hear(10e6, 2440e6, 1, [
      ['ofdm-video', 15, 2440, 1, 0.2e-3],
      ['wifi', 25, 2440, 2, 0.1e-3],
    ]);
    expect(emitters.find(({ kind }) => kind === 'wifi').burstCount).toBeGreaterThan(600);
    expect(bursts.filter(({ kind }) => kind === 'wifi').length).toBeLessThanOrEqual(550);
  });
});

describe('the stream', () => {
  it('gives the same findings however it is cut into chunks', async () => {
    const samples = await droneIdRecording();
    const pieces = Array.from({ length: Math.ceil(samples.length / 1998) }, (_, index) => {
      const place = { timeSeconds: (999 * index) / 20e6, firstSample: 999 * index, continues: index > 0 };
      return chunkOf(samples.subarray(1998 * index, 1998 * (index + 1)), 20e6, place);
    });
    expect((await listen(pieces)).bursts).toEqual((await listen([chunkOf(samples, 20e6)])).bursts);
  });

  it.each([
    ['a gap', { timeSeconds: 3, continues: false }],
    ['a retuning', { centreHz: 5800e6, continues: true }],
  ])('lets no burst run across %s', async (_, change) => {
    const samples = await droneIdRecording();
    const [whole] = (await listen([chunkOf(samples, 20e6)])).bursts;
    const cut = whole.firstSample + whole.sampleCount / 2;
    const second = chunkOf(samples.subarray(2 * cut), 20e6, { timeSeconds: cut / 20e6, firstSample: cut, ...change });
    const { bursts } = await listen([chunkOf(samples.subarray(0, 2 * cut), 20e6), second]);
    expect(
      bursts.filter(({ firstSample, sampleCount }) => firstSample < cut && firstSample + sampleCount > cut),
    ).toEqual([]);
    expect(bursts.find(({ firstSample }) => firstSample === cut)).toMatchObject({
      startSeconds: second.timeSeconds,
      centreHz: second.centreHz,
    });
  });

  it('keeps channels apart, each with its own spectrum', async () => {
    const chunks = [chunkOf(noise(80_000), 20e6), chunkOf(await droneIdRecording(), 20e6, { channel: 1 })];
    const { bursts, detector } = await listen(chunks);
    expect(new Set(bursts.map(({ channel }) => channel))).toEqual(new Set([1]));
    const [quiet, loud] = detector.spectra().map(({ waterfallDb }) => Math.max(...waterfallDb));
    expect(loud - quiet).toBeGreaterThan(5);
  });

  it('keeps a bounded waterfall whose levels are true', async () => {
    const detector = new RadioDetector(model);
    for (const chunk of simulateRadio(sceneOf(4e6, 2440e6, 1, [['carrier', 40, 2441]]))) await detector.push(chunk);
    expect(kindsOf((await detector.finish()).emitters)).toEqual(['carrier']);
    const [{ waterfallDb, binCount, samplesPerRow, persistence, lowestDb }] = detector.spectra();
    expect(waterfallDb.length / binCount).toBe(Math.ceil(4e6 / samplesPerRow));
    expect(waterfallDb.length / binCount).toBeLessThanOrEqual(512);
    const row = [...waterfallDb.subarray(100 * binCount, 101 * binCount)];
    expect(row.indexOf(Math.max(...row))).toBe(0.75 * binCount);
    expect(Math.abs(row[10] + 45)).toBeLessThan(1.5);
    const column = persistence.filter((_, at) => at % binCount === 10);
    const seen = column.reduce((total, count) => total + count);
    expect(column.reduce((total, count, level) => total + (count * (lowestDb + level + 0.5)) / seen, 0)).toBeCloseTo(
      -46,
      -0.4,
    );
  });

  it.each([
    ['no-signal', new Float32Array(40_000)],
    ['stuck', new Float32Array(40_000).fill(-1)],
    ['overloaded', inEightBits(noise(20_000), 20)],
    ['fragmented', noise(500)],
  ])('reports a receiver as %s', async (problem, samples) => {
    const { health, incidents } = await listen([chunkOf(samples, 20e6)]);
    expect(health).toEqual([
      { type: 'health', sensor: 'rf', problem, startSeconds: 0, endSeconds: samples.length / 40e6 },
    ]);
    expect(incidents).toEqual([]);
  });

  it('says when a receiver went dead, and hears again afterwards', async () => {
    const parts = [noise(1e6), new Float32Array(3e6), noise(1e6, 2)];
    const starts = [0, 1e6, 2.5e6];
    const { health, incidents } = await listen(
      parts.map((samples, at) =>
        chunkOf(samples, 2e6, { timeSeconds: starts[at] / 2e6, firstSample: starts[at], continues: at > 0 }),
      ),
    );
    expect(health.map(({ problem }) => problem)).toEqual(['no-signal']);
    expect(Math.abs(health[0].startSeconds - 0.5)).toBeLessThan(0.26);
    expect(Math.abs(health[0].endSeconds - 1.25)).toBeLessThan(0.26);
    expect(incidents).toEqual([]);
  });

  it.each([
    [/not a finite number/, [chunkOf(noise(9000).fill(Number.NaN, 700, 701), 20e6)]],
    [/an I but no Q/, [chunkOf(new Float32Array(3), 20e6)]],
    [/the rate is 48000 Hz/, [chunkOf(noise(10), 48e3)]],
    [/the rate changes/, [chunkOf(noise(10), 2e6), chunkOf(noise(10), 4e6)]],
  ])('refuses bad samples: %s', async (message, chunks) => {
    const error = await listen(chunks).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });

  it("refuses another sensor's model", async () => {
    await expect(loadRadioModel('models/audio.onnx')).rejects.toThrow(/a model for audio, not for a radio/);
  });
});
