import { expect, it } from 'vitest';
import { counts } from '../../../src/station/sensing/areas.js';
import { Reporter } from '../../../src/station/sensing/reporter.js';
import { sourceSchema } from '../../../src/station/sensing/source-config.js';

const size = { width: 200, height: 100 };
const area = (kind, ...corners) => ({ kind, name: '', points: corners.map(([x, y]) => ({ x, y })) });
const left = (kind) => area(kind, [0, 0], [0.5, 0], [0.5, 1], [0, 1]);
const boxAt = (x, y) => ({ x: x - 2, y: y - 2, width: 4, height: 4 });
function stepAt(timeSeconds, x, rest = {}) {
  const sensed = { sensor: 'thermal', sinceSeconds: 0, timeSeconds, track: 1, box: boxAt(x, 50), ...rest };
  return {
    timeSeconds,
    evidence: [{ ...sensed, score: 0.9 }],
    cues: [{ ...sensed, scores: { drone: 0.9 } }],
    health: [],
  };
}

it('lets a mask overrule a zone, and follows hollow outlines', () => {
  const notched = area('zone', [0, 0], [1, 0], [1, 1], [0.75, 0.25], [0, 1]);
  const places = [
    [20, 10],
    [150, 10],
    [150, 60],
    [-1, 50],
  ];
  const counted = (areas) => places.map(([x, y]) => counts(boxAt(x, y), size, areas));
  expect(counted([])).toEqual([true, true, true, true]);
  expect(counted([notched])).toEqual([true, true, false, true]);
  expect(counted([left('mask')])).toEqual([false, true, true, false]);
  expect(counted([left('mask'), notched])).toEqual([false, true, false, false]);
});

it('masks evidence, cues and bearings alike, and starts a track where it leaves the mask', () => {
  const meter = { bearingsOf: ({ evidence }) => evidence.map(({ timeSeconds }) => ({ timeSeconds })) };
  const reporter = new Reporter({ name: 'east', sensor: 'thermal' }, meter, 40);
  const picture = { size, areas: [left('mask')] };
  expect(reporter.reportOf(stepAt(7, 90), 1000, picture)).toMatchObject({ evidence: [], cues: [], bearings: [] });
  const sensed = { source: 'east', track: 41, sinceSeconds: 1007, timeSeconds: 1008 };
  expect(reporter.reportOf(stepAt(8, 110), 1000, picture)).toMatchObject({
    evidence: [sensed],
    cues: [sensed],
    bearings: [{ timeSeconds: 1008 }],
  });
  reporter.changeDetector();
  expect(reporter.reportOf(stepAt(9, 110), 1000, picture).evidence[0].track).toBe(42);
  expect(reporter.reportOf({ ...stepAt(9, 110), problem: 'frozen' }, 1000, picture).evidence).toEqual([]);
});

it("keeps an emitter's start as the clock is trimmed", () => {
  const reporter = new Reporter({ name: 'rf', sensor: 'rf' }, undefined, 0);
  const starts = [1, 50, 100, 150].map(
    (time) => reporter.reportOf(stepAt(time, 0, { track: undefined }), 1000 + time / 1e3).evidence[0].sinceSeconds,
  );
  expect(new Set(starts)).toEqual(new Set([1000.001]));
  expect(reporter.reportOf(stepAt(151, 0, { track: undefined }), 4600).evidence[0].sinceSeconds).toBe(4600);
});

it.each([
  [{ sensor: 'rf', input: 'rtl_tcp://127.0.0.1' }, 'frequencyHz'],
  [{ sensor: 'rf', input: '-', rfFormat: 'int8' }, 'rfFormat'],
  [{ sensor: 'audio', input: '-', areas: [left('mask')] }, 'areas'],
  [{ sensor: 'thermal', input: 'ftp://127.0.0.1/a' }, 'input'],
])('refuses %j', (source, field) => {
  expect(sourceSchema.safeParse({ name: 'a', ...source }).error.issues.map(({ path }) => path[0])).toEqual([field]);
});
