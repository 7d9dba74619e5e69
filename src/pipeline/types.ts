import type { CameraClass, CameraSensor, Finding, Health, Incident, RadioEmitter, Sensor } from '../core/evidence.js';
import type { SoundClass } from '../core/sound.js';
import type { FusionSettings } from '../fusion/fusion.js';
import type { RecordingSummary } from '../outputs/index.js';
import type { AudioFormat } from '../sources/audio.js';
import type { IqOptions, IqSource } from '../sources/iq/index.js';
import type { Colouring } from '../sources/video.js';
import type { Offsets } from './scene-files.js';

/** How the detector runs. Plain data, so that it can be posted to a worker thread. */
export interface DetectorSettings extends FusionSettings {
  /** Model files to use instead of the shipped ones. Each says which sensor it is for. */
  readonly modelPath?: string | readonly string[] | undefined;
  /** A named configuration of the camera's detector. */
  readonly recipe?: string | undefined;
}

export interface RecordingSettings extends DetectorSettings, Offsets {
  /** Of a lone path. Worked out from the content if left out. */
  readonly sensor?: Sensor | undefined;
  /** The rate of stills, which have no timestamps. */
  readonly frameRateHz?: number | undefined;
  /** `false` leaves a video's own sound track unheard. */
  readonly soundtrack?: boolean | undefined;
  /** What a radio recording does not say itself. With a format or a rate, a file of no known kind is headerless I/Q. */
  readonly iq?: Omit<IqOptions, 'signal'> | undefined;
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

export interface SoundSummary extends AudioFormat {
  readonly source: string;
  readonly durationSeconds: number;
  /** By class. Digital silence is not counted. */
  readonly windowCounts: Readonly<Record<SoundClass, number>>;
}

export interface RadioSummary {
  readonly source: string;
  readonly format: IqSource['kind'];
  readonly rateHz: number;
  readonly channelCount: number;
  readonly isReal: boolean;
  /** Where the receiver was tuned, up to 16 places. Empty if that is unknown. */
  readonly centresHz: readonly number[];
  /** Gaps of known length count. */
  readonly durationSeconds: number;
  /** Up to 100: drone links first, then the busiest. */
  readonly emitters: readonly RadioEmitter[];
  readonly emitterCount: number;
  /** Of those that got a record. */
  readonly unknownBurstCount: number;
}

export interface CameraSummary {
  readonly sensor: CameraSensor;
  readonly source: string;
  readonly colouring: Colouring;
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly durationSeconds: number;
  /** Set when several stills were read with no rate given. */
  readonly assumedFrameRateHz: number | undefined;
  readonly reportPath?: string | undefined;
}

/** The last record of a recording that was read to its end. */
export interface Summary {
  readonly type: 'summary';
  /** The first camera, if there was one. */
  readonly sensor: Sensor;
  /** The sensor was worked out from the content. */
  readonly sensorAssumed: boolean;
  /** What an assumed sensor was told by, such as "the picture is grey". */
  readonly sensorReason: string | undefined;
  /** What was made of the start times that a scene's files state, in words. */
  readonly clockNotes: readonly string[];
  readonly cameras: readonly CameraSummary[];
  /** These four are the first camera's, and are missing without one. */
  readonly colouring?: Colouring;
  readonly width?: number;
  readonly height?: number;
  readonly frameCount?: number;
  readonly durationSeconds: number;
  /** Set when several stills were read with no rate given. */
  readonly assumedFrameRateHz?: number | undefined;
  readonly sound: SoundSummary | undefined;
  readonly radio: RadioSummary | undefined;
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

export type DetectRecord = (Finding | Summary) & {
  /** The file's path, as it was given. A scene's incidents and summary go by its first file's. */
  readonly source: string;
  /** Every file of a scene of several, on its incidents and summary. */
  readonly sources?: readonly string[];
};
export type BatchRecord = DetectRecord | (Failure & { readonly source: string });
