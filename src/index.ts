export type { Box } from './core/box.js';
export { InputError } from './core/errors.js';
export {
  CAMERA_CLASSES,
  type CameraClass,
  type CameraSensor,
  DEFAULT_MIN_SCORE,
  type Detection,
  type Finding,
  type Health,
  type Incident,
  type RadioBurst,
  type RadioEmitter,
  type Sensor,
  type SoundWindow,
} from './core/evidence.js';
export type { Chroma, Frame } from './core/frame.js';
export type { IqChunk } from './core/iq.js';
export { DRONE_LINKS, type DroneLink, isDroneLink, RADIO_KINDS, type RadioKind } from './core/radio.js';
export { SOUND_CLASSES, type SoundChunk, type SoundClass } from './core/sound.js';
export * from './pipeline/index.js';
export { type Audio, type AudioFormat, type AudioOptions, openAudio } from './sources/audio.js';
export * from './sources/iq/index.js';
export {
  type Colouring,
  openVideo,
  type Video,
  type VideoFormat,
  type VideoOptions,
  writeVideo,
} from './sources/video.js';
