import sharp from 'sharp';
import { expect, test } from 'vitest';
import { describeScores } from '../../../src/lab/evaluation/camera-report.js';
import { resampledIntervals } from '../../../src/lab/evaluation/intervals.js';
import { precisionPlot } from '../../../src/lab/evaluation/precision-plot.js';
import { scoreDetections } from '../../../src/lab/evaluation/score.js';
import { PALETTE } from '../../../src/outputs/palette.js';
// What bench/coco-reference.py printed with pycocotools 2.0.11, by the seed of the random case.
import reference from './pycocotools.json' with { type: 'json' };
import { randomCase } from './random-case.js';

const at = (x) => ({ x, y: 0, width: 10, height: 10 });
const label = (name, x) => ({ class: name, box: at(x) });
const found = (frame, name, x, score, runnerUp = false) => ({
  ...label(name, x),
  frame,
  score,
  track: x + 1,
  runnerUp,
});

test.each(Object.entries(reference))('average precision equals pycocotools on random case %s', (seed, expected) => {
  const { overall, classesIgnored, byClass } = scoreDetections(randomCase(Number(seed)));
  for (const [part, figures] of Object.entries({ overall, classesIgnored, ...byClass })) {
    for (const [figure, value] of Object.entries(expected[part])) {
      expect(figures[figure], `${part} ${figure}`).toEqual(value === null ? undefined : expect.closeTo(value, 12));
    }
  }
});

const recordings = [
  {
    name: 'near',
    distance: 'close',
    labels: new Map([
      [0, [label('drone', 0), label('bird', 50)]],
      [1, []],
    ]),
    ignored: new Map([[1, [{ x: 100, y: 0, width: 50, height: 50 }]]]),
    detections: [
      found(0, 'drone', 1, 0.9),
      found(0, 'drone', 2, 0.8), // the same drone again
      found(0, 'airplane', 50, 0.4), // the bird, unsure of its class
      found(0, 'bird', 50, 0.3, true),
      found(1, 'drone', 110, 0.9), // in the ignored region
      found(2, 'drone', 0, 0.9), // in a frame without labels
    ],
  },
  {
    name: 'far',
    distance: 'distant',
    labels: new Map([[0, [label('drone', 0)]]]),
    detections: [found(0, 'drone', 4, 0.7)],
  },
];

test('counts by class, distance and recording', () => {
  const scores = scoreDetections(recordings);
  expect(scores.overall).toMatchObject({ hits: 1, falseAlarms: 2, misses: 2, f1: 1 / 3 });
  expect(scores.overall.ap50).toBeCloseTo((51 / 101 + 1) / 2);
  expect(scores.classesIgnored).toMatchObject({ hits: 2, falseAlarms: 2, misses: 1 });
  expect(scores.byClass.helicopter).toMatchObject({ precision: undefined, recall: undefined, ap50: undefined });
  expect(scores.byDistance).toMatchObject({ close: { f1: 0.5, ap50: 1 }, distant: { f1: 0, ap50: 0 } });
  expect(scores.byRecording.map(({ name, f1 }) => [name, f1])).toEqual([
    ['near', 0.5],
    ['far', 0],
  ]);
  expect(scores.confusion).toMatchObject({
    drone: { drone: 1, missed: 1 },
    bird: { airplane: 1, bird: 0, missed: 0 },
    background: { drone: 2 },
  });
  expect(scoreDetections(recordings, { minScore: 0.9 }).overall).toMatchObject({ hits: 1, falseAlarms: 0 });
});

test('intervals span what single recordings give, and repeat', () => {
  const { overall, byDistance } = scoreDetections(recordings, { resamples: 200 });
  expect(overall.intervals).toMatchObject({ f1: [0, 0.5], ap50: [0, 1] });
  expect(byDistance.close.intervals).toEqual({});

  const coins = Array.from({ length: 100 }, (_, place) => place % 2);
  const interval = () => resampledIntervals(coins, 2000, (drawn) => ({ heads: drawn.filter(Boolean).length })).heads;
  expect(Math.abs(interval()[0] - 40.2) + Math.abs(interval()[1] - 59.8)).toBeLessThan(2);
  expect(interval()).toEqual(interval());
});

test("alerts are timed from the first drone frame's own timestamp", () => {
  const clip = (name, kind, frame, alerts, droneInViewSeconds) => ({
    name,
    labels: new Map([
      [frame + 1, [label(kind, 0)]],
      [frame, [label(kind, 0)]],
    ]),
    detections: [],
    incidents: alerts?.map((alertedSeconds) => ({ alertedSeconds })),
    droneInViewSeconds,
  });
  const scores = scoreDetections([
    clip('prompt', 'drone', 0, [1]),
    clip('slow camera', 'drone', 30, [4], 3.3),
    clip('late', 'drone', 0, [1.1]),
    clip('early', 'drone', 30, [1], 3.3),
    clip('untimed', 'drone', 30, [1]),
    clip('missed', 'drone', 0, []),
    clip('still', 'drone', 0, undefined),
    clip('gull', 'bird', 0, [2]),
    clip('crow', 'bird', 0, []),
  ]);
  expect(scores.incidents).toEqual({
    droneClips: 6,
    withIncident: 5,
    alertedPromptly: 2,
    otherClips: 2,
    late: ['late', 'early'],
    untimed: ['untimed'],
    missed: ['missed'],
    falseAlarms: ['gull'],
  });
  expect(describeScores(scores)).toContain('Other clips with an incident: 1 of 2 (50.0%)\n  in: gull');
});

test('the tables show figures, intervals and what could not be measured', () => {
  const text = describeScores(scoreDetections(recordings, { resamples: 200 }));
  expect(text).toMatch(/All classes +3 +33\.3 \(0-50\)/);
  expect(text).toMatch(/helicopter +0 +- +- +- +- +-/);
});

test('the plot renders its curves, whatever its title', async () => {
  const svg = precisionPlot('<a & b>', scoreDetections(recordings));
  const pixel = await sharp(Buffer.from(svg)).extract({ left: 164, top: 48, width: 1, height: 1 }).raw().toBuffer();
  expect([...pixel.subarray(0, 3)]).toEqual(PALETTE.bird);
});
