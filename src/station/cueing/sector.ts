// Where the camera should expect a drone, given bearings that other sensors took from where they stand.

import { degreesOf, radiansOf, turnDegrees } from '../../core/angles.js';
import type { Bearing, GeoPoint } from '../../core/bearing.js';
import { LocalPlane } from '../../fusion/bearings/local-plane.js';
import { locate } from '../../fusion/bearings/locate.js';

export interface Sector {
  readonly azimuthDegrees: number;
  readonly elevationDegrees: number | undefined;
  readonly deviationDegrees: number;
}

/** A bearing has no range, so the drone is taken to be between these distances from its sensor. */
const LIKELY_METRES = [30, 300] as const;
/** A camera cannot see what a sensor further off is sensing. */
const FURTHEST_METRES = 1000;
/** From further off than this, a sensor's elevation is not the camera's. */
const BESIDE_METRES = 10;

/** The surest first. A sensor is taken to stand beside the camera unless both positions are known. */
export function sectorsOf(bearings: readonly Bearing[], camera: GeoPoint | undefined): Sector[] {
  const sectors = bearings.flatMap((bearing) => (camera && bearing.from ? (seenFrom(camera, bearing) ?? []) : bearing));
  const position = camera && sectors.length > 0 && locate(bearings);
  if (position) {
    const { x: eastMetres, y: northMetres } = new LocalPlane(camera).pointOf(new LocalPlane(position));
    const metres = Math.hypot(eastMetres, northMetres);
    // The ellipse reaches 2.45 deviations.
    const deviationDegrees = azimuthOf(position.semiMajorMetres / 2.45, metres);
    const azimuthDegrees = azimuthOf(eastMetres, northMetres);
    if (metres < FURTHEST_METRES) sectors.push({ azimuthDegrees, elevationDegrees: undefined, deviationDegrees });
  }
  return sectors.sort((a, b) => a.deviationDegrees - b.deviationDegrees);
}

function seenFrom(camera: GeoPoint, bearing: Bearing): Sector | undefined {
  const [here, there] = [new LocalPlane(camera), new LocalPlane(bearing.from!)];
  const apartMetres = here.metresTo(there);
  if (apartMetres > FURTHEST_METRES) return undefined;
  const { x: eastMetres, y: northMetres } = here.pointOf(there);
  const radians = radiansOf(bearing.azimuthDegrees);
  const [near, far] = LIKELY_METRES.map((metres) =>
    azimuthOf(eastMetres + metres * Math.sin(radians), northMetres + metres * Math.cos(radians)),
  ) as [number, number];
  const spreadDegrees = turnDegrees(near, far);
  return {
    azimuthDegrees: near + spreadDegrees / 2,
    elevationDegrees: apartMetres < BESIDE_METRES ? bearing.elevationDegrees : undefined,
    deviationDegrees: Math.hypot(bearing.deviationDegrees, spreadDegrees / 3),
  };
}

function azimuthOf(east: number, north: number): number {
  return degreesOf(Math.atan2(east, north));
}
