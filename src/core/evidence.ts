import type { Box } from './box.js';
import type { RadioKind } from './radio.js';
import type { SoundClass } from './sound.js';

export const CAMERA_SENSORS = ['thermal', 'visible'] as const;
export type CameraSensor = (typeof CAMERA_SENSORS)[number];
/** The first of these that a scene has gives it its name and its clock. */
export const SENSORS = [...CAMERA_SENSORS, 'audio', 'rf'] as const;
export type Sensor = (typeof SENSORS)[number];

export function isCamera(sensor: Sensor | undefined): sensor is CameraSensor {
  return sensor === 'thermal' || sensor === 'visible';
}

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

/** `stuck` is a constant other than zero, and `fragmented` is captures too short to hold a burst. */
export type RadioProblem = 'no-signal' | 'stuck' | 'overloaded' | 'fragmented';

/** Where and when something was on the air. */
interface RadioPlace {
  readonly sensor: 'rf';
  readonly channel: number;
  readonly startSeconds: number;
  readonly endSeconds: number;
  /** The receiver's tuning, if the source says. The edges are offsets from it. */
  readonly centreHz: number | undefined;
  readonly lowOffsetHz: number;
  readonly highOffsetHz: number;
  readonly kind: RadioKind;
  readonly score: number;
  /** Over the noise in its own bandwidth. */
  readonly snrDb: number;
}

/** One transmission, or up to half a second of one that goes on. */
export interface RadioBurst extends RadioPlace {
  readonly type: 'burst';
  /** Among the samples stored for its channel. */
  readonly firstSample: number;
  readonly sampleCount: number;
  /** A burst of unknown kind belongs to none. */
  readonly emitter: number | undefined;
}

/** The bursts of one kind on one frequency, or of one kind that hops. Its edges span all of its hops. */
export interface RadioEmitter extends RadioPlace {
  readonly type: 'emitter';
  /** Counts from 1 in each recording. */
  readonly emitter: number;
  /** Such as "DroneID-like bursts, 9 MHz, at 2459.5 MHz". */
  readonly description: string;
  /** Also those that got no record. On a busy band, only a sample of the briefest is counted. */
  readonly burstCount: number;
  /** Of a typical burst. */
  readonly bandwidthHz: number;
  readonly burstSeconds: number;
  /** Without the cyclic prefix. A chirp counts as a symbol, and so does a line of analogue video. */
  readonly symbolSeconds: number | undefined;
  /** The beat that its bursts keep, if they keep one. */
  readonly periodSeconds: number | undefined;
  readonly hops: boolean;
}

/** A track, an emitter or a sound, as its detector has it on the spot. */
interface Sensed {
  readonly sensor: Sensor;
  /** Tells sensors of one kind apart, at a station that has several. */
  readonly source?: string | undefined;
  /** When it was first sensed. */
  readonly sinceSeconds: number;
  /** How far the source had been read. */
  readonly timeSeconds: number;
  /** The camera track behind it, and where that is now. */
  readonly track?: number | undefined;
  readonly box?: Box | undefined;
  /** What was sensed, in words, for the incident's reason. */
  readonly description?: string | undefined;
}

/** A decision that a drone is present. Incidents are built from these. */
export interface DroneEvidence extends Sensed {
  readonly score: number;
}

/** What a detector makes of something that may be a target, whether or not that warrants an alarm. */
export interface Cue extends Sensed {
  /** They sum to 1 at most. A class that the sensor cannot sense is left out. */
  readonly scores: Readonly<{ drone: number } & Partial<Record<CameraClass, number>>>;
  /** Of a track: whether it has left the place where it was first seen. */
  readonly hasMoved?: boolean | undefined;
}

/** A cue whose scores sum to less than this is not worth passing on. */
export const FAINTEST_CUE = 0.2;

/** What every detector says of the input that it has just been given. */
export interface Present {
  readonly evidence: readonly DroneEvidence[];
  readonly cues: readonly Cue[];
  /** A fault that has lasted long enough to count, and is still going on. */
  readonly problem: Health['problem'] | undefined;
}

/** A stretch in which a sensor could not have sensed a drone. `sparse` is frames too far apart to follow one. */
export interface Health {
  readonly type: 'health';
  readonly sensor: Sensor;
  readonly problem: 'frozen' | 'blank' | 'sparse' | 'unreadable' | SoundProblem | RadioProblem;
  readonly startSeconds: number;
  readonly endSeconds: number;
}

/** A track, a radio emitter or a microphone, with what it said in an incident. */
export interface Witness extends Pick<Sensed, 'sensor' | 'source' | 'sinceSeconds' | 'track' | 'description'> {
  readonly lastSeconds: number;
  /** Its best. */
  readonly score: number;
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
  /** One for each reason. */
  readonly witnesses: readonly Witness[];
}

export type Finding = Detection | SoundWindow | RadioBurst | RadioEmitter | Health | Incident;
