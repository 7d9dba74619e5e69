// Where rays on a plane cross, by weighted least squares on their angles.
import { degreesOf, radiansOf, turnDegrees } from '../../core/angles.js';
import type { Position } from '../../core/bearing.js';
import { distanceBetween, type Point } from '../../core/box.js';
import { sum } from '../../core/numbers.js';

/** From a point in metres east (x) and north (y). */
export interface Ray extends Point {
  readonly azimuthDegrees: number;
  readonly deviationDegrees: number;
  /** One standard deviation of a sideways error that does not grow with the range. */
  readonly slackMetres: number;
}

export interface Crossing extends Point, Pick<Position, 'semiMajorMetres' | 'semiMinorMetres' | 'orientationDegrees'> {
  /** The sum of the rays' squared misses, each in its own deviations. */
  readonly misfit: number;
}

/** A measure of how far the point lies along `x`, `y`. */
interface Constraint extends Point {
  readonly metres: number;
  readonly weight: number;
}

const ROUNDS = 6;
/** In standard deviations, the ellipse that holds 95%. */
const ELLIPSE_SCALE = Math.sqrt(-2 * Math.log(0.05));

/** Nothing, if they meet behind one of their starts. The rays must not all be parallel. */
export function crossingOf(rays: readonly Ray[]): Crossing | undefined {
  let crossing = solve(
    rays.map((ray) => {
      const side = sidewaysOf(ray.azimuthDegrees);
      return { ...side, metres: side.x * ray.x + side.y * ray.y, weight: ray.deviationDegrees ** -2 };
    }),
  );
  for (let round = 0; round < ROUNDS; round++) {
    const guess = crossing;
    if (!rays.every((ray) => Math.abs(turnDegrees(azimuthOf(ray, guess), ray.azimuthDegrees)) < 90)) return undefined;
    crossing = solve(rays.map((ray) => constraintOf(ray, guess)));
  }
  return crossing;
}

const azimuthOf = (from: Point, to: Point): number => degreesOf(Math.atan2(to.x - from.x, to.y - from.y));

function sidewaysOf(azimuthDegrees: number): Point {
  return { x: Math.cos(radiansOf(azimuthDegrees)), y: -Math.sin(radiansOf(azimuthDegrees)) };
}

function constraintOf(ray: Ray, guess: Point): Constraint {
  const [azimuthDegrees, rangeMetres] = [azimuthOf(ray, guess), distanceBetween(ray, guess)];
  const side = sidewaysOf(azimuthDegrees);
  const missMetres = rangeMetres * radiansOf(turnDegrees(azimuthDegrees, ray.azimuthDegrees));
  const weight = 1 / ((rangeMetres * radiansOf(ray.deviationDegrees)) ** 2 + ray.slackMetres ** 2);
  return { ...side, metres: side.x * guess.x + side.y * guess.y + missMetres, weight };
}

function solve(constraints: readonly Constraint[]): Crossing {
  const total = (a: keyof Constraint, b: keyof Constraint): number =>
    sum(constraints.map((each) => each.weight * each[a] * each[b]));
  const [xx, xy, yy] = [total('x', 'x'), total('x', 'y'), total('y', 'y')];
  const [xMetres, yMetres] = [total('x', 'metres'), total('y', 'metres')];
  const determinant = xx * yy - xy ** 2;
  const [x, y] = [(yy * xMetres - xy * yMetres) / determinant, (xx * yMetres - xy * xMetres) / determinant];
  const [middle, half] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  return {
    x,
    y,
    semiMajorMetres: ELLIPSE_SCALE / Math.sqrt(middle - half),
    semiMinorMetres: ELLIPSE_SCALE / Math.sqrt(middle + half),
    orientationDegrees: degreesOf(Math.atan2(-2 * xy, xx - yy) / 2),
    misfit: sum(constraints.map((each) => each.weight * (each.x * x + each.y * y - each.metres) ** 2)),
  };
}
