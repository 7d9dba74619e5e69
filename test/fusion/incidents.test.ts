import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IncidentEngine } from '../../src/fusion/incidents.js';

const seen = (timeSeconds, track, sinceSeconds, score = 0.9) => [
  { sensor: 'thermal', timeSeconds, track, sinceSeconds, score },
];

test('one flight is one incident, across tracks and a gap of 10 s', () => {
  const engine = new IncidentEngine();
  const during = [
    engine.advance(2, seen(2, 1, 1.3)),
    engine.advance(5, seen(5, 1, 1.3, 0.97)),
    engine.advance(15, seen(15, 2, 14)),
    engine.advance(25, []),
  ];
  expect(during.flat()).toEqual([]);
  expect(engine.advance(25.1, [])).toMatchObject([
    {
      type: 'incident',
      id: '1',
      startSeconds: 1.3,
      alertedSeconds: 2,
      endSeconds: 15,
      score: 0.97,
      sensors: ['thermal'],
      tracks: [1, 2],
      reasons: ['thermal track 1, drone 0.97 for 3.7 s', 'thermal track 2, drone 0.90 for 1.0 s'],
    },
  ]);
  expect(engine.finish()).toEqual([]);
});

test('each gap over 10 s starts a new incident, and incidents never overlap', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 }), (gaps) => {
      const engine = new IncidentEngine();
      let time = 0;
      const incidents = gaps.flatMap((gap) => {
        time += gap;
        return engine.advance(time, seen(time, 1, 0));
      });
      incidents.push(...engine.finish());
      expect(incidents).toHaveLength(1 + gaps.slice(1).filter((gap) => gap > 10).length);
      for (const [index, incident] of incidents.slice(1).entries())
        expect(incident.startSeconds).toBeGreaterThanOrEqual(incidents[index].endSeconds);
    }),
    { seed: 3 },
  );
});

const sensed = (timeSeconds, rest = {}) => ({
  sensor: 'thermal',
  track: 1,
  sinceSeconds: timeSeconds,
  timeSeconds,
  score: 0.9,
  ...rest,
});

test('extends a stored incident, and names each source', () => {
  const before = new IncidentEngine();
  before.advance(100, [sensed(100, { source: 'gate' })]);
  const after = new IncidentEngine();
  after.resume({ ...before.current, id: 'kept' });
  after.advance(105, [sensed(105, { source: 'gate' }), sensed(105, { source: 'roof' })]);
  expect(after.finish()).toMatchObject([
    {
      id: 'kept',
      startSeconds: 100,
      alertedSeconds: 100,
      endSeconds: 105,
      reasons: ['gate track 1, drone 0.90 for 5.0 s', 'roof track 1, drone 0.90 for 0.0 s'],
    },
  ]);
});

test('keeps the longest witnesses of an incident that goes on and on', () => {
  const engine = new IncidentEngine();
  for (let second = 0; second < 1000; second++)
    engine.advance(second, [sensed(second), sensed(second, { track: second + 2 })]);
  const [{ tracks, startSeconds, endSeconds }] = engine.finish();
  expect([tracks.length, tracks[0], startSeconds, endSeconds]).toEqual([100, 1, 0, 999]);
});
