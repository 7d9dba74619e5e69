import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { SoundDetector } from '../../src/acoustic/detector.js';
import { defaultFrontEnd } from '../../src/acoustic/features.js';
import { loadSoundModel } from '../../src/acoustic/model.js';
import { Random } from '../../src/core/random.js';
import { detectSound } from '../../src/index.js';
import { LOOK_ALIKES } from '../../src/lab/simulation/sound/look-alikes.js';
import { mixIn, Synthesiser } from '../../src/lab/simulation/sound/synthesis.js';
import { collect } from '../sources/media.js';
import { drone, joined, RATE_HZ, silence, wind } from './sounds.js';

const model = await loadSoundModel();
afterAll(() => model.release());

async function hear(samples, chunkLength = samples.length) {
  const detector = new SoundDetector(model);
  const outputs = [];
  for (let at = 0; at < samples.length; at += chunkLength) {
    outputs.push(
      await detector.push({
        timeSeconds: at / RATE_HZ,
        rateHz: RATE_HZ,
        samples: samples.subarray(at, at + chunkLength),
      }),
    );
  }
  outputs.push(await detector.finish());
  return Object.fromEntries(
    ['windows', 'health', 'evidence'].map((key) => [key, outputs.flatMap((output) => output[key])]),
  );
}
const spans = (records) => records.map(({ startSeconds, endSeconds }) => [startSeconds, endSeconds]);

it.each([
  [0.3, [[0, 0.3]]],
  [1, [[0, 1]]],
  [1.05, [[0, 1]]],
  [
    1.5,
    [
      [0, 1],
      [1, 1.5],
    ],
  ],
  [
    2.25,
    [
      [0, 1],
      [1, 2],
      [2, 2.25],
    ],
  ],
])('has a record for every second of %f', async (seconds, expected) => {
  expect(spans((await hear(wind(seconds))).windows)).toEqual(expected);
});

it('answers the same however the sound is cut up, and whatever comes later', async () => {
  const samples = joined(wind(1), drone(4.3));
  const whole = await hear(samples);
  const same = async (chunkLength) => void expect(await hear(samples, chunkLength)).toEqual(whole);
  await fc.assert(fc.asyncProperty(fc.integer({ min: 100, max: 40_000 }), same), { seed: 1, numRuns: 8 });
  expect((await hear(samples.subarray(0, 3 * RATE_HZ))).windows).toEqual(whole.windows.slice(0, 3));
});

it('computes the same features at any gain and offset', () => {
  const [frontEnd, samples] = [defaultFrontEnd(), drone(1)];
  const [loud, quiet] = [samples, samples.map((sample) => sample / 100 + 0.001)].map(
    (each) => frontEnd.features(each).tones,
  );
  expect(Math.max(...loud.map((value, at) => Math.abs(value - quiet[at])))).toBeLessThan(0.01);
});

describe('a faulty microphone', () => {
  it('reports digital silence, and gives it no class', async () => {
    const { windows, health, evidence } = await hear(joined(wind(1), silence(2), wind(1), silence(1).fill(0.2)));
    expect(health.map(({ problem }) => problem)).toEqual(['silent', 'silent']);
    expect(spans(health)).toEqual([
      [1, 3],
      [4, 5],
    ]);
    expect(windows[1]).toMatchObject({ score: 0, scores: undefined, problem: 'silent' });
    expect(evidence).toEqual([]);
  });

  it.each([1, 0.1])('reports heavy clipping at %f of full scale', async (limit) => {
    const clipped = wind(2).map((sample) => limit * Math.max(-1, Math.min(1, 100 * sample)));
    expect((await hear(clipped)).health).toMatchObject([{ problem: 'clipping', startSeconds: 0, endSeconds: 2 }]);
  });

  it('takes neither a loud tone nor a faint hiss for a fault', async () => {
    const tone = silence(1).map((_, at) => Math.sin(at / 7));
    expect(
      (
        await hear(
          joined(
            tone,
            wind(1).map((sample) => sample / 500),
          ),
        )
      ).health,
    ).toEqual([]);
  });
});

describe('the shipped model', () => {
  const incidentsIn = async (samples) =>
    (await collect(detectSound([{ timeSeconds: 0, rateHz: RATE_HZ, samples }]))).filter(
      ({ type }) => type === 'incident',
    );

  it('opens one incident for each simulated flight, and bridges a short gap', async () => {
    const [first, second, ...rest] = await incidentsIn(
      joined(wind(4), drone(5), wind(4), drone(5), wind(13), drone(5)),
    );
    expect(Math.abs(first.startSeconds - 4)).toBeLessThanOrEqual(1);
    expect(first.alertedSeconds).toBeGreaterThan(5);
    expect(first.alertedSeconds).toBeLessThanOrEqual(8);
    expect(Math.abs(first.endSeconds - 18)).toBeLessThanOrEqual(1);
    expect([first.sensors, second.endSeconds, rest]).toEqual([['audio'], 36, []]);
  });

  it('stays quiet through nearly all simulated look-alikes', async () => {
    let alarms = 0;
    for (const [seed, make] of LOOK_ALIKES.entries()) {
      const { evidence } = await hear(mixIn(wind(4, seed), make(new Synthesiser(new Random(seed), 4)), 15));
      if (evidence.length > 0) alarms++;
    }
    expect(alarms).toBeLessThanOrEqual(1);
  });
});

it.each([
  [{ rateHz: 44_100 }, 'the model takes 16000 Hz'],
  [{ timeSeconds: 5 }, 'fill a gap with zeros'],
  [{ samples: Float32Array.of(Number.NaN) }, 'not a finite number'],
])('refuses a chunk with %o', async (change, message) => {
  const chunk = { timeSeconds: 0, rateHz: RATE_HZ, samples: wind(1) };
  await expect(collect(detectSound([chunk, { ...chunk, timeSeconds: 1, ...change }]))).rejects.toThrow(message);
});
