// Angles between directions in the sky.
import { type Aim, degreesOf, unitVectorOf, type Vector } from '../../core/angles.js';
import { clamp, dot } from '../../core/numbers.js';

export function aimOf([east, north, up]: Vector): Aim {
  return {
    azimuthDegrees: degreesOf(Math.atan2(east, north)),
    elevationDegrees: degreesOf(Math.atan2(up, Math.hypot(east, north))),
  };
}

export function degreesBetween(a: Aim, b: Aim): number {
  return degreesOf(Math.acos(clamp(dot(unitVectorOf(a), unitVectorOf(b)), -1, 1)));
}
