import { expect, it } from 'vitest';
import { Pace } from '../../../src/sources/live/pace.js';
import { ownClock } from './clock.js';

/** A simulated source at 30 a second. Each item is stamped `stampOf(when it was made)`, and costs `costOf(that)`. */
async function run({
  seconds,
  unit = 'frames',
  supply = 'stream',
  stampOf = (made) => made,
  arrivalOf = (made) => made,
  costOf = (_) => 0.001,
}) {
  const clock = ownClock();
  const pace = new Pace(unit, clock);
  pace.supply = supply;
  const taken = [];
  for (let index = 0; index < 30 * seconds; index++) {
    const made = index / 30;
    pace.ask();
    clock.now = Math.max(clock.now, 100 + arrivalOf(made));
    if (!(await pace.admit(stampOf(made)))) continue;
    const delay = clock.now - 100 - made;
    taken.push({ made, delay, ageError: pace.ageOf(stampOf(made)) - delay, isOverloaded: pace.isOverloaded });
    clock.now += costOf(made);
  }
  return {
    pace,
    taken,
    elapsed: clock.now - 100,
    worst: (key) => taken.reduce((most, one) => Math.max(most, Math.abs(one[key])), 0),
  };
}

it.each([1.001, 0.999])('follows a clock that runs at %d of real time for an hour, and drops nothing', async (rate) => {
  for (const supply of ['stream', 'pipe']) {
    const { pace, worst } = await run({ seconds: 3600, supply, stampOf: (made) => 50 + rate * made });
    expect(pace.droppedCount).toBe(0);
    expect(worst('ageError')).toBeLessThan(0.05);
    expect(worst('delay')).toBeLessThan(0.05);
  }
});

it('thins frames under overload, counts them, and never falls behind', async () => {
  const { pace, taken } = await run({ seconds: 600, costOf: () => 0.1 });
  expect(pace.droppedCount + taken.length).toBe(pace.readCount);
  expect(taken.length / 600).toBeCloseTo(10, 0);
  expect(taken.filter(({ made, delay }) => delay > (made < 8 ? 1.7 : 0.7))).toEqual([]);
  expect(pace.isOverloaded).toBe(false);
});

it('says so while it drops too much to detect', async () => {
  const { taken, worst } = await run({ seconds: 40, costOf: (made) => (made > 10 && made < 20 ? 0.4 : 0.001) });
  const overloaded = taken.filter(({ isOverloaded }) => isOverloaded).map(({ made }) => made);
  expect(overloaded[0]).toBeGreaterThan(10);
  expect(overloaded[0]).toBeLessThan(14.5);
  expect(overloaded.at(-1)).toBeLessThan(24);
  expect(worst('delay')).toBeLessThan(1.3);
});

it('drops samples in long runs', async () => {
  const { taken, pace, worst } = await run({ seconds: 60, unit: 'samples', costOf: () => 0.05 });
  const breaks = taken.filter(({ made }, place) => place > 0 && made - taken[place - 1].made > 0.05);
  expect(pace.droppedCount / breaks.length).toBeGreaterThan(15);
  expect(worst('delay')).toBeLessThan(0.9);
});

it.each([
  ['stream', 3600],
  ['stream', -1.5],
  ['pipe', 3600],
  ['pipe', -60],
])("recovers when a %s's clock steps by %d s", async (supply, step) => {
  const { taken } = await run({ seconds: 30, supply, stampOf: (made) => made + (made > 10 ? step : 0) });
  const later = taken.filter(({ made }) => made >= 15);
  expect(later).toHaveLength(15 * 30);
  expect(Math.abs(later.at(-1).ageError) + later.at(-1).delay).toBeLessThan(0.1);
});

it.each(['frames', 'samples'])('drops no %s that come in bursts of 2 s', async (unit) => {
  const { pace } = await run({ seconds: 60, unit, arrivalOf: (made) => 2 * Math.ceil(made / 2) });
  expect(pace.droppedCount).toBe(0);
});

it('gives up a stream whose decoder cannot keep up', async () => {
  await expect(run({ seconds: 30, arrivalOf: (made) => 1.5 * made })).rejects.toThrow('falls behind');
});

it('holds a recording, and a file poured into a pipe, to real speed', async () => {
  expect((await run({ seconds: 20, supply: 'recording', arrivalOf: () => 0 })).elapsed).toBeCloseTo(20, 0);
  expect((await run({ seconds: 20, supply: 'pipe', arrivalOf: () => 0 })).elapsed).toBeGreaterThan(17);
});
