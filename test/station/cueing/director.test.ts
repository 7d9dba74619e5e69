import { describe, expect, it } from 'vitest';
import { type Aim, turnDegrees } from '../../../src/core/angles.js';
import type { Bearing } from '../../../src/core/bearing.js';
import { boxAround } from '../../../src/core/box.js';
import type { Cue } from '../../../src/core/evidence.js';
import { LocalPlane } from '../../../src/fusion/bearings/local-plane.js';
import { placeInPicture } from '../../../src/lab/simulation/ptz/sky-view.js';
import { cueingSchema } from '../../../src/station/cueing/config.js';
import { degreesBetween } from '../../../src/station/cueing/directions.js';
import { Director } from '../../../src/station/cueing/director.js';
import { PoseLog } from '../../../src/station/cueing/pose-log.js';
import { nextLook } from '../../../src/station/cueing/search.js';
import { sectorsOf } from '../../../src/station/cueing/sector.js';
import { ONVIF, PICTURE } from './closed-loop.js';

const HERE = { latitudeDegrees: 52, longitudeDegrees: 0 };
const at = (x: number, y: number) => new LocalPlane(HERE).geoPointOf({ x, y });
const BEARING: Bearing = {
  source: 'array',
  timeSeconds: 0,
  azimuthDegrees: 0,
  elevationDegrees: 20,
  deviationDegrees: 5,
  from: HERE,
};
const aim = (azimuthDegrees: number, elevationDegrees = 20): Aim => ({ azimuthDegrees, elevationDegrees });

/** Where an instant camera points in each tenth of a second, with a bearing to the north. */
function direct(things: (time: number) => [Aim, Cue['scores']][], seconds: number): Aim[] {
  const { pan, tilt } = ONVIF;
  const config = cueingSchema.parse({
    source: 'ptz',
    url: 'http://127.0.0.1',
    pan,
    tilt,
    fieldOfViewDegrees: 45,
    latencySeconds: 0,
  });
  const poses = new PoseLog();
  const director = new Director(config, poses);
  let pose = aim(0);
  return Array.from({ length: 10 * seconds }, (_, tick) => {
    const timeSeconds = tick / 10;
    poses.add(timeSeconds, pose);
    const cues = things(timeSeconds).flatMap(([where, scores]): Cue[] => {
      const centre = placeInPicture(where, pose, { ...PICTURE, fieldOfViewDegrees: 45 });
      const isInView = centre && Math.abs(centre.x - 160) < 160 && Math.abs(centre.y - 128) < 128;
      return isInView
        ? [{ sensor: 'thermal', sinceSeconds: 0, timeSeconds, scores, box: boxAround(centre, 9, 9) }]
        : [];
    });
    const report = { sensor: 'thermal' as const, timeSeconds, evidence: [], cues: [], bearings: [] };
    director.hear({ ...report, source: 'array', bearings: [{ ...BEARING, timeSeconds }] }, timeSeconds);
    director.hear({ ...report, source: 'ptz', cues }, timeSeconds);
    if (director.isEngaged(timeSeconds, PICTURE)) pose = director.aimAt(timeSeconds, PICTURE) ?? pose;
    return pose;
  });
}

const isOn = (target: Aim) => (pose: Aim) => degreesBetween(pose, target) < 0.5;

describe('the director', () => {
  it('passes over a bird', () => {
    expect(direct(() => [[aim(11, 27), { drone: 0.05, bird: 0.9 }]], 5).some(isOn(aim(11, 27)))).toBe(false);
  });

  it('takes a closer look at an aircraft, and then searches on', () => {
    const onIt = direct(() => [[aim(11, 27), { drone: 0.1, airplane: 0.9 }]], 5).map(isOn(aim(11, 27)));
    expect([onIt[15], onIt[40]]).toEqual([true, false]);
  });

  it('leaves an aircraft for a drone, but not one drone for another', () => {
    const first =
      (scores: Cue['scores']) =>
      (time: number): [Aim, Cue['scores']][] =>
        time < 1
          ? [[aim(8), scores]]
          : [
              [aim(8), scores],
              [aim(-5), { drone: 0.99 }],
            ];
    expect(isOn(aim(-5))(direct(first({ drone: 0, airplane: 1 }), 2).at(-1)!)).toBe(true);
    expect(isOn(aim(8))(direct(first({ drone: 0.6 }), 4).at(-1)!)).toBe(true);
  });

  it('covers the whole sector with a narrow lens, the middle first', () => {
    const optics = { fieldOfViewDegrees: 24, aspect: 0.8, elevationDegrees: [0, 40] as const };
    const sector = { azimuthDegrees: 0, elevationDegrees: undefined, deviationDegrees: 10 };
    const looks: Aim[] = [];
    while (looks.length < 12) looks.push(nextLook(sector, looks, optics));
    expect(Math.abs(looks[0]!.azimuthDegrees)).toBeLessThan(3);
    for (const place of [-20, 0, 20].flatMap((across) => [5, 20, 35].map((up) => aim(across, up))))
      expect(Math.min(...looks.map((look) => degreesBetween(look, place)))).toBeLessThan(12);
  });
});

describe('a sector', () => {
  it('allows for a sensor that stands elsewhere, and ignores a distant one', () => {
    expect(sectorsOf([BEARING], HERE)).toEqual([{ azimuthDegrees: 0, elevationDegrees: 20, deviationDegrees: 5 }]);
    const [sector] = sectorsOf([{ ...BEARING, from: at(100, 0) }], HERE);
    // A drone 100 m north of that sensor is at 45 degrees.
    expect(Math.abs(sector!.azimuthDegrees - 45)).toBeLessThan(sector!.deviationDegrees);
    expect(sector!.elevationDegrees).toBeUndefined();
    expect(sectorsOf([{ ...BEARING, from: at(5000, 0) }], HERE)).toEqual([]);
  });

  it('points at the crossing of two bearings', () => {
    const sharp = { ...BEARING, deviationDegrees: 1, elevationDegrees: undefined };
    const bearings = [
      { ...sharp, from: at(100, 0) },
      { ...sharp, source: 'other', azimuthDegrees: 90, from: at(0, 200) },
    ];
    expect(turnDegrees(sectorsOf(bearings, HERE)[0]!.azimuthDegrees, 26.57)).toBeCloseTo(0, 0);
  });
});
