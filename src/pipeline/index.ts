// Joins sources, detectors and the incident engine.
export { detect, detectAll } from './detect.js';
export { detectFrames, type Frames } from './frames.js';
export type { Scene } from './scene-files.js';
export { detectSound, type SoundChunks } from './sound.js';
export type {
  BatchOptions,
  BatchRecord,
  CameraSummary,
  DetectOptions,
  DetectorSettings,
  DetectRecord,
  Failure,
  Progress,
  SoundSummary,
  Summary,
} from './types.js';
