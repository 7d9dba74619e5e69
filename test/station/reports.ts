// Constructed reports, and a station's record with no sources or server around it.
import { EventEmitter } from 'node:events';
import { pino } from 'pino';
import type { Bearing } from '../../src/core/bearing.js';
import type { Sensor } from '../../src/core/evidence.js';
import { Fusion } from '../../src/fusion/fusion.js';
import { Recorder } from '../../src/station/incidents/recorder.js';
import { Store } from '../../src/station/store/store.js';
import type { SensorReport, SourceState, StationEvents } from '../../src/station/types.js';

export const quietLog = pino({ level: 'silent' });

interface Sight {
  readonly sinceSeconds: number;
  readonly sensor?: Sensor;
  readonly track?: number;
  readonly bearing?: Pick<Bearing, 'azimuthDegrees' | 'from'>;
}

export function emptyReport(source: string, timeSeconds: number): SensorReport {
  return { source, sensor: 'thermal', timeSeconds, evidence: [], cues: [], bearings: [] };
}

export function droneReport(source: string, timeSeconds: number, sight: Sight): SensorReport {
  const { sinceSeconds, sensor = 'thermal', track = 1, bearing } = sight;
  const seen = sensor === 'thermal' && { track, box: { x: 100, y: 80, width: 12, height: 8 } };
  const sensed = { source, sensor, sinceSeconds, timeSeconds, ...seen };
  return {
    source,
    sensor,
    timeSeconds,
    evidence: [{ ...sensed, score: 0.95 }],
    cues: [{ ...sensed, scores: { drone: 0.95 } }],
    bearings: bearing ? [{ source, timeSeconds, elevationDegrees: undefined, deviationDegrees: 2, ...bearing }] : [],
  };
}

export function seeing(name: string, more: Partial<SourceState> = {}): SourceState {
  const counts = { readCount: 1, droppedCount: 0, restartCount: 0 };
  return { name, sensor: 'thermal', status: 'seeing', sinceSeconds: 0, ...counts, ...more };
}

export function openRecord(dataFolder: string) {
  const store = Store.open(dataFolder);
  const events = new EventEmitter<StationEvents>();
  return {
    store,
    events,
    recorder: new Recorder({ store, events, log: quietLog, newFusion: () => new Fusion({ fusion: 'any-sensor' }) }),
    /** Oldest first. */
    incidents: () => store.overlapping(-Infinity, Infinity),
    announced: () => store.announcementsAfter(0, 1000).map(({ event }) => event),
  };
}
