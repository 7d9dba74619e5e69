import { expect, it } from 'vitest';
import { Fusion } from '../../src/fusion/fusion.js';
import { detect, detectIq, InputError, writeSigmf } from '../../src/index.js';
import { EvenSample } from '../../src/pipeline/even-sample.js';
import { scratchFolder } from '../sources/media.js';
import { captureOf, onTheAir, RATE_HZ } from './receivers.js';

const at = scratchFolder();
const drone = onTheAir('droneid', 0.01);

async function collect(records) {
  const all = [];
  for await (const record of records) all.push(record);
  return all;
}
const incidentsOf = (records) => records.filter(({ type }) => type === 'incident');

it("finds the same in a program's chunks, of any length, as in their file", async () => {
  const chunks = [];
  for (let first = 0; first < drone.length / 2; first += 7001) {
    const samples = drone.subarray(2 * first, 2 * (first + 7001));
    chunks.push({ timeSeconds: first / RATE_HZ, rateHz: RATE_HZ, centreHz: 2437e6, samples });
  }
  const own = await collect(detectIq(chunks));
  const filed = await collect(detect(await writeSigmf(at('drone'), [captureOf(drone)])));
  const places = (records) => records.map(({ type, kind, firstSample, reasons }) => [type, kind, firstSample, reasons]);
  expect(incidentsOf(own)).toHaveLength(1);
  expect(places(own)).toEqual(places(filed.slice(0, -1)));
  expect(filed.at(-1).radio).toMatchObject({ centresHz: [2437e6], rateHz: RATE_HZ });
  expect(filed.at(-1).radio.emitters[0].kind).toBe('droneid');
});

it('alerts before a long gap, not after it, on every channel', async () => {
  const chunks = [0, 60].flatMap((timeSeconds) =>
    [0, 1].map((channel) => ({ timeSeconds, rateHz: RATE_HZ, channel, samples: drone })),
  );
  const incidents = incidentsOf(await collect(detectIq(chunks)));
  expect(incidents.map(({ alertedSeconds }) => alertedSeconds)).toEqual([expect.closeTo(0.01), expect.closeTo(60.01)]);
});

it('gives the open incident before the error of a source that breaks off', async () => {
  function* breaking() {
    yield captureOf(drone);
    throw new Error('unplugged');
  }
  const types = [];
  const reading = async () => {
    for await (const { type } of detectIq(breaking())) types.push(type);
  };
  await expect(reading()).rejects.toThrow('unplugged');
  expect(types.at(-1)).toBe('incident');
});

it.each([
  [[{ samples: new Int8Array(8) }], 'Float32Array'],
  [[{}, {}], 'at least 0.01 s'],
  [[{ timeSeconds: Number.NaN }], 'at least 0 s'],
  [[{ rateHz: 0 }], 'the rate is 0 Hz'],
  [[{ samples: drone.map((value, place) => (place === 999 ? Number.NaN : value)) }], 'not a finite number'],
])('refuses bad chunks (%#)', async (changes, message) => {
  const error = await collect(detectIq(changes.map((change) => captureOf(drone, change)))).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

it('lets no quiet microphone outvote a radio, and gives each emitter one reason', async () => {
  const fusion = new Fusion({ fusion: 'published', gamma: 0.1 });
  const scores = { drone: 0, helicopter: 0, background: 1 };
  const windows = [{ type: 'window', sensor: 'audio', startSeconds: 0, endSeconds: 1, scores }];
  const evidence = [
    [0, 'Link, at 1'],
    [0, 'Link, at 2'],
    [0.5, 'Link, at 9'],
  ].map(([sinceSeconds, description]) => ({ sensor: 'rf', sinceSeconds, timeSeconds: 1, score: 0.9, description }));
  await fusion.advance({ timeSeconds: 1, windows, health: [], cues: [], evidence });
  expect(fusion.finish()[0].reasons).toEqual([
    'rf: Link, at 2, drone 0.90 for 1.0 s',
    'rf: Link, at 9, drone 0.90 for 500.0 ms',
  ]);
});

it('keeps a bounded, even sample from first to last', () => {
  const sample = new EvenSample(5);
  for (let item = 0; item < 1000; item++) sample.add(item);
  expect([sample.items, sample.offeredCount]).toEqual([[0, 256, 512, 768], 1000]);
});
