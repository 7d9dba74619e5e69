// From places on the Earth to pixels of the plan, with north up.
import { radiansOf, unitVectorOf } from '../../src/core/angles.js';
import type { GeoPoint } from '../../src/core/bearing.js';
import type { Point } from '../../src/core/box.js';
import { LocalPlane } from '../../src/fusion/bearings/local-plane.js';
import type { Size } from '../parts/picture.js';
import type { Source } from '../station/sources.js';

const LEAST_REACH_METRES = 150;
const FACED_METRES = 300;
const MARGIN_PIXELS = 34;
/** The scale moves in steps, so that the plan does not breathe as a drone moves. */
const STEPS_PER_DOUBLING = 2;

export interface Projection {
  readonly pixelsPerMetre: number;
  pixelOf(point: GeoPoint): Point;
}

export interface Placed extends Partial<Pick<Source, 'status' | 'view'>> {
  readonly name: string;
  readonly position: GeoPoint;
  /** The plan leaves room on this side of it. */
  readonly facingDegrees: number | undefined;
}

/** Centres the sensors (one or more) with the sky that they face, and zooms out until the drones fit too. */
export function fit(sensors: readonly Placed[], drones: readonly GeoPoint[], size: Size, zoom: number): Projection {
  const plane = new LocalPlane(sensors[0]!.position);
  const metresOf = (point: GeoPoint): Point => plane.pointOf(new LocalPlane(point));
  const middle = (values: number[]): number => (Math.min(...values) + Math.max(...values)) / 2;
  const fixed = sensors.flatMap(({ position, facingDegrees }) => {
    const at = metresOf(position);
    if (facingDegrees === undefined) return at;
    const [east, north] = unitVectorOf({ azimuthDegrees: facingDegrees, elevationDegrees: 0 });
    return [at, { x: at.x + FACED_METRES * east, y: at.y + FACED_METRES * north }];
  });
  const centre = { x: middle(fixed.map(({ x }) => x)), y: middle(fixed.map(({ y }) => y)) };

  const shown = [...fixed, ...drones.map(metresOf)];
  const scaleAlong = (axis: 'x' | 'y', pixels: number): number =>
    Math.max(1, pixels / 2 - MARGIN_PIXELS) /
    Math.max(LEAST_REACH_METRES, ...shown.map((point) => Math.abs(point[axis] - centre[axis])));
  const largest = Math.min(scaleAlong('x', size.width), scaleAlong('y', size.height));
  const pixelsPerMetre = zoom * 2 ** (Math.floor(STEPS_PER_DOUBLING * Math.log2(largest)) / STEPS_PER_DOUBLING);
  return {
    pixelsPerMetre,
    pixelOf(point): Point {
      const { x, y } = metresOf(point);
      return {
        x: size.width / 2 + (x - centre.x) * pixelsPerMetre,
        y: size.height / 2 - (y - centre.y) * pixelsPerMetre,
      };
    },
  };
}

/** The path of a sector that points north from 0, 0. */
export function wedge(widthDegrees: number, radius: number): string {
  const half = radiansOf(Math.min(widthDegrees, 359.9) / 2);
  const [x, y] = [radius * Math.sin(half), -radius * Math.cos(half)];
  return `M0 0L${-x} ${y}A${radius} ${radius} 0 ${Number(widthDegrees > 180)} 1 ${x} ${y}z`;
}

export const placed = ({ x, y }: Point, turnDegrees = 0): string => `translate(${x} ${y}) rotate(${turnDegrees})`;
