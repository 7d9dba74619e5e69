// From the bearings of several places to one position, or to none when they do not warrant one.
import { compassDegrees, radiansOf, turnDegrees } from '../../core/angles.js';
import type { Bearing, Position } from '../../core/bearing.js';
import { distanceBetween } from '../../core/box.js';
import { clamp, quantile } from '../../core/numbers.js';
import { type Crossing, crossingOf, type Ray } from './crossing.js';
import { LocalPlane } from './local-plane.js';

type Sighting = Ray & Pick<Bearing, 'elevationDegrees'>;

/** A bearing that is this much older than the newest is left out. */
const OLDEST_SECONDS = 2;
/** One standard deviation along any one axis: of a drone's speed, and of a sensor's stated position. */
const SPEED_METRES_PER_SECOND = 8;
const SURVEY_METRES = 2;
/** Bearings of one source that differ faster than this are of two drones. */
const FASTEST_DEGREES_PER_SECOND = 30;
const LEAST_BASELINE_METRES = 10;
const LEAST_CROSSING = { degrees: 10, deviations: 3 };
const FARTHEST_METRES = 20_000;
/** Past this share of the range, the true region of doubt is no longer like an ellipse. */
const LONGEST_AXIS_SHARE = 0.5;
/** The normal deviate of the share (0.2%) of true crossings that are refused as inconsistent. */
const MISFIT_DEVIATE = 2.88;
/** Sensors do not state their heights, or the error of their elevations. */
const HEIGHT_SLACK = { metres: 15, degrees: 5 };

/** Takes all recent bearings, in any order, and uses the latest from each source that has a position. */
export function locate(bearings: readonly Bearing[]): Position | undefined {
  const placed = bearings.filter(({ from }) => from).sort((a, b) => b.timeSeconds - a.timeSeconds);
  if (!placed[0]) return undefined;
  const { timeSeconds, from } = placed[0];
  const latest = latestOfEachSource(placed.filter((bearing) => timeSeconds - bearing.timeSeconds <= OLDEST_SECONDS));
  if (!latest) return undefined;

  const plane = new LocalPlane(from!);
  const planes = latest.map((bearing) => new LocalPlane(bearing.from!));
  if (planes.some((other) => plane.metresTo(other) > 2 * FARTHEST_METRES)) return undefined;
  const sightings = latest.map((bearing, at) => ({
    ...bearing,
    ...plane.pointOf(planes[at]!),
    azimuthDegrees: plane.azimuthFrom(planes[at]!, bearing.azimuthDegrees),
    slackMetres: Math.hypot(SURVEY_METRES, SPEED_METRES_PER_SECOND * (timeSeconds - bearing.timeSeconds)),
  }));
  if (!sightings.some((a) => sightings.some((b) => crossesWell(a, b)))) return undefined;
  const crossing = crossingOf(sightings);
  if (!crossing || !isSound(crossing, sightings) || !agreeOnHeight(crossing, sightings)) return undefined;

  const { semiMajorMetres, semiMinorMetres } = crossing;
  const point = plane.geoPointOf(crossing);
  const orientationDegrees =
    compassDegrees(new LocalPlane(point).azimuthFrom(plane, crossing.orientationDegrees)) % 180;
  return { ...point, timeSeconds, semiMajorMetres, semiMinorMetres, orientationDegrees };
}

/** Nothing if a source has two drones, since there is no knowing which of them the others have. */
function latestOfEachSource(newestFirst: readonly Bearing[]): Bearing[] | undefined {
  const latest = new Map<string, Bearing>();
  const following = new Map<string, Bearing>();
  for (const bearing of newestFirst) {
    const next = following.get(bearing.source);
    if (!next) latest.set(bearing.source, bearing);
    else if (isAnotherDrone(bearing, next)) return undefined;
    following.set(bearing.source, bearing);
  }
  return [...latest.values()];
}

function isAnotherDrone(bearing: Bearing, next: Bearing): boolean {
  const seconds = next.timeSeconds - bearing.timeSeconds;
  const deviationDegrees = Math.hypot(bearing.deviationDegrees, next.deviationDegrees);
  // Bearings of one moment share most of their error, so less of it can explain a difference.
  const allowedDegrees = seconds === 0 ? deviationDegrees : 3 * deviationDegrees + FASTEST_DEGREES_PER_SECOND * seconds;
  return Math.abs(turnDegrees(bearing.azimuthDegrees, next.azimuthDegrees)) > allowedDegrees;
}

function crossesWell(a: Ray, b: Ray): boolean {
  const degrees = Math.abs(turnDegrees(a.azimuthDegrees, b.azimuthDegrees));
  const deviationDegrees = Math.hypot(a.deviationDegrees, b.deviationDegrees);
  const leastDegrees = Math.max(LEAST_CROSSING.degrees, LEAST_CROSSING.deviations * deviationDegrees);
  return distanceBetween(a, b) >= LEAST_BASELINE_METRES && Math.min(degrees, 180 - degrees) >= leastDegrees;
}

function isSound(crossing: Crossing, rays: readonly Ray[]): boolean {
  const rangesMetres = rays.map((ray) => distanceBetween(ray, crossing));
  return (
    Math.max(...rangesMetres) <= FARTHEST_METRES &&
    crossing.semiMajorMetres <= LONGEST_AXIS_SHARE * quantile(rangesMetres, 0.5) &&
    (rays.length === 2 || crossing.misfit <= worstMisfit(rays.length - 2))
  );
}

/** A quantile of chi-squared, by Wilson and Hilferty's cube. */
function worstMisfit(freedoms: number): number {
  const variance = 2 / (9 * freedoms);
  return freedoms * (1 - variance + MISFIT_DEVIATE * Math.sqrt(variance)) ** 3;
}

/** Any two azimuths cross somewhere, but rays to two different drones mostly pass over one another. */
function agreeOnHeight(crossing: Crossing, sightings: readonly Sighting[]): boolean {
  let [lowestMetres, highestMetres] = [-Infinity, Infinity];
  for (const sighting of sightings) {
    const { elevationDegrees, deviationDegrees } = sighting;
    if (elevationDegrees === undefined) continue;
    const slackDegrees = Math.max(HEIGHT_SLACK.degrees, 2 * deviationDegrees);
    const heightsMetres = [-1, 1].flatMap((further) => {
      const rangeMetres = Math.max(0, distanceBetween(sighting, crossing) + further * crossing.semiMajorMetres);
      const edgesDegrees = [elevationDegrees - slackDegrees, elevationDegrees + slackDegrees];
      return edgesDegrees.map((degrees) => rangeMetres * Math.tan(radiansOf(clamp(degrees, -90, 90))));
    });
    lowestMetres = Math.max(lowestMetres, Math.min(...heightsMetres) - HEIGHT_SLACK.metres);
    highestMetres = Math.min(highestMetres, Math.max(...heightsMetres) + HEIGHT_SLACK.metres);
  }
  return lowestMetres <= highestMetres;
}
