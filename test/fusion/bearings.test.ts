import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compassDegrees, degreesOf, radiansOf, turnDegrees } from '../../src/core/angles.js';
import { boxAround } from '../../src/core/box.js';
import { Random } from '../../src/core/random.js';
import { directionInPicture } from '../../src/fusion/bearings/camera.js';
import { LocalPlane } from '../../src/fusion/bearings/local-plane.js';
import { locate } from '../../src/fusion/bearings/locate.js';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const geo = (latitudeDegrees, longitudeDegrees) => ({ latitudeDegrees, longitudeDegrees });
const HOME = geo(56.67, 12.86);
const at = (x, y, origin = HOME) => new LocalPlane(origin).geoPointOf({ x, y });

function azimuthBetween(from, to) {
  const { x, y } = new LocalPlane(from).pointOf(new LocalPlane(to));
  return compassDegrees(degreesOf(Math.atan2(x, y)));
}

const bearing = (source, from, azimuthDegrees, rest = {}) => {
  return { source, from, azimuthDegrees, timeSeconds: 100, elevationDegrees: undefined, deviationDegrees: 2, ...rest };
};
const toward = (source, from, to, rest = {}) => bearing(source, from, azimuthBetween(from, to), rest);
const metresBetween = (a, b) => new LocalPlane(a).metresTo(new LocalPlane(b));

describe('a camera', () => {
  const picture = { width: 640, height: 480 };
  const level = { azimuthDegrees: 350, tiltDegrees: 0, rollDegrees: 0, fieldOfViewDegrees: 90 };
  const aimAt = (pose, x, y) => directionInPicture({ ...level, ...pose }, picture, boxAround({ x, y }, 4, 4));

  test.each([
    ['the middle', { tiltDegrees: 20 }, [320, 240], 350, 20],
    ['the right edge', {}, [640, 240], 35, 0],
    ['half way out, which is more than half the angle', {}, [480, 240], 16.565, 0],
    ['the top', {}, [320, 0], 350, 36.87],
    ['the right edge, rolled clockwise until that side is down', { rollDegrees: 90 }, [640, 240], 350, -45],
    ['past the zenith', { tiltDegrees: 80 }, [320, 0], 170, 63.13],
  ])('points at %s', (_, pose, [x, y], azimuthDegrees, elevationDegrees) => {
    expect(aimAt(pose, x, y).azimuthDegrees).toBeCloseTo(azimuthDegrees, 2);
    expect(aimAt(pose, x, y).elevationDegrees).toBeCloseTo(elevationDegrees, 2);
  });

  test('keeps the angle between a pixel and its axis, whatever its pose', () => {
    const pose = fc.record({ tiltDegrees: between(-80, 80), rollDegrees: between(-180, 180) });
    const property = fc.property(pose, between(0, 640), between(0, 480), (pose, x, y) => {
      const found = aimAt(pose, x, y);
      const [tilt, up, turn] = [pose.tiltDegrees, found.elevationDegrees, found.azimuthDegrees - 350].map(radiansOf);
      const cosine = Math.sin(tilt) * Math.sin(up) + Math.cos(tilt) * Math.cos(up) * Math.cos(turn);
      expect(cosine).toBeCloseTo(320 / Math.hypot(320, x - 320, y - 240), 9);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('locate', () => {
  const [west, east, north, drone] = [at(-200, 0), at(200, 0), at(50, 600), at(40, 250)];

  test('agrees with the lengths of a degree on WGS 84', () => {
    // At 60° a degree is 111,412 m of latitude and 55,800 m of longitude.
    const position = locate([bearing('a', geo(60, 10), 45), bearing('b', geo(60, 10.01), 315)]);
    expect(position.longitudeDegrees).toBeCloseTo(10.005, 6);
    expect((position.latitudeDegrees - 60) * 111_412).toBeCloseTo(279, 0);
  });

  test('is as right across the date line and at the poles as anywhere', () => {
    const origin = fc.oneof(
      fc.constantFrom(geo(-17, 180), geo(65, -179.9999), geo(90, 0), geo(-89.999, 77), geo(0, 0)),
      fc.record({ latitudeDegrees: between(-90, 90), longitudeDegrees: between(-180, 180) }),
    );
    const property = fc.property(origin, between(-100, 100), between(150, 400), (origin, x, y) => {
      const truth = at(x, y, origin);
      const position = locate([toward('a', at(-200, 0, origin), truth), toward('b', at(200, 0, origin), truth)]);
      expect(metresBetween(position, truth)).toBeLessThan(0.01);
      expect(Math.abs(position.longitudeDegrees)).toBeLessThanOrEqual(180);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    [2, HOME],
    [3, geo(-89.998, 179)],
    [5, geo(70, 180)],
  ])('holds a moving drone in its ellipse about 95 times in 100, from %i places', (count, origin) => {
    const random = new Random(count);
    let [givenCount, heldCount] = [0, 0];
    for (let trial = 0; trial < 2000; trial++) {
      const [x, y] = [random.normal(0, 400), random.normal(0, 400)];
      const [eastward, northward] = [random.normal(0, 8), random.normal(0, 8)];
      const bearings = Array.from({ length: count }, (_, index) => {
        const [fromX, fromY] = [random.uniform(-400, 400), random.uniform(-400, 400)];
        const [age, deviationDegrees] = [index && random.uniform(0, 1), random.uniform(0.5, 4)];
        const stated = at(random.normal(fromX, 2), random.normal(fromY, 2), origin);
        const seen = new LocalPlane(stated).azimuthFrom(
          new LocalPlane(origin),
          degreesOf(Math.atan2(x - age * eastward - fromX, y - age * northward - fromY)),
        );
        const azimuthDegrees = compassDegrees(random.normal(seen, deviationDegrees));
        return bearing(`${index}`, stated, azimuthDegrees, { deviationDegrees, timeSeconds: 100 - age });
      });
      const position = locate(bearings);
      if (!position) continue;
      givenCount++;
      const truth = at(x, y, origin);
      const turn = radiansOf(turnDegrees(position.orientationDegrees, azimuthBetween(position, truth)));
      const share = Math.hypot(Math.cos(turn) / position.semiMajorMetres, Math.sin(turn) / position.semiMinorMetres);
      if (share * metresBetween(position, truth) <= 1) heldCount++;
    }
    expect(givenCount).toBeGreaterThan(count === 2 ? 1000 : 1500);
    expect(heldCount / givenCount).toBeGreaterThan(0.925);
    expect(heldCount / givenCount).toBeLessThan(0.97);
  });

  test('follows one moving drone, by the latest bearing of each source', () => {
    const earlier = toward('a', west, at(25, 250), { timeSeconds: 99 });
    const position = locate([toward('a', west, drone), earlier, toward('b', east, drone)]);
    expect(metresBetween(position, drone)).toBeLessThan(0.01);
    expect(position.timeSeconds).toBe(100);
  });

  const other = at(-150, 420);
  test.each([
    ['no bearings', []],
    ['one bearing', [toward('a', west, drone)]],
    ['a sensor with no position', [toward('a', west, drone), bearing('b', undefined, 330)]],
    ['one place', [bearing('a', west, 10), bearing('b', at(-198, 0), 340)]],
    ['parallel rays', [bearing('a', west, 0), bearing('b', east, 0)]],
    ['nearly parallel rays', [bearing('a', west, 3), bearing('b', east, 357)]],
    ['a drone on the line between', [bearing('a', west, 88), bearing('b', east, 272)]],
    ['diverging rays', [bearing('a', west, 320), bearing('b', east, 40)]],
    ['a crossing behind one', [bearing('a', west, 45), bearing('b', east, 135)]],
    ['vague bearings', [west, east].map((from, at) => toward(`${at}`, from, drone, { deviationDegrees: 20 }))],
    ['a stale bearing', [toward('a', west, drone), toward('b', east, drone, { timeSeconds: 97 })]],
    ['the far side of the Earth', [bearing('a', geo(0, 0), 45), bearing('b', geo(0, 179.999), 45)]],
    ['a third that disagrees', [toward('a', west, drone), toward('b', east, drone), toward('c', north, other)]],
    ['two drones in one view', [toward('a', west, other), toward('a', west, drone), toward('b', east, other)]],
    [
      'two drones heard in turn',
      [toward('a', west, drone), toward('a', west, other, { timeSeconds: 99.8 }), toward('b', east, other)],
    ],
    [
      'rays that pass over one another',
      [toward('a', west, drone, { elevationDegrees: 5 }), toward('b', east, other, { elevationDegrees: 40 })],
    ],
  ])('gives no position for %s', (_, bearings) => expect(locate(bearings)).toBeUndefined());

  test('accepts elevations that agree', () => {
    const up = (from) => ({ elevationDegrees: degreesOf(Math.atan2(120, metresBetween(from, drone))) });
    expect(locate([toward('a', west, drone, up(west)), toward('b', east, drone, up(east))])).toBeDefined();
  });
});
