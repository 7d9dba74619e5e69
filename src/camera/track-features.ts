// Sums up a track's last seconds for the track networks. Steps are a tenth of a second at any frame rate.
import { distanceBetween, type Point } from '../core/box.js';
import { clamp, dot, mean, quantile } from '../core/numbers.js';
import { type Sighting, travelBetween } from './sighting.js';

export const STEP_SECONDS = 0.095;
export const FEWEST_STEPS = 4;
/** The slow differences span this many steps, which averages a wing beat out. */
const SLOW_STEPS = 4;

export interface TrackFeatures {
  readonly seconds: number;
  /** Birds flap and swerve, aircraft fly straight, and drones hover, climb and tilt. */
  readonly motion: number[];
  /** Clutter is faint, doubtful, and either still or jumpy. */
  readonly credibility: number[];
}

/** `undefined` until the track is long enough to show an acceleration. */
export function trackFeatures(sightings: readonly Sighting[]): TrackFeatures | undefined {
  const steps: Sighting[] = [];
  for (let index = sightings.length - 1; index >= 0; index--) {
    const sighting = sightings[index]!;
    if (steps.length === 0 || steps[0]!.timeSeconds - sighting.timeSeconds >= STEP_SECONDS) steps.unshift(sighting);
  }
  if (steps.length < FEWEST_STEPS) return undefined;
  const slow = Math.min(SLOW_STEPS, (steps.length - 1) >> 1);
  const times = steps.map(({ timeSeconds }) => timeSeconds);
  const seconds = times.at(-1)! - times[0]!;

  const path = steps.map(({ blob: { centre }, offset }) => ({ x: centre.x - offset.x, y: centre.y - offset.y }));
  const velocities = (lag: number): Point[] =>
    pairsOf(path, lag, (from, to, at) => {
      const elapsed = times[at + lag]! - times[at]!;
      return { x: (to.x - from.x) / elapsed, y: (to.y - from.y) / elapsed };
    });
  const [quick, steady] = [velocities(1), velocities(slow)];
  const drift = { x: mean(steady.map(({ x }) => x)), y: mean(steady.map(({ y }) => y)) };
  const speed = log(mean(steady.map((velocity) => distanceBetween(velocity, { x: 0, y: 0 }))), 1);
  const jitter = log(quantile(pairsOf(quick, 1, distanceBetween), 0.5), 1);
  const swerve = log(mean(pairsOf(steady, slow, distanceBetween)), 0.5);
  const series = (read: (blob: Sighting['blob']) => number): number[] => steps.map(({ blob }) => read(blob));
  const shapes = [
    series(({ area }) => Math.log(area)),
    series(({ spreadX }) => Math.log(spreadX)),
    series(({ spreadY }) => Math.log(spreadY)),
    series(({ slant }) => slant),
  ];
  const change = (values: readonly number[], lag: number): number =>
    log(mean(pairsOf(values, lag, (from, to) => Math.abs(to - from))), 0.01);
  const size = mean(shapes[0]!) / 2;
  const odds = steps.map(({ presence }) => clamp(Math.log(presence / (1 - presence)), -3, 7));
  return {
    seconds,
    motion: [
      Math.log(seconds),
      speed,
      jitter,
      swerve,
      log(mean(steady.map(({ y }) => Math.abs(y))), 0.5),
      log(mean(steady.map((velocity) => distanceBetween(velocity, drift))), 0.5),
      log(mean(pairsOf(quick, 1, (from, to) => Math.abs(to.x - from.x))), 1),
      log(mean(pairsOf(quick, 1, (from, to) => Math.abs(to.y - from.y))), 1),
      size,
      mean(shapes[1]!) - mean(shapes[2]!),
      log(mean(shapes[3]!.map(Math.abs)), 0.02),
      log(quantile(shapes[3]!, 0.9) - quantile(shapes[3]!, 0.1), 0.02),
      ...(['x', 'y'] as const).map((axis) =>
        log(
          wanderOf(
            times,
            path.map((point) => point[axis]),
          ),
          0.05,
        ),
      ),
      ...[...shapes, steps.map(({ contrastLevels }) => log(contrastLevels, 4))].flatMap((values) => [
        change(values, 1),
        change(values, slow),
      ]),
    ],
    credibility: [
      Math.log(seconds),
      speed,
      jitter,
      swerve,
      log(Math.max(...steps.map((step) => travelBetween(steps[0]!, step))), 0.5),
      mean(odds),
      quantile(odds, 0.25),
      Math.min(1, ((steps.length - 1) * 0.125) / seconds),
      log(
        quantile(
          steps.map(({ contrastLevels }) => contrastLevels),
          0.5,
        ),
        4,
      ),
      Math.min(2, size),
      change(shapes[0]!, 1),
    ],
  };
}

function log(value: number, floor: number): number {
  return Math.log(value + floor);
}

function pairsOf<T, Result>(
  values: readonly T[],
  lag: number,
  compare: (from: T, to: T, at: number) => Result,
): Result[] {
  return values.slice(lag).map((to, at) => compare(values[at]!, to, at));
}

/** The mean distance from the steady course that fits best. */
function wanderOf(times: readonly number[], places: readonly number[]): number {
  const centred = (values: readonly number[], middle = mean(values)): number[] => values.map((value) => value - middle);
  const [time, place] = [centred(times), centred(places)];
  const speed = dot(time, place) / dot(time, time);
  return mean(place.map((value, at) => Math.abs(value - speed * time[at]!)));
}
