export const radiansOf = (degrees: number): number => (degrees * Math.PI) / 180;
export const degreesOf = (radians: number): number => (radians * 180) / Math.PI;

/** The same direction, from 0 to under 360. */
export const compassDegrees = (degrees: number): number => ((degrees % 360) + 360) % 360;

/** The shortest turn from one azimuth to another, clockwise, from -180 to under 180. */
export const turnDegrees = (from: number, to: number): number => compassDegrees(to - from + 180) - 180;

/** Right, forward and up; or east, north and up. */
export type Vector = readonly [number, number, number];

export interface Aim {
  /** Clockwise from forward, or from north. */
  readonly azimuthDegrees: number;
  readonly elevationDegrees: number;
}

export function unitVectorOf({ azimuthDegrees, elevationDegrees }: Aim): Vector {
  const [azimuth, elevation] = [radiansOf(azimuthDegrees), radiansOf(elevationDegrees)];
  return [Math.sin(azimuth) * Math.cos(elevation), Math.cos(azimuth) * Math.cos(elevation), Math.sin(elevation)];
}
