import type { CameraClass, Finding, Health, Incident, Sensor } from '../core/evidence.js';
import type { RecordingSummary } from '../outputs/index.js';
import type { Colouring } from '../sources/video.js';

/** How the detector runs. Plain data, so that it can be posted to a worker thread. */
export interface DetectorSettings {
  /** A model file to use instead of the shipped one. */
  readonly modelPath?: string | undefined;
  /** A named configuration of the detector. */
  readonly recipe?: string | undefined;
  /** Detections under this score are left out. It has no effect on incidents. */
  readonly minScore?: number | undefined;
}

export interface RecordingSettings extends DetectorSettings {
  /** Worked out from the content if left out. */
  readonly sensor?: Sensor | undefined;
  /** The rate of stills, which have no timestamps. */
  readonly frameRateHz?: number | undefined;
}

export interface Stoppable {
  /** Aborting makes the iteration throw the signal's reason, once everything is cleared up. */
  readonly signal?: AbortSignal | undefined;
}

export interface Watchable extends Stoppable {
  /** Called as each recording starts, and then a few times a second. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface DetectOptions extends RecordingSettings, Watchable {
  /** A folder for the annotated video, result files and report. */
  readonly out?: string | undefined;
}

export interface BatchOptions extends DetectOptions {
  /** How many recordings are read at once. The default is one for each core. */
  readonly jobs?: number | undefined;
}

export interface Progress {
  readonly source: string;
  readonly stage: 'detecting' | 'writing outputs';
  readonly readSeconds: number;
  readonly durationSeconds: number | undefined;
}

/** The last record of a recording that was read to its end. */
export interface Summary {
  readonly type: 'summary';
  readonly sensor: Sensor;
  /** The sensor was worked out from the content. */
  readonly sensorAssumed: boolean;
  readonly colouring: Colouring;
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly durationSeconds: number;
  /** Set when several stills were read with no rate given. */
  readonly assumedFrameRateHz: number | undefined;
  readonly incidents: readonly Incident[];
  readonly health: readonly Health[];
  /** How many tracks took part in no incident, by their last class. */
  readonly otherTracks: Readonly<Partial<Record<CameraClass, number>>>;
  /** What was written to `out`. */
  readonly outputs: RecordingSummary | undefined;
}

/** The last record of a recording in a batch that could not be read to its end. */
export interface Failure {
  readonly type: 'error';
  /** One line that names the file and the cause. */
  readonly message: string;
}

/** `source` is the recording's path, as it was given. */
export type DetectRecord = (Finding | Summary) & { readonly source: string };
export type BatchRecord = DetectRecord | (Failure & { readonly source: string });
