// Joins sources, detectors and the incident engine.
export { detect, detectAll } from './detect.js';
export { detectFrames, type Frames } from './frames.js';
export type {
  BatchOptions,
  BatchRecord,
  DetectOptions,
  DetectorSettings,
  DetectRecord,
  Failure,
  Progress,
  Summary,
} from './types.js';
