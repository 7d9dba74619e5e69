import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { GeoPoint } from '../../core/bearing.js';
import type { Area, LiveView, Media, SensorReport, SourceState } from '../types.js';
import type { SourceConfig } from './source-config.js';

export interface SensingOptions {
  readonly sensitivity?: number | undefined;
  readonly modelPath?: string | readonly string[] | undefined;
  readonly storeSound?: boolean | undefined;
  readonly position?: GeoPoint | undefined;
  readonly log: Pick<Logger, 'info' | 'warn'>;
  readonly scratchFolder: string;
}

export type Saved = Pick<Media, 'byteCount' | 'startSeconds'>;

export declare class Sensing extends EventEmitter<{ report: [SensorReport]; state: [SourceState] }> {
  static start(sources: readonly SourceConfig[], options: SensingOptions): Promise<Sensing>;
  states(): SourceState[];
  setAreas(name: string, areas: readonly Area[]): void;
  watch(name: string, listener: (view: LiveView) => void): () => void;
  snapshot(name: string, path: string): Promise<Saved | undefined>;
  record(name: string, fromSeconds: number, path: string): { finish(): Promise<Saved | undefined> };
  close(): Promise<void>;
}
