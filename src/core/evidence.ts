import type { Box } from './box.js';
import type { SoundClass } from './sound.js';

export const CAMERA_SENSORS = ['thermal', 'visible'] as const;
export type CameraSensor = (typeof CAMERA_SENSORS)[number];
export type Sensor = CameraSensor | 'audio' | 'rf';

export const CAMERA_CLASSES = ['drone', 'bird', 'airplane', 'helicopter'] as const;
export type CameraClass = (typeof CAMERA_CLASSES)[number];

/** Detections under this score are left out unless asked for. A box's class scores sum to 1 at most. */
export const DEFAULT_MIN_SCORE = 0.5;

/** One class of one tracked object in one frame. */
export interface Detection {
  readonly type: 'detection';
  readonly sensor: Sensor;
  readonly frame: number;
  readonly timeSeconds: number;
  /** Counts from 1 in each recording. */
  readonly track: number;
  readonly class: CameraClass;
  readonly score: number;
  readonly box: Box;
  /** Another class scores higher for this box. Occurs only when the minimum score is under 0.5. */
  readonly runnerUp: boolean;
}

export type SoundProblem = 'silent' | 'clipping';

/** What a microphone heard in one second. */
export interface SoundWindow {
  readonly type: 'window';
  readonly sensor: 'audio';
  readonly startSeconds: number;
  readonly endSeconds: number;
  /** The likeliest class and its score. Digital silence is `background` with a score of 0. */
  readonly class: SoundClass;
  readonly score: number;
  /** They sum to 1. Digital silence has none. */
  readonly scores: Readonly<Record<SoundClass, number>> | undefined;
  readonly problem: SoundProblem | undefined;
}

/** A detector's decision, made on the spot, that a drone is present. Incidents are built from these. */
export interface DroneEvidence {
  readonly sensor: Sensor;
  /** When this drone was first sensed. */
  readonly sinceSeconds: number;
  /** How far the source had been read. */
  readonly timeSeconds: number;
  readonly score: number;
  /** The camera track behind it. */
  readonly track?: number;
}

/** A stretch in which a sensor delivered data but could not have sensed a drone. */
export interface Health {
  readonly type: 'health';
  readonly sensor: Sensor;
  readonly problem: 'frozen' | 'blank' | 'unreadable' | SoundProblem;
  readonly startSeconds: number;
  readonly endSeconds: number;
}

/** One presence of a drone. */
export interface Incident {
  readonly type: 'incident';
  readonly id: string;
  readonly startSeconds: number;
  /** How far the source had been read when the alarm was decided. */
  readonly alertedSeconds: number;
  readonly endSeconds: number;
  readonly score: number;
  readonly sensors: readonly Sensor[];
  /** The camera tracks that took part. */
  readonly tracks: readonly number[];
  /** In words, such as "thermal track 3, drone 0.94 for 4.1 s". */
  readonly reasons: readonly string[];
}

export type Finding = Detection | SoundWindow | Health | Incident;
