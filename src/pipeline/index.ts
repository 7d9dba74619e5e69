// Joins sources, detectors and the incident engine.
export { detect, detectAll } from './detect.js';
export { detectFrames, type Frames } from './frames.js';
export { detectIq, type IqChunks, type OwnIqChunk } from './radio.js';
export { findRecordings } from './recognition.js';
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
  RadioSummary,
  SoundSummary,
  Summary,
} from './types.js';
