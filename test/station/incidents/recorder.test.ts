import Sqlite from 'better-sqlite3';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { keepPruning } from '../../../src/station/pruning.js';
import { scratchFolder } from '../../sources/media.js';
import { droneReport, emptyReport, openRecord, quietLog } from '../reports.js';

const at = scratchFolder();
const START = 1_800_000_000;
const now = () => Date.now() / 1000;
let folderCount = 0;
let record: ReturnType<typeof openRecord>;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'setInterval', 'clearInterval'], now: START * 1000 });
  record = openRecord(at(`data-${++folderCount}`));
});
afterEach(() => {
  expect(record.recorder.warnings()).toEqual([]);
  record.store.close();
  vi.useRealTimers();
});

/** Does `each` twice a second, as a station settles. */
async function pass(seconds, each = () => {}) {
  for (let step = 0; step < 2 * seconds; step++) {
    vi.advanceTimersByTime(500);
    await each();
    await record.recorder.settle();
  }
}
function local(source = 'gate', sight = {}) {
  const sinceSeconds = now();
  return () => record.recorder.takeLocal(droneReport(source, now(), { sinceSeconds, ...sight }));
}
/** What a node sensed each half second of a span, counted from the start: a drone first seen at `since`, or nothing. */
async function deliver(node, from, to, since = undefined) {
  for (let timeSeconds = START + from; timeSeconds <= START + to; timeSeconds += 0.5) {
    const source = `${node}/cam`;
    const sight = { sinceSeconds: START + since, track: since + 1 };
    const report = since === undefined ? emptyReport(source, timeSeconds) : droneReport(source, timeSeconds, sight);
    await record.recorder.takeDelivery({ node, timeSeconds, reports: [report] });
  }
}
const live =
  (node, since = undefined) =>
  () =>
    deliver(node, now() - START, now() - START, since);
const spans = () => record.incidents().map((each) => [each.startSeconds - START, each.endSeconds - START, each.state]);
function crashAndWait(seconds) {
  record.store.close();
  vi.advanceTimersByTime(seconds * 1000);
  record = openRecord(at(`data-${folderCount}`));
}

it('commits an incident before it tells of it, on the first evidence', async () => {
  const seenByOthers = [];
  record.events.on('incident', (event) => {
    const other = new Sqlite(at(`data-${folderCount}`, 'lapwing.sqlite'), { readonly: true });
    seenByOthers.push([event, other.prepare('SELECT count(*) FROM announcements').pluck().get()]);
    other.close();
  });
  await local()();
  expect(seenByOthers).toEqual([['opened', 1]]);
  await pass(11);
  expect(seenByOthers.at(-1)).toEqual(['ended', 2]);
});

it('bridges 10 s and no more', async () => {
  await pass(2, local());
  await pass(9);
  await pass(2, local('yard'));
  await pass(11);
  await pass(1, local());
  expect(spans()).toEqual([
    [0, 13, 'ended'],
    [24, 25, 'open'],
  ]);
  expect(record.announced()).toEqual(['opened', 'ended', 'opened']);
});

it('keeps the track from before the alarm, the latest bearings, and where they cross', async () => {
  await pass(8, () =>
    record.recorder.takeLocal({ ...droneReport('west', now(), { sinceSeconds: START }), evidence: [] }),
  );
  const west = local('west', { bearing: { azimuthDegrees: 45, from: { latitudeDegrees: 0, longitudeDegrees: 10 } } });
  const east = local('east', {
    bearing: { azimuthDegrees: 315, from: { latitudeDegrees: 0, longitudeDegrees: 10.004 } },
  });
  await pass(2, () => west().then(east));
  const [{ id, bearings, position }] = record.incidents();
  expect(record.store.trackPoints(id, 'west')[0].timeSeconds - START).toBe(3);
  expect(bearings.map(({ timeSeconds }) => timeSeconds - START)).toEqual([10, 10]);
  expect(position.latitudeDegrees).toBeCloseTo(0.002, 4);
  expect(position.longitudeDegrees).toBeCloseTo(10.002, 4);
});

it('locates a drone that a crowd of sources sees', async () => {
  const ring = Array.from({ length: 60 }, (_, place) => {
    const angle = (6 * place * Math.PI) / 180;
    const from = { latitudeDegrees: -0.002 * Math.cos(angle), longitudeDegrees: 10 - 0.002 * Math.sin(angle) };
    return local(`cam-${place}`, { bearing: { azimuthDegrees: 6 * place, from } });
  });
  await pass(1, () => Promise.all(ring.map((report) => report())));
  const [{ bearings, position }] = record.incidents();
  expect(bearings).toHaveLength(60);
  expect(position).toMatchObject({ latitudeDegrees: expect.closeTo(0, 4), longitudeDegrees: expect.closeTo(10, 4) });
});

describe('after a crash', () => {
  it('resumes an incident whose drone is still there', async () => {
    await pass(3, local());
    crashAndWait(20);
    await pass(3);
    await pass(2, local());
    expect(spans()).toEqual([[0, 28, 'open']]);
    expect(record.announced()).toEqual(['opened']);
  });

  it.each([
    [1, 16],
    [3600, 0.5],
  ])('ends one whose drone has gone, %d s later', async (downSeconds, withinSeconds) => {
    await pass(3, local());
    crashAndWait(downSeconds);
    await pass(withinSeconds);
    expect(spans()).toEqual([[0, 3, 'ended']]);
    expect(record.announced()).toEqual(['opened', 'ended']);
  });

  it('ends one that now lies in the future, and still alarms', async () => {
    await pass(3, local());
    vi.setSystemTime(Date.now() - 3600_000);
    crashAndWait(1);
    await pass(1, local());
    expect(record.announced()).toEqual(['opened', 'ended', 'opened']);
  });
});

describe('when the clock is set', () => {
  it.each([3600, -3600, 8, -8])('by %d s, one flight stays one incident of its true length', async (stepSeconds) => {
    await pass(3, local());
    const inFlight = droneReport('gate', now(), { sinceSeconds: START });
    vi.setSystemTime(Date.now() + stepSeconds * 1000);
    await record.recorder.takeLocal(inFlight);
    await pass(3, local());
    await pass(9.5);
    expect(spans()).toEqual([[stepSeconds, stepSeconds + 6, 'open']]);
    await pass(1);
    expect(record.announced()).toEqual(['opened', 'ended']);
  });

  it('back over an earlier incident, a new drone still alarms', async () => {
    await pass(20, local());
    await pass(20);
    vi.setSystemTime((START + 5) * 1000);
    await pass(2, local());
    expect(record.announced()).toEqual(['opened', 'ended', 'opened']);
  });

  it('years ahead, retention waits a day before it believes it', () => {
    const prune = vi.fn(async (_nowSeconds: number) => {});
    const stop = keepPruning({ prune }, quietLog);
    vi.setSystemTime(Date.now() + 1e11);
    vi.advanceTimersByTime(3600_000);
    expect(prune).toHaveBeenLastCalledWith(START + 3600);
    vi.advanceTimersByTime(86_400_000);
    expect(prune).toHaveBeenLastCalledWith(now());
    stop();
  });
});

describe('evidence from nodes', () => {
  it('records a flight that is long over with no alarm, and only once when it is read again', async () => {
    const alarms = [];
    record.events.on('incident', () => alarms.push(record.recorder.isAlarming));
    vi.advanceTimersByTime(600_000);
    for (const _ of ['first', 'again']) {
      await deliver('north', 0, 4, 0);
      await record.recorder.settle();
      await deliver('north', 4.5, 8, 0);
      await deliver('north', 8.5, 23);
      await record.recorder.settle();
      expect(spans()).toEqual([[0, 8, 'ended']]);
      crashAndWait(0);
    }
    expect(record.incidents()[0].isLate).toBe(true);
    expect(record.announced()).toEqual(['ended']);
    expect(alarms).not.toContain(true);
  });

  it('joins the incident that another node raised at the time', async () => {
    await pass(5, live('north', 0));
    await pass(60, live('north'));
    await deliver('south', 3, 12, 3);
    await record.recorder.settle();
    expect(spans()).toEqual([[0, 12, 'ended']]);
    expect(record.incidents()[0]).toMatchObject({
      isLate: false,
      witnesses: [{ source: 'north/cam' }, { source: 'south/cam' }],
    });
    expect(record.announced()).toEqual(['opened', 'ended']);
  });

  it('holds an incident open while its node is cut off, so that one flight is one incident', async () => {
    await pass(5, live('north', 0));
    await pass(40, live('south'));
    await deliver('north', 5.5, 45, 0);
    await pass(5, live('north', 0));
    await pass(11, live('north'));
    expect(spans()).toEqual([[0, 50, 'ended']]);
    expect(record.announced()).toEqual(['opened', 'ended']);
  });

  it('alarms again if the backlog shows that the drone left and another came', async () => {
    await pass(5, live('north', 0));
    await pass(40);
    await deliver('north', 5.5, 29.5);
    await deliver('north', 30, 45, 30);
    await pass(1, live('north', 30));
    expect(spans()).toEqual([
      [0, 5, 'ended'],
      [30, 46, 'open'],
    ]);
  });

  it('gives up holding after two minutes, and then alarms anew, with no overlap', async () => {
    await pass(5, live('north', 0));
    await pass(125);
    await deliver('north', 5.5, 100, 0);
    await record.recorder.settle();
    await deliver('north', 100.5, 130, 0);
    await pass(1, live('north', 0));
    expect(spans()).toEqual([
      [0, 100, 'ended'],
      [100, 131, 'open'],
    ]);
  });

  it('alarms once for a drone that came during an outage and is still there', async () => {
    vi.advanceTimersByTime(60_000);
    await deliver('north', 0, 30, 0);
    await record.recorder.settle();
    expect(record.recorder.isAlarming).toBe(false);
    await deliver('north', 30.5, 60, 0);
    await record.recorder.settle();
    expect(record.incidents()).toMatchObject([{ startSeconds: START, alertedSeconds: START + 60, isLate: false }]);
    expect(record.announced()).toEqual(['opened']);
  });

  it('lets no node hold an incident open from the future', async () => {
    await deliver('north', 9000, 9000, 9000);
    await pass(11, live('north'));
    expect(spans()).toEqual([[0, 0, 'ended']]);
  });
});
