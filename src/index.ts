export type { Box } from './core/box.js';
export { InputError } from './core/errors.js';
export {
  CAMERA_CLASSES,
  type CameraClass,
  DEFAULT_MIN_SCORE,
  type Detection,
  type Finding,
  type Health,
  type Incident,
  type Sensor,
} from './core/evidence.js';
export type { Frame } from './core/frame.js';
export * from './pipeline/index.js';
export { findRecordings } from './sources/files.js';
export {
  type Colouring,
  openVideo,
  type Video,
  type VideoFormat,
  type VideoOptions,
  writeVideo,
} from './sources/video.js';
