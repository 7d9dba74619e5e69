// What the station's thread and a sensing thread say to each other.
import type { GeoPoint } from '../../core/bearing.js';
import type { Sensor } from '../../core/evidence.js';
import type { Area, LiveView, SensorReport } from '../types.js';
import type { SourceConfig } from './source-config.js';

export interface ThreadSettings {
  readonly sensitivity?: number | undefined;
  readonly modelPath?: string | readonly string[] | undefined;
  readonly storeSound?: boolean | undefined;
  /** Of the station, for sources that have none of their own. */
  readonly position?: GeoPoint | undefined;
}

export interface ThreadOrder extends ThreadSettings {
  readonly sensors: readonly Sensor[];
}

/** What can change while a source runs. */
export interface Controls {
  readonly areas: readonly Area[];
  readonly isWatched: boolean;
  /** Pictures captured before then go to no detector. It is the process's uptime, which threads share and nobody sets. */
  readonly skipUntilSeconds: number;
}

/** How one connection to a source stands. */
export interface Pulse {
  readonly readCount: number;
  readonly droppedCount: number;
  /** Its detector has had input. */
  readonly isDetecting: boolean;
  /** Why it cannot detect, though input comes. */
  readonly problem: string | undefined;
  readonly size: { readonly width: number; readonly height: number } | undefined;
  readonly lastTrack: number;
}

export interface Ending {
  /** Missing if a recording came to its end, or if the connection was dropped on request. */
  readonly problem?: string | undefined;
  /** Trying again could not help. */
  readonly isFinal: boolean;
}

/** What is on a tape, and so how a clip is made of it. */
export type TapeFormat =
  | { readonly kind: 'sound'; readonly rateHz: number }
  | {
      readonly kind: 'video';
      readonly isPlayable: boolean;
      /** The levels that are black and white, if it has 16 bits. */
      readonly range?: { readonly low: number; readonly high: number } | undefined;
    };

export interface Replies {
  snapshot: { readonly jpeg: Uint8Array; readonly startSeconds: number } | undefined;
  cut: { readonly format: TapeFormat; readonly startSeconds: number } | undefined;
}

export type Request =
  { readonly type: 'snapshot'; readonly name: string } | { readonly type: 'cut'; readonly path: string };

export type ToThread =
  | { readonly type: 'open'; readonly source: SourceConfig; readonly controls: Controls; readonly lastTrack: number }
  | { readonly type: 'control'; readonly name: string; readonly controls: Controls }
  | { readonly type: 'drop'; readonly name: string }
  | { readonly type: 'record'; readonly name: string; readonly fromSeconds: number; readonly path: string }
  | { readonly type: 'ask'; readonly id: number; readonly request: Request }
  | { readonly type: 'stop' };

export type SourceNews =
  | { readonly type: 'report'; readonly name: string; readonly report: SensorReport }
  | { readonly type: 'view'; readonly name: string; readonly view: LiveView }
  | { readonly type: 'closed'; readonly name: string; readonly pulse: Pulse; readonly ending: Ending };

export type FromThread =
  | SourceNews
  | { readonly type: 'ready'; readonly refusal?: string }
  | { readonly type: 'pulses'; readonly pulses: ReadonlyMap<string, Pulse> }
  | { readonly type: 'reply'; readonly id: number; readonly reply?: Replies[keyof Replies]; readonly failure?: string };
