// What the parts of a station pass to one another. Times are Unix seconds, and angles are degrees.
import type { Bearing, GeoPoint, Position } from '../core/bearing.js';
import type { Point } from '../core/box.js';
import type { Cue, DroneEvidence, Incident, Sensor } from '../core/evidence.js';

/** What one source made of its latest input, after its masks and zones. Plain data, so a node can send it. */
export interface SensorReport {
  /** The source's name. At a hub it is `node/source`. Its evidence and cues carry it too. */
  readonly source: string;
  readonly sensor: Sensor;
  /** When the input was captured. */
  readonly timeSeconds: number;
  readonly evidence: readonly DroneEvidence[];
  readonly cues: readonly Cue[];
  /** To the drones of its evidence, from a source that can tell. */
  readonly bearings: readonly Bearing[];
}

export interface SourceState {
  readonly name: string;
  readonly sensor: Sensor;
  /** The node that it belongs to, at a hub. */
  readonly node?: string | undefined;
  /** Only `seeing` can vouch for a clear sky. `ended` is a file that has been played to its end. */
  readonly status: 'starting' | 'seeing' | 'blind' | 'ended';
  /** Why it is blind, in words that hold no secret. */
  readonly problem?: string | undefined;
  /** When the status last changed. */
  readonly sinceSeconds: number;
  /** Frames, or chunks of samples, since the station started. */
  readonly readCount: number;
  readonly droppedCount: number;
  readonly restartCount: number;
  /** Of a camera's displayed picture. */
  readonly width?: number | undefined;
  readonly height?: number | undefined;
  readonly position?: GeoPoint | undefined;
  /** What a camera covers. */
  readonly view?: { readonly azimuthDegrees: number; readonly widthDegrees: number } | undefined;
  /** How far its node's clock is ahead of the hub's. */
  readonly clockOffsetSeconds?: number | undefined;
}

/** A polygon on a camera's picture. Nothing counts inside a mask; if there are zones, nothing counts outside them. */
export interface Area {
  readonly kind: 'mask' | 'zone';
  readonly name: string;
  /** As shares of the picture's width and height. */
  readonly points: readonly Point[];
}

/** The latest that a source shows. Made only while someone is watching. */
export type LiveView =
  | {
      readonly kind: 'picture';
      readonly timeSeconds: number;
      readonly jpeg: Uint8Array;
      /** Of the displayed picture, which the boxes refer to. The JPEG may be smaller. */
      readonly width: number;
      readonly height: number;
      readonly tracks: readonly (Cue & { readonly isAlarming: boolean })[];
    }
  | {
      readonly kind: 'spectrum';
      readonly timeSeconds: number;
      /** One row of a spectrogram or waterfall, in even steps from `lowHz` to `highHz`. */
      readonly levelsDb: readonly number[];
      readonly lowHz: number;
      readonly highHz: number;
      readonly cues: readonly Cue[];
    };

/** A snapshot or clip of an incident. */
export interface Media {
  readonly kind: 'snapshot' | 'clip';
  readonly source: string;
  readonly sensor: Sensor;
  /** Relative to the data folder, with forward slashes. */
  readonly path: string;
  readonly byteCount: number;
  /** Of its first frame or sample. */
  readonly startSeconds: number;
  /** A camera's displayed size, which its tracks refer to. */
  readonly picture?: { readonly width: number; readonly height: number } | undefined;
}

/** An incident as a station keeps it. Its id is unique everywhere, and never changes. */
export interface StationIncident extends Incident {
  /** While it is open, `endSeconds` is its latest evidence. */
  readonly state: 'open' | 'ended';
  /** Its evidence arrived too late to sound an alarm. It is open only while a node's backlog is being read. */
  readonly isLate: boolean;
  /** The latest from each source. */
  readonly bearings: readonly Bearing[];
  readonly position: Position | undefined;
}

export interface StoredIncident extends StationIncident {
  readonly acknowledgedSeconds: number | undefined;
  /** What an operator says it was. */
  readonly mark: 'true' | 'false' | undefined;
  readonly media: readonly Media[];
}

/** The opening or ending of an incident, written with it in one transaction, for every receiver to be told. */
export interface Announcement {
  /** Rises with each one. */
  readonly sequence: number;
  /** The same on every retry. */
  readonly id: string;
  readonly event: 'opened' | 'ended';
  readonly incident: StationIncident;
}

export type SkipReason = 'malformed' | 'oversized' | 'newer-version' | 'unlisted-node';

export interface StationStatus {
  /** `drone` while an incident that is not late is open; otherwise `blind` unless every source is seeing. */
  readonly sky: 'clear' | 'drone' | 'blind';
  readonly name: string;
  readonly position: GeoPoint | undefined;
  readonly sources: readonly SourceState[];
  /** Faults of the station itself, such as a full disk or a receiver that cannot be reached. */
  readonly warnings: readonly string[];
  /** At a hub: the listed nodes that it has never heard, whose sources it therefore cannot list. */
  readonly unheardNodes?: readonly string[] | undefined;
  /** At a hub: how many messages it has skipped since it started. */
  readonly skippedMessages?: Readonly<Record<SkipReason, number>> | undefined;
}

export interface StationEvents {
  /** Comes only after the change has been committed. `updated` also covers media and what operators do. */
  incident: [event: 'opened' | 'updated' | 'ended', incident: StoredIncident];
  /** At once when `sky` or a source's status changes, and otherwise about once a second. */
  status: [status: StationStatus];
  report: [report: SensorReport];
}
