/** WGS 84. */
export interface GeoPoint {
  readonly latitudeDegrees: number;
  readonly longitudeDegrees: number;
}

/** The direction from a sensor to a drone. */
export interface Bearing {
  readonly source: string;
  readonly timeSeconds: number;
  /** Clockwise from true north, from 0 to under 360. */
  readonly azimuthDegrees: number;
  /** Above the horizon, from a sensor that can tell. */
  readonly elevationDegrees: number | undefined;
  /** One standard deviation of the azimuth. */
  readonly deviationDegrees: number;
  /** Where the sensor stands, if the site says. */
  readonly from: GeoPoint | undefined;
}

/** Where bearings cross. The ellipse holds the drone 95% of the time. */
export interface Position extends GeoPoint {
  readonly timeSeconds: number;
  readonly semiMajorMetres: number;
  readonly semiMinorMetres: number;
  /** Of the major axis, clockwise from true north. */
  readonly orientationDegrees: number;
}

/** A direction as a sensor measures it, before any error in how the sensor itself was aimed. */
export type Direction = Pick<Bearing, 'azimuthDegrees' | 'elevationDegrees' | 'deviationDegrees'>;
