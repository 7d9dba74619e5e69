import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Store } from '../store/store.js';
import type { Area, LiveView, StationEvents, StationStatus } from '../types.js';

/** What the HTTP server needs of a station. */
export interface StationFace {
  readonly store: Store;
  readonly dataFolder: string;
  readonly log: Logger;
  /** Uploaded recordings are analysed with these. */
  readonly settings: {
    readonly sensitivity?: number | undefined;
    readonly modelPath?: string | readonly string[] | undefined;
  };
  /** The server emits `updated` here once it has stored what an operator did. */
  readonly events: EventEmitter<StationEvents>;
  status(): StationStatus;
  /** Returns the way to stop. The server passes only names that `status` lists. */
  watch(name: string, listener: (view: LiveView) => void): () => void;
  /** Those in force: the stored ones, or else the site file's. */
  areasOf(name: string): readonly Area[];
  /** Stores and applies them. An `InputError` goes to the operator. */
  setAreas(name: string, areas: readonly Area[]): void;
}
