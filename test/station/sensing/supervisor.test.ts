import { expect, it } from 'vitest';
import { placeOnThreads } from '../../../src/station/sensing/placement.js';
import { Supervisor, TIMING } from '../../../src/station/sensing/supervisor.js';

/** Runs a scripted source. `behaviour(time)` is 'well', 'silent', 'refusing' or a problem. */
function supervise(seconds, behaviour, canReconnect = true) {
  const [opens, changes] = [[], []];
  let [time, link] = [0, undefined];
  const close = (problem) => {
    link = undefined;
    supervisor.closed({ problem, isFinal: false });
  };
  const open = () => {
    opens.push(time);
    link = { readCount: 0, droppedCount: 0, isDetecting: false, lastTrack: 0 };
  };
  const changed = () => changes.push([supervisor.standing.status, time]);
  const supervisor = new Supervisor({ canReconnect, input: 'pictures', open, drop: close, changed }, TIMING);
  supervisor.start(0);
  for (; time < seconds; time += 0.125) {
    const doing = behaviour(time);
    if (link && doing === 'refusing') close('refused');
    if (link && doing !== 'silent') link = { ...link, readCount: link.readCount + 1, isDetecting: true };
    if (link) supervisor.feel({ ...link, problem: doing === 'frozen' ? doing : undefined });
    supervisor.tick(0.125);
  }
  const statuses = changes.filter(([status], place) => status !== changes[place - 1]?.[0]);
  return { opens, statuses, standing: supervisor.standing };
}

it('is blind within 5 s of a stall or a silent start, and reconnects', () => {
  const { statuses, opens } = supervise(30, (time) => (time > 10 && time < 20 ? 'silent' : 'well'));
  expect(statuses).toEqual([
    ['seeing', 0],
    ['blind', expect.closeTo(13, 0)],
    ['seeing', expect.closeTo(21, 0)],
  ]);
  expect(opens).toHaveLength(2);
  expect(supervise(5, () => 'silent').statuses).toEqual([['blind', expect.any(Number)]]);
});

it('never closes a stalled pipe', () => {
  const { statuses, opens } = supervise(200, (time) => (time > 10 && time < 100 ? 'silent' : 'well'), false);
  expect(statuses.map(([status]) => status)).toEqual(['seeing', 'blind', 'seeing']);
  expect(opens).toHaveLength(1);
});

it('sees again after a break, though its input comes in bursts 2 s apart', () => {
  const { statuses } = supervise(60, (time) => (time === 10 ? 'refusing' : time % 2 === 0 ? 'well' : 'silent'));
  expect(statuses.map(([status]) => status)).toEqual(['seeing', 'blind', 'seeing']);
});

it('backs off, tries for ever, and forgets once the source has settled', () => {
  const { opens, statuses, standing } = supervise(3700, (time) => (time < 3600 || time === 3690 ? 'refusing' : 'well'));
  const gaps = opens.slice(1).map((time, place) => time - opens[place]);
  expect(gaps.slice(1, 7)).toEqual([1, 2, 4, 8, 10, 10]);
  expect(opens.at(-1)).toBeLessThan(3691);
  expect(standing.restartCount).toBeGreaterThan(360);
  expect(statuses.map(([status]) => status)).toEqual(['blind', 'seeing', 'blind', 'seeing']);
});

it.each(['refusing', 'frozen'])('does not flap with a source that is %s every 6 s', (fault) => {
  const { statuses } = supervise(600, (time) => (time % 6 > 5 ? fault : 'well'));
  expect(statuses.length).toBeLessThanOrEqual(8);
  expect(statuses.at(-1)[0]).toBe('blind');
});

it('keeps heavy sources apart from light ones', () => {
  const groups = (sensors, cores) =>
    placeOnThreads(
      sensors.map((sensor) => ({ sensor })),
      cores,
    ).map((group) => group.map(({ sensor }) => sensor));
  expect(groups(['thermal', 'visible', 'audio', 'rf'], 2)).toEqual([['visible'], ['rf'], ['thermal', 'audio']]);
  expect(groups(Array(24).fill('thermal'), 2).map(({ length }) => length)).toEqual([12, 12]);
});
