// From a place in a pinhole camera's picture to a direction in the sky.
import { compassDegrees, degreesOf, radiansOf } from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import { type Box, centreOf } from '../../core/box.js';

export interface Pose {
  readonly azimuthDegrees: number;
  readonly tiltDegrees: number;
  /** Clockwise, seen from behind. */
  readonly rollDegrees: number;
  /** Across the picture's width. */
  readonly fieldOfViewDegrees: number;
}

export type PictureSize = Pick<Box, 'width' | 'height'>;

/** As a share of the angle from the middle: a lens distorts, and its stated field of view is rounded. */
const LENS_DEVIATION = 0.02;
/** Of the box's centre, as a share of its width. */
const BOX_DEVIATION = 0.15;

export function directionInPicture(pose: Pose, picture: PictureSize, box: Box): Direction {
  const focalPixels = picture.width / 2 / Math.tan(radiansOf(pose.fieldOfViewDegrees / 2));
  const centre = centreOf(box);
  const [x, y] = [(centre.x - picture.width / 2) / focalPixels, (picture.height / 2 - centre.y) / focalPixels];
  const [roll, tilt] = [radiansOf(pose.rollDegrees), radiansOf(pose.tiltDegrees)];
  const [right, above] = [x * Math.cos(roll) + y * Math.sin(roll), y * Math.cos(roll) - x * Math.sin(roll)];
  const [forward, up] = [Math.cos(tilt) - above * Math.sin(tilt), Math.sin(tilt) + above * Math.cos(tilt)];
  const elevation = Math.atan2(up, Math.hypot(right, forward));
  const deviation = Math.hypot(LENS_DEVIATION * Math.atan(Math.hypot(x, y)), (BOX_DEVIATION * box.width) / focalPixels);
  return {
    azimuthDegrees: compassDegrees(pose.azimuthDegrees + degreesOf(Math.atan2(right, forward))),
    elevationDegrees: degreesOf(elevation),
    deviationDegrees: degreesOf(deviation / Math.cos(elevation)),
  };
}
