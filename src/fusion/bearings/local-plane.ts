// A level plane that touches WGS 84 at one point. Going through the Earth's centre leaves no seam at 180° or the poles.
import { degreesOf, radiansOf, unitVectorOf, type Vector } from '../../core/angles.js';
import type { GeoPoint } from '../../core/bearing.js';
import type { Point } from '../../core/box.js';
import { dot } from '../../core/numbers.js';

const EQUATOR_RADIUS_METRES = 6_378_137;
const ECCENTRICITY_SQUARED = 6.69437999014e-3;

/** Its points are metres east (x) and north (y). It serves for some tens of kilometres. */
export class LocalPlane {
  private readonly origin: Vector;
  private readonly east: Vector;
  private readonly north: Vector;

  constructor(point: GeoPoint) {
    const [latitude, longitude] = [radiansOf(point.latitudeDegrees), radiansOf(point.longitudeDegrees)];
    const [sine, cosine] = [Math.sin(latitude), Math.cos(latitude)];
    const radius = EQUATOR_RADIUS_METRES / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine ** 2);
    const [x, y] = [Math.cos(longitude), Math.sin(longitude)];
    this.origin = [radius * cosine * x, radius * cosine * y, radius * (1 - ECCENTRICITY_SQUARED) * sine];
    this.east = [-y, x, 0];
    this.north = [-sine * x, -sine * y, cosine];
  }

  /** In a straight line, however far. */
  metresTo(other: LocalPlane): number {
    return Math.hypot(...this.offsetTo(other));
  }

  pointOf(other: LocalPlane): Point {
    const offset = this.offsetTo(other);
    return { x: dot(offset, this.east), y: dot(offset, this.north) };
  }

  geoPointOf(point: Point): GeoPoint {
    const [x, y, z] = this.spaceVectorOf(point.x, point.y).map((metres, axis) => metres + this.origin[axis]!);
    return {
      latitudeDegrees: degreesOf(Math.atan2(z!, (1 - ECCENTRICITY_SQUARED) * Math.hypot(x!, y!))),
      longitudeDegrees: degreesOf(Math.atan2(y!, x!)),
    };
  }

  /** What an azimuth on another plane is on this one. North differs between them, most of all near a pole. */
  azimuthFrom(other: LocalPlane, azimuthDegrees: number): number {
    const [east, north] = unitVectorOf({ azimuthDegrees, elevationDegrees: 0 });
    const along = other.spaceVectorOf(east, north);
    return degreesOf(Math.atan2(dot(along, this.east), dot(along, this.north)));
  }

  private offsetTo(other: LocalPlane): number[] {
    return other.origin.map((metres, axis) => metres - this.origin[axis]!);
  }

  private spaceVectorOf(east: number, north: number): number[] {
    return this.east.map((share, axis) => east * share + north * this.north[axis]!);
  }
}
