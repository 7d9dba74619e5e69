import { describe, expect, test } from 'vitest';
import { ColourPicture } from '../../../src/camera/whole-frame/colour-picture.js';
import { mean } from '../../../src/core/numbers.js';
import { Random } from '../../../src/core/random.js';
import { gridTokens, surestTokens } from '../../../src/lab/fusion/published/encoders.js';
import { PHOTO_CONDITIONS, spoil } from '../../../src/lab/fusion/published/photo-conditions.js';
import { hearScene, RADIO_CONDITIONS } from '../../../src/lab/fusion/published/radio-scenes.js';
import { METHOD_NAMES, scoreOutcomes } from '../../../src/lab/fusion/published/scores.js';
import { photosOf } from '../../../src/lab/fusion/published/subjects.js';
import { columnsOf } from '../../../src/radio/published/chain.js';
import { label } from '../datasets/scratch.js';

describe('tokens', () => {
  const counting = (count: number) => Float32Array.from({ length: count }, (_, at) => at);

  test('are means over a grid, whether or not it divides the map', () => {
    expect([...gridTokens(counting(64), 1).subarray(0, 5)]).toEqual([4.5, 6.5, 8.5, 10.5, 20.5]);
    expect([...gridTokens(counting(25), 1).subarray(0, 5)]).toEqual([3, 4, 5, 6, 8]);
    expect([...gridTokens(counting(2), 2)]).toEqual(Array.from({ length: 32 }, (_, at) => at % 2));
  });

  test("of the detector go by a cell's logits, not by its features", () => {
    const cells = Array.from({ length: 20 }, (_, cell) => [100 - cell, -9, -9, -9, -9].with(1 + (cell % 4), cell));
    expect([...surestTokens(Float32Array.from(cells.flat()), 5)]).toEqual(cells.reverse().slice(0, 16).flat());
  });
});

describe('conditions', () => {
  test.each(PHOTO_CONDITIONS)('%s leaves its share of the detail in a photo', async (condition) => {
    const pixels = Uint8Array.from({ length: 128 * 128 }, (_, at) => (at & 2 ? 220 : 40));
    const picture = new ColourPicture({ width: 128, height: 128, pixels });
    const [small, large] = await spoil(picture, condition, [64, 128], new Random(1));
    expect([small!.length, large!.length]).toEqual([3 * 64 * 64, 3 * 128 * 128]);
    const detail = mean(Array.from(pixels, (level, at) => (level > 128 ? 2 : -2) * large![at]!)) / (180 / 255);
    const [least, most] = { clean: [0.99, 1.01], occlusion: [0.25, 0.68] }[condition] ?? [-0.05, 0.26];
    expect(detail).toBeGreaterThan(least);
    expect(detail).toBeLessThan(most);
  });

  test.each([true, false])('of the radio act with a drone (%s) as without', (hasDrone) => {
    const [clean, weak, busy] = RADIO_CONDITIONS.map((condition) => {
      const loudShares = [1, 2, 3, 4].flatMap((seed) =>
        columnsOf([hearScene(hasDrone, condition, 'training', seed)], {
          pixels: 32,
          eemd: false,
          compression: false,
        }).map((powers) => powers.filter((power) => power > 20).length / powers.length),
      );
      return mean(loudShares);
    });
    expect(weak).toBeLessThan(clean! / 2);
    expect(busy).toBeGreaterThan(1.5 * clean!);
  });

  test('held-out radio is other radio, and a seed repeats', () => {
    const start = (split) => hearScene(true, 'clean', split, 1).runs[0]!.subarray(0, 50);
    expect(start('training')).toEqual(start('training'));
    expect(start('held-out')).not.toEqual(start('training'));
  });
});

test('a recording gives its first frame with a target, and an unlabelled one gives none', () => {
  const recording = (...frames) => ({ name: 'a', path: 'a', labels: new Map(frames) });
  const [drone, bird] = [label('drone', 0, 0, 5, 5), label('bird', 0, 0, 5, 5)];
  const given = [recording([0, []], [7, [bird, drone]]), recording([0, [bird]]), recording([3, []]), recording()];
  expect(photosOf(given)).toMatchObject([
    { frame: 7, hasDrone: true },
    { frame: 0, hasDrone: false },
    { frame: 3, hasDrone: false },
  ]);
  expect(() => photosOf([recording()])).toThrow('labelled picture');
  expect(() => photosOf(Array(5001).fill(given[1]))).toThrow('up to 5000 photos');
});

test('errors are grouped by what was degraded, and compared on the same photos', () => {
  const faultSets = [
    [],
    ['darkness'],
    ['blur'],
    ['fog'],
    ['occlusion'],
    ['low SNR'],
    ['busy Wi-Fi'],
    ['fog', 'low SNR'],
  ];
  // Half of the photos fool every method in fog, in the first repeat. The radio also fails whenever it is weak.
  const outcomesOf = (photo: number) =>
    faultSets.map((faults) => {
      const errors = (method) =>
        method === 'radio alone' && faults[0] === 'low SNR' ? [1, 1] : [Number(faults[0] === 'fog' && photo % 2), 0];
      return { faults, wrong: Object.fromEntries(METHOD_NAMES.map((method) => [method, errors(method)])) };
    });
  const groups = scoreOutcomes(Array.from({ length: 20 }, (_, photo) => outcomesOf(photo)));
  const { clean, fog, 'one degraded': one } = Object.fromEntries(groups.map((row) => [row.group, row]));
  expect(clean).toMatchObject({ pairs: 20, methods: { 'radio alone': { errors: 0 } } });
  expect(fog).toMatchObject({ pairs: 20, methods: { concatenation: { errors: 0.25, byRepeat: [0.5, 0] } } });
  expect(fog!.methods.concatenation.interval![1]).toBeGreaterThan(0.3);
  expect(one!.pairs).toBe(120);
  expect(one!.methods['radio alone'].excessInterval).toEqual([expect.closeTo(1 / 6), expect.closeTo(1 / 6)]);
});
