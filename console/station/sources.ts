import type { Sensor } from '../../src/core/evidence.js';
import type { StatusReply } from '../../src/station/http/wire.js';
import { type Link, station } from './connection.js';
import { useObserved } from './observable.js';

type ReportedSource = StatusReply['sources'][number];
export interface Source extends Omit<ReportedSource, 'status'> {
  readonly status: ReportedSource['status'] | 'unknown';
}

export const SENSOR_NAMES: Readonly<Record<Sensor, string>> = {
  thermal: 'Thermal camera',
  visible: 'Colour camera',
  audio: 'Microphone',
  rf: 'Radio',
};

const EXCUSES = {
  starting: 'It has delivered nothing yet',
  blind: 'It cannot sense',
  ended: 'Its file has been played to the end',
  unknown: 'No connection to the station',
};

/** Why it is not seeing. */
export function reasonOf({ status, problem }: Source): string | undefined {
  return status === 'seeing' ? undefined : (problem ?? EXCUSES[status]);
}

/** With no live link, nothing is known of any of them. */
function sourcesOf({ state, status }: Link): readonly Source[] {
  const sources = status?.sources ?? [];
  return state === 'live' ? sources : sources.map((source) => ({ ...source, status: 'unknown', problem: undefined }));
}

export function useSources(): readonly Source[] {
  return sourcesOf(useObserved(station.link));
}
