import { expect, it } from 'vitest';
import { jsonLine } from '../../src/cli/json-lines.js';
import { describeOutcomes } from '../../src/cli/summary-text.js';
import { Tally } from '../../src/pipeline/tally.js';

const source = 'a.mp4';
const box = { x: 101.5, y: 80.2001, width: 14, height: 10 };
const detection = {
  type: 'detection',
  sensor: 'thermal',
  frame: 41,
  timeSeconds: 41 / 30,
  track: 3,
  class: 'drone',
  score: 0.94,
  box,
  runnerUp: false,
};
const incident = {
  type: 'incident',
  id: 'ab-1',
  startSeconds: 1.2,
  alertedSeconds: 1.7,
  endSeconds: 9.8,
  score: 0.98,
  sensors: ['thermal'],
  tracks: [3],
  reasons: ['thermal track 3'],
};

it('prints records in the published form', () => {
  expect(jsonLine({ ...detection, source })).toBe(
    '{"type":"detection","sensor":"thermal","source":"a.mp4","frame":41,"time":1.367,"track":3,"class":"drone","score":0.94,"box":[101.5,80.2,14,10]}',
  );
  expect(jsonLine({ ...incident, source })).toBe(
    '{"type":"incident","id":"ab-1","source":"a.mp4","start":1.2,"alerted":1.7,"end":9.8,"score":0.98,"sensors":["thermal"],"tracks":[3],"reasons":["thermal track 3"]}',
  );
});

it('sums up incidents with their reasons, and other tracks by their last class', () => {
  const tally = new Tally();
  const others = [{ track: 4 }, { track: 4, class: 'bird' }, { track: 5, class: 'bird' }, { track: 6, score: 0.1 }];
  for (const finding of [detection, ...others.map((other) => ({ ...detection, ...other })), incident])
    tally.add(finding);
  const summary = {
    sensor: 'thermal',
    width: 320,
    height: 256,
    frameCount: 300,
    durationSeconds: 10,
    cameras: [],
    clockNotes: [],
    ...tally.result(),
  };
  const text = describeOutcomes([{ source, incidents: [incident], summary }]);
  expect(text).toContain('Incident ab-1: 0:01.2 to 0:09.8, alerted at 0:01.7, score 0.98\n    thermal track 3');
  expect(text).toMatch(/Other tracks: 2 birds$/);
});

it('tells of a drone in a recording that broke off, and defuses its name', () => {
  const text = describeOutcomes([{ source: 'a\x1b[2J.mp4', incidents: [incident] }]);
  expect(text).toContain('a?[2J.mp4\n  Drone detected before the recording broke off');
});
