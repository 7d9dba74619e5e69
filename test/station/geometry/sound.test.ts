import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mean } from '../../../src/core/numbers.js';
import { Random } from '../../../src/core/random.js';
import { Ring } from '../../../src/dsp/arrays/ring.js';
import { hearOnArray } from '../../../src/lab/simulation/arrays/sound.js';
import { hiss, multirotor } from '../../../src/lab/simulation/sound/rotors.js';
import { RATE_HZ, Synthesiser } from '../../../src/lab/simulation/sound/synthesis.js';
import { elementsOf, errorOf, meterOf, square, stepOf } from './fixtures.js';

const ring = (count, radius) =>
  Array.from({ length: count }, (_, at) => (2 * Math.PI * at) / count).map((angle) => {
    return [radius * Math.sin(angle), radius * Math.cos(angle), 0];
  });

function heard(places, random, path = {}) {
  const sound = multirotor(new Synthesiser(random, 0.512));
  const direct = { sound, azimuthDegrees: 70, elevationDegrees: 40, rangeMetres: 200, snrDb: 10, ...path };
  return hearOnArray(places, [direct], random);
}

function bearingsOf(places, channels, array = {}) {
  const meter = meterOf('audio', { array: { elements: elementsOf(places), ...array } });
  for (let at = 0; at < channels[0].length; at += 1500)
    meter.hear(
      channels.map((channel) => channel.subarray(at, at + 1500)),
      RATE_HZ,
    );
  expect(meter.bearingsOf(stepOf(1, { evidence: [] }))).toEqual([]);
  return meter.bearingsOf(stepOf(1));
}

test('a ring gives back the end of its stream, however that was cut up', () => {
  const property = fc.property(fc.array(fc.nat(25)), (counts) => {
    const ring = new Ring(10);
    for (const count of counts) ring.write(Float32Array.from({ length: count }, (_, at) => ring.end + at));
    const held = new Float32Array(Math.min(10, ring.end));
    ring.read(ring.start, held);
    expect([...held]).toEqual([...held.keys()].map((at) => ring.end - held.length + at));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['a small square', square(0.065)],
  ['a wide square', square(2)],
  ['a triangle', ring(3, 0.15)],
  ['a tetrahedron', [...ring(3, 0.2), [0, 0, 0.28]]],
  ['a ring of eight', ring(8, 0.1)],
])('%s finds rotors in any direction', (_, places) => {
  const between = (min, max) => fc.integer({ min, max });
  const property = fc.property(between(0, 359), between(0, 65), (azimuthDegrees, elevationDegrees) => {
    const channels = heard(places, new Random(azimuthDegrees), { azimuthDegrees, elevationDegrees });
    const [bearing] = bearingsOf(places, channels, { azimuthDegrees: 100 });
    expect(errorOf(bearing, azimuthDegrees + 100)).toBeLessThan(2);
    if (elevationDegrees > 35 || bearing.elevationDegrees !== undefined)
      expect(Math.abs(bearing.elevationDegrees - elevationDegrees)).toBeLessThan(4);
  });
  fc.assert(property, { seed: 1, numRuns: 8 });
});

test.each([10, -5])('the stated deviation matches the error at %i dB, with microphones 1 mm out', (snrDb) => {
  const random = new Random(snrDb);
  const misses = Array.from({ length: 100 }).flatMap(() => {
    const built = square(0.2).map((place) => place.map((metres) => random.normal(metres, 0.001)));
    const path = { azimuthDegrees: random.uniform(0, 360), elevationDegrees: random.uniform(0, 45), snrDb };
    const bearings = bearingsOf(square(0.2), heard(built, random, path));
    return bearings.map((bearing) => errorOf(bearing, path.azimuthDegrees) / bearing.deviationDegrees);
  });
  expect(misses.length).toBeGreaterThan(snrDb > 0 ? 97 : 80);
  expect(mean(misses.map((miss) => Number(miss <= 2)))).toBeGreaterThan(0.9);
  expect(mean(misses.map((miss) => Number(miss <= 1)))).toBeLessThan(0.87);
});

test('noise, silence, one channel copied, a drone overhead and a lone pair give no bearing', () => {
  const [places, random] = [square(0.2), new Random(1)];
  const [channels, silence] = [heard(places, random), new Float32Array(8192)];
  const hopeless = [
    ...Array.from({ length: 20 }, () => heard(places, random, { snrDb: -100 })),
    places.map(() => silence),
    places.map(() => channels[0]),
    channels.map((channel) => channel.subarray(0, 100)),
    heard(places, random, { elevationDegrees: 90 }),
    [channels[0], channels[1], silence, silence],
  ];
  for (const channels of hopeless) expect(bearingsOf(places, channels)).toEqual([]);
  expect(errorOf(bearingsOf(places, channels.with(3, silence))[0], 70)).toBeLessThan(1);
});

test('a weaker hiss that narrowly outvotes the rotors gives no bearing, rather than its own', () => {
  const random = new Random(54);
  const synth = new Synthesiser(random, 0.512);
  const drone = { sound: multirotor(synth), azimuthDegrees: 70, elevationDegrees: 30, rangeMetres: 80, snrDb: 10 };
  const other = { ...drone, sound: hiss(synth), azimuthDegrees: 150, elevationDegrees: 5, snrDb: 4 };
  const [both, alone] = [[drone, other], [drone]].map((paths) =>
    bearingsOf(square(0.2), hearOnArray(square(0.2), paths, random)),
  );
  expect(both).toEqual([]);
  expect(errorOf(alone[0], 70)).toBeLessThan(1);
});

test('sound with the wrong number of channels is refused', () => {
  const stereo = [new Float32Array(9), new Float32Array(9)];
  expect(() => bearingsOf(square(0.2), stereo)).toThrow('mast: the array has 4 elements, but the sound has 2');
});
