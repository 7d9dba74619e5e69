import type { Sensor } from '../core/evidence.js';

/** What became of a recording whose outputs were written. Plain data, so that a worker thread can post it. */
export interface RecordingSummary {
  readonly source: string;
  readonly sensor: Sensor;
  readonly reportPath: string;
  /** Every file that was written, the report included. */
  readonly paths: readonly string[];
  readonly durationSeconds: number;
  readonly incidentCount: number;
  readonly healthProblemCount: number;
}

/** A recording that could not be read to its end. */
export interface FailedRecording {
  readonly source: string;
  readonly error: string;
  /** Raised before it broke off. */
  readonly incidentCount: number;
}
