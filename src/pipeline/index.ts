// Joins sources, detectors and the incident engine.
export { detect, detectAll } from './detect.js';
export { detectFrames, type Frames } from './frames.js';
export { detectSound, type SoundChunks } from './sound.js';
export type {
  BatchOptions,
  BatchRecord,
  DetectOptions,
  DetectorSettings,
  DetectRecord,
  Failure,
  Progress,
  Scene,
  SoundSummary,
  Summary,
} from './types.js';
