// The sizes that running and training must agree on, apart from the networks so that running need not load those.
import { CAMERA_CLASSES } from '../core/evidence.js';

export const DRONE = CAMERA_CLASSES.indexOf('drone');
/** The patch network's classes: the camera classes, then this one. */
export const CLUTTER = CAMERA_CLASSES.length;
export const PATCH_CLASSES = CLUTTER + 1;
export const APPEARANCE_SIZE = 16;
/** STREAM encodes this many of a track's last positions. */
export const TRAJECTORY_LENGTH = 5;
/** A position is x, y and time. */
export const POSITION_SIZE = 3;
export const MOTION_FEATURES = 24;
export const CREDIBILITY_FEATURES = 11;
