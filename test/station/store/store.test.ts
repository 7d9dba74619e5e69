import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SENSORS } from '../../../src/core/evidence.js';
import { Random } from '../../../src/core/random.js';
import { incidentRecord } from '../../../src/station/incident-record.js';
import { MAX_TRACK_POINTS } from '../../../src/station/store/track-points.js';
import { cue, incident, openStore, START, source } from './incidents.js';

describe('incidents', () => {
  it("keeps an operator's work and the media through later saves and a restart", () => {
    const { store, folder, addFile } = openStore();
    const opened = store.save(incident('a', { state: 'open' }), 'opened');
    const { acknowledgedSeconds } = store.acknowledge('a', 'first');
    store.acknowledge('a', 'second');
    store.mark('a', 'false', 'first');
    addFile('a', '0.jpg', 'picture');
    addFile('a', '0.jpg', 'picture again');
    expect(store.openIncidents().map(({ id }) => id)).toEqual(['a']);
    store.save({ ...opened, state: 'ended', score: 0.97 }, 'ended');
    store.close();

    const again = openStore(folder).store;
    const media = [{ byteCount: 13 }];
    expect(again.incident('a')).toMatchObject({
      state: 'ended',
      score: 0.97,
      mark: 'false',
      acknowledgedSeconds,
      media,
    });
    expect(again.openIncidents()).toEqual([]);
    expect(again.actionsOn('a').map(({ action, who }) => `${action} ${who}`)).toEqual([
      'acknowledged first',
      'marked false first',
    ]);
    expect([again.incident('b'), again.mark('b', 'true', ''), again.acknowledge('b', '')]).toEqual(
      Array(3).fill(undefined),
    );
  });

  it('has one published form', () => {
    expect(incidentRecord(incident('a', { state: 'open' }))).toMatchObject({
      type: 'incident',
      source: 'roof',
      start: START,
      alerted: START + 0.5,
      end: null,
      position: null,
    });
    const fused = incidentRecord(incident('a', { sources: { roof: 'thermal', yard: 'audio' } }));
    expect(fused).toMatchObject({ end: START + 10, sources: ['roof', 'yard'], sensors: ['thermal', 'audio'] });
    expect(fused).not.toHaveProperty('source');
  });

  it('finds those that overlap a span', () => {
    const { store } = openStore();
    for (const offset of [0, 20, 40]) store.save(incident(`${offset}`, { startSeconds: START + offset }));
    expect(store.overlapping(START + 10, START + 20).map(({ id }) => id)).toEqual(['0', '20']);
    expect(store.overlapping(START + 11, START + 19)).toEqual([]);
  });

  it('refuses media outside its folder, which retention would delete', () => {
    const { store } = openStore();
    store.save(incident('a'));
    for (const path of ['lapwing.sqlite', 'media/../lapwing.sqlite', 'media/..\\x']) {
      expect(() => store.addMedia('a', { path })).toThrow('not a plain path');
    }
  });

  it('pages through any mix of filters as a plain search does', () => {
    const { store } = openStore();
    const random = new Random(1);
    for (let place = 0; place < 150; place++) {
      const sources = Object.fromEntries(
        [0, 1].map(() => random.pick(SENSORS)).map((sensor) => [`${sensor}-1`, sensor]),
      );
      const score = random.pick([0.57, 0.569999, 0.58, 0.9, 1]);
      const state = random.pick(['open', 'ended']);
      store.save(incident(`${place}`, { startSeconds: START + random.integer(40) / 10, sources, score, state }));
      if (random.chance(0.3)) store.acknowledge(`${place}`, '');
      if (random.chance(0.5)) store.mark(`${place}`, random.pick(['true', 'false']), '');
    }
    const all = Array.from({ length: 150 }, (_, place) => store.incident(`${149 - place}`));
    all.sort((a, b) => b.startSeconds - a.startSeconds);
    const time = fc.integer({ min: 0, max: 40 }).map((tenths) => START + tenths / 10);
    const filters = fc.record(
      {
        from: time,
        to: time,
        sensor: fc.constantFrom(...SENSORS),
        source: fc.constantFrom('rf-1', 'audio-1'),
        state: fc.constantFrom('open', 'ended'),
        mark: fc.constantFrom('true', 'false', 'none'),
        acknowledged: fc.boolean(),
        minScore: fc.constantFrom(0.57, 0.58, 1),
      },
      { requiredKeys: [] },
    );
    const tests = {
      from: (each, value) => each.startSeconds >= value,
      to: (each, value) => each.startSeconds < value,
      sensor: (each, value) => each.sensors.includes(value),
      source: (each, value) => each.witnesses.some(({ source }) => source === value),
      state: (each, value) => each.state === value,
      mark: (each, value) => (each.mark ?? 'none') === value,
      acknowledged: (each, value) => (each.acknowledgedSeconds !== undefined) === value,
      minScore: (each, value) => each.score >= value,
    };
    let foundCount = 0;
    const property = fc.property(
      filters,
      fc.subarray(Object.keys(tests)),
      fc.integer({ min: 1, max: 9 }),
      (drawn, keys, limit) => {
        const entries = Object.entries(drawn).filter(([key]) => keys.includes(key));
        const found = [];
        let cursor: string | undefined;
        do {
          const page = store.incidents({ ...Object.fromEntries(entries), limit, cursor });
          found.push(...page.incidents.map(({ id }) => id));
          cursor = page.next;
        } while (cursor);
        const expected = all.filter((each) => entries.every(([key, value]) => tests[key](each, value)));
        expect(found).toEqual(expected.map(({ id }) => id));
        foundCount += found.length;
      },
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
    expect(foundCount).toBeGreaterThan(1000);
  });
});

describe('the outbox', () => {
  it('announces each event once, as the incident then stood', () => {
    const { store } = openStore();
    store.save(incident('a', { state: 'open', score: 0.6 }), 'opened');
    store.save(incident('a', { state: 'open', score: 0.7 }), 'opened');
    store.save(incident('a'), 'ended');
    const all = store.announcementsAfter(0, 10);
    expect(all.map(({ id, incident }) => [id, incident.score])).toEqual([
      ['a-opened', 0.6],
      ['a-ended', 0.9],
    ]);
    expect(store.announcementsAfter(all[0].sequence, 10)).toEqual([all[1]]);
  });

  it('starts a new receiver at the end, and remembers it from then on', async () => {
    const { store, folder } = openStore();
    store.save(incident('old'), 'ended');
    const cursor = store.cursorOf('hook');
    // Numbers are not used again once their announcements are gone.
    await store.prune(START + 1e9);
    store.save(incident('new'), 'ended');
    store.close();
    const again = openStore(folder).store;
    expect(again.cursorOf('hook')).toBe(cursor);
    expect(again.announcementsAfter(cursor, 10).map(({ id }) => id)).toEqual(['new-ended']);
  });
});

it('keeps track points once each, up to a limit for each camera', () => {
  const { store } = openStore();
  store.save(incident('a'));
  const bird = cue(START, { track: 4, scores: { drone: 0.1, bird: 0.8 } });
  store.addTrackPoints('a', [cue(START), cue(START), bird, cue(START, { source: 'yard', box: undefined })]);
  expect(store.trackPoints('a', 'roof')).toEqual([
    { timeSeconds: START, track: 3, x: 10, y: 20, width: 8, height: 6, class: 'drone', score: 0.9 },
    { timeSeconds: START, track: 4, x: 10, y: 20, width: 8, height: 6, class: 'bird', score: 0.8 },
  ]);
  const many = Array.from({ length: MAX_TRACK_POINTS }, (_, place) => cue(START + 1 + place));
  store.addTrackPoints('a', [...many, cue(START, { source: 'gate' })]);
  expect(store.trackedSources('a').map((name) => store.trackPoints('a', name).length)).toEqual([1, MAX_TRACK_POINTS]);
});

it('logs changes of health, with no passwords', () => {
  const { store } = openStore();
  const problem = 'rtsp://admin:hunter2@camera/live refused';
  const blind = source('roof', { status: 'blind', problem, sinceSeconds: START + 5 });
  for (const state of [source('roof'), source('yard'), blind, blind]) store.addHealth(state);
  const { changes, next } = store.healthLog({ source: 'roof', limit: 1 });
  expect(changes).toEqual([
    { time: START + 5, source: 'roof', status: 'blind', problem: 'rtsp://camera/live refused' },
  ]);
  expect(store.healthLog({ source: 'roof', cursor: next })).toMatchObject({
    changes: [{ status: 'seeing' }],
    next: null,
  });
});

it('tells areas that were removed from areas that were never set', () => {
  const { store } = openStore();
  store.setAreas('roof', []);
  expect([store.areasOf('roof'), store.areasOf('yard')]).toEqual([[], undefined]);
});

it.skipIf(process.platform === 'win32')('has no room for media once its folder has gone', () => {
  const { store, folder } = openStore();
  rmSync(folder, { recursive: true });
  expect(store.warnings()).toEqual([expect.stringContaining('no clips')]);
});
