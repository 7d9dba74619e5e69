import { expect, test } from 'vitest';
import { bearingMeterFor, viewOf } from '../../../src/station/sensing/bearings.js';
import { elementsOf, schema, square, stepOf } from './fixtures.js';

const pose = { azimuthDegrees: -90, tiltDegrees: 60, fieldOfViewDegrees: 90 };
const array = { elements: elementsOf(square(0.2)) };
const sectors = { antennas: [0, 120, 240].map((azimuthDegrees) => ({ azimuthDegrees })), beamwidthDegrees: 120 };
const slanted = [0, 1, 2, 3].map((at) => [0.1 * at, 0.05 * at, at % 2]);

test.each([
  ['audio', { array: { elements: elementsOf(slanted) } }, 'front from back'],
  ['rf', { array: { elements: array.elements.slice(2) } }, 'front from back'],
  ['audio', { array: { elements: elementsOf(square(0)) } }, 'front from back'],
  ['audio', { array: { elements: array.elements.map((each) => ({ ...each, phaseDegrees: 5 })) } }, 'for a radio'],
  ['audio', { pose }, 'for a camera'],
  ['thermal', { array }, 'for microphones'],
  ['audio', { sectors }, 'for a radio'],
  ['rf', { array, sectors }, 'not both'],
])('refuses geometry that cannot work: %s, case %#', (sensor, geometry, cause) => {
  expect(schema.safeParse({ sensor, ...geometry }).error.issues[0].message).toContain(cause);
});

test("a camera's bearing carries its place, and its aim's error, which grows with elevation", () => {
  const station = { latitudeDegrees: 1, longitudeDegrees: 2 };
  const source = { ...schema.parse({ sensor: 'thermal', pose }), name: 'gate' };
  const step = stepOf(7, { evidence: [{ timeSeconds: 6, box: { x: 159, y: 127, width: 2, height: 2 } }] });
  const bearingsOf = (source) => bearingMeterFor(source, station).bearingsOf(step, { width: 320, height: 256 });
  expect(bearingsOf(source)).toEqual([
    {
      source: 'gate',
      timeSeconds: 6,
      azimuthDegrees: 270,
      elevationDegrees: expect.closeTo(60),
      deviationDegrees: expect.closeTo(4, 1),
      from: station,
    },
  ]);
  const position = { latitudeDegrees: 3, longitudeDegrees: 4 };
  expect(bearingsOf({ ...source, position })[0].from).toEqual(position);
  expect(bearingsOf({ ...source, pose: { ...source.pose, tiltDegrees: 90 } })).toEqual([]);
  expect(viewOf(source)).toEqual({ azimuthDegrees: 270, widthDegrees: expect.closeTo(126.87) });
  expect(bearingMeterFor({ name: 'bare', sensor: 'thermal', position }, station)).toBeUndefined();
});
