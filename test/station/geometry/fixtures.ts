import { z } from 'zod';
import { turnDegrees } from '../../../src/core/angles.js';
import { bearingMeterFor } from '../../../src/station/sensing/bearings.js';
import { checkGeometry, geometryShape } from '../../../src/station/sensing/geometry-config.js';

export const schema = z.object({ sensor: z.string(), ...geometryShape }).superRefine(checkGeometry);

/** Its mount is taken as exact unless the geometry says otherwise. */
export function meterOf(sensor, geometry) {
  const [[key, mount]] = Object.entries(geometry);
  const source = schema.parse({ sensor, [key]: { deviationDegrees: 0.01, ...mount } });
  return bearingMeterFor({ ...source, name: 'mast' }, undefined);
}

export const elementsOf = (places) =>
  places.map(([rightMetres, forwardMetres, upMetres = 0]) => ({ rightMetres, forwardMetres, upMetres }));

export const square = (side) => [0, side].flatMap((right) => [0, side].map((forward) => [right, forward, 0]));

export const stepOf = (timeSeconds, rest = {}) => {
  return { timeSeconds, evidence: [{ timeSeconds, score: 1 }], cues: [], health: [], ...rest };
};

export const errorOf = (bearing, azimuthDegrees) => Math.abs(turnDegrees(azimuthDegrees, bearing.azimuthDegrees));
