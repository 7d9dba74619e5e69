import { mkdirSync, statSync } from 'node:fs';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { decode, evidenceSchema } from '../../../src/station/nats/messages.js';
import { Outbox } from '../../../src/station/nats/outbox.js';
import { Spool } from '../../../src/station/nats/spool.js';
import { scratchFolder } from '../../sources/media.js';
import { droneReport, emptyReport } from '../reports.js';

const at = scratchFolder();
const now = () => Date.now() / 1000;
const drone = () => droneReport('cam', now(), { sinceSeconds: now() });
let outbox: Outbox;

beforeEach(({ task }) => {
  vi.useFakeTimers({ now: 1_800_000_000_000 });
  mkdirSync(at(task.id));
  outbox = new Outbox(at(task.id), 1, () => false);
});
afterEach(() => {
  outbox.close();
  vi.restoreAllMocks().useRealTimers();
});

function sent() {
  const messages = [];
  for (let batch = outbox.next(1000); batch; batch = outbox.next(1000)) {
    messages.push(...batch.messages.map(({ text }) => decode(evidenceSchema, Buffer.from(text))));
    batch.markSent();
  }
  return messages;
}
function every(milliseconds, count, report) {
  for (let step = 0; step < count; step++) {
    outbox.add(report());
    vi.advanceTimersByTime(milliseconds);
  }
}

it('sends nothing of an empty sky, the first evidence at once, then ten messages a second, and the quiet after', () => {
  outbox.offset.measure(now(), 0);
  every(500, 4, () => emptyReport('cam', now()));
  expect(sent()).toEqual([]);
  outbox.add(drone());
  expect(sent()).toHaveLength(1);
  every(10, 200, drone);
  expect(sent().map(({ reports }) => reports.length)).toEqual(Array(20).fill(10));
  every(1000, 60, () => emptyReport('cam', now()));
  expect(sent()).toHaveLength(15);
});

it("gives each message the offset of the clock that stamped it, even one set before the hub's first answer", () => {
  const trueSeconds = () => 1_900_000_000 + performance.now() / 1000;
  const times = [];
  const see = () => {
    times.push(trueSeconds());
    every(1000, 1, drone);
  };
  see();
  vi.setSystemTime(trueSeconds() * 1000 + 7000);
  see();
  expect(outbox.next(0)).toBeUndefined();
  outbox.offset.measure(trueSeconds() - 0.1, 0.2);
  see();
  vi.setSystemTime(trueSeconds() * 1000);
  see();
  const corrected = sent().flatMap(({ reports, clockOffsetSeconds }) =>
    reports.map((each) => each.timeSeconds - clockOffsetSeconds),
  );
  expect(corrected).toEqual(times.map((seconds) => expect.closeTo(seconds, 2)));
});

it('stays within its size by dropping what holds no evidence first, and then the oldest', ({ task }) => {
  const path = at(task.id, 'small.sqlite');
  const spool = new Spool(path, 101_000);
  const add = (timeSeconds, isVital) => spool.add({ body: 'x'.repeat(10_000), offsetSeconds: 0, timeSeconds }, isVital);
  const kept = () => spool.oldest(Infinity).map(({ timeSeconds }) => timeSeconds);
  for (let second = 0; second < 100; second++) add(second, second < 8);
  expect(kept()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 98, 99]);
  for (let second = 100; second < 112; second++) add(second, true);
  expect([kept()[0], spool.droppedCount]).toEqual([102, 102]);
  spool.close();
  expect(statSync(path).size).toBeLessThan(200_000);
});

it('keeps messages in memory, in order, when the disk refuses them', () => {
  outbox.offset.measure(now(), 0);
  every(1000, 1, drone);
  vi.spyOn(Spool.prototype, 'add').mockImplementationOnce(() => {
    throw new Error('database or disk is full');
  });
  every(1000, 2, drone);
  expect(sent().map(({ timeSeconds }) => timeSeconds - 1_800_000_000)).toEqual([0, 1, 2]);
});
