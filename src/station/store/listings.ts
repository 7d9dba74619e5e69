// The index behind the incident list. Incidents that no filter can tell apart, but by time and source, are of one
// kind, and each kind is kept in order of time. A page merges the heads of the kinds that match, so its cost depends
// on neither the number of incidents nor how rare the matches are.
import { SENSORS, type Sensor } from '../../core/evidence.js';
import { sum } from '../../core/numbers.js';
import { publishedScore, sourcesOf } from '../incident-record.js';
import type { StoredIncident } from '../types.js';
import type { Connection } from './connection.js';

export interface IncidentFilter {
  /** Began at or after. */
  readonly from?: number | undefined;
  /** Began before. */
  readonly to?: number | undefined;
  readonly sensor?: Sensor | undefined;
  readonly source?: string | undefined;
  readonly state?: 'open' | 'ended' | undefined;
  readonly mark?: 'true' | 'false' | 'none' | undefined;
  readonly acknowledged?: boolean | undefined;
  /** In steps of 0.01. */
  readonly minScore?: number | undefined;
  readonly limit?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: string | undefined;
}

/** Every incident is listed under this, as well as under each of its sources. */
const ANY_SOURCE = '';
/** These are stored. */
const SENSOR_BITS: Readonly<Record<Sensor, number>> = { thermal: 1, visible: 2, audio: 4, rf: 8 };

const PAGE = `
  SELECT start_seconds AS startSeconds, incident FROM listings
  WHERE source = :source AND kind IN (
      SELECT kind FROM kinds
      WHERE (:bit = 0 OR sensor_bits & :bit) AND is_open = coalesce(:isOpen, is_open) AND mark = coalesce(:mark, mark)
        AND is_acknowledged = coalesce(:isAcknowledged, is_acknowledged) AND score_percent >= :scorePercent
      ORDER BY kind)
    AND start_seconds >= :from AND (start_seconds, incident) < (:beforeSeconds, :beforeNumber)
  ORDER BY start_seconds DESC, incident DESC LIMIT :count`;

export function relist(db: Connection, number: number, incident: StoredIncident): void {
  const traits = [
    sum(SENSORS.filter((sensor) => incident.sensors.includes(sensor)).map((sensor) => SENSOR_BITS[sensor])),
    Number(incident.state === 'open'),
    Number(incident.acknowledgedSeconds !== undefined),
    incident.mark ?? 'none',
    Math.floor(Math.round(publishedScore(incident) * 1e6) / 1e4),
  ];
  const columns = '(sensor_bits, is_open, is_acknowledged, mark, score_percent)';
  db.run(`INSERT OR IGNORE INTO kinds ${columns} VALUES (?, ?, ?, ?, ?)`, traits);
  const { kind } = db.get<{ kind: number }>(`SELECT kind FROM kinds WHERE ${columns} = (?, ?, ?, ?, ?)`, traits)!;
  db.run('DELETE FROM listings WHERE incident = ?', number);
  // To the millisecond, as it is published, so that an incident's own start finds it.
  const startSeconds = Math.round(incident.startSeconds * 1e3) / 1e3;
  for (const source of new Set([ANY_SOURCE, ...sourcesOf(incident)])) {
    db.run('INSERT INTO listings VALUES (?, ?, ?, ?)', source, kind, startSeconds, number);
  }
}

/** The incidents' numbers, newest first. */
export function findPage(db: Connection, filter: IncidentFilter): { numbers: number[]; next: string | undefined } {
  const { from = -Infinity, to = Infinity, sensor, state, acknowledged, minScore = 0, limit = 50, cursor } = filter;
  const place = cursor?.split('_').map(Number);
  const [beforeSeconds, beforeNumber] = place && place[0]! < to ? place : [to, 0];
  const rows = db.all<{ startSeconds: number; incident: number }>(PAGE, {
    source: filter.source ?? ANY_SOURCE,
    bit: sensor ? SENSOR_BITS[sensor] : 0,
    isOpen: state ? Number(state === 'open') : null,
    isAcknowledged: acknowledged === undefined ? null : Number(acknowledged),
    mark: filter.mark ?? null,
    scorePercent: Math.round(minScore * 100),
    from,
    beforeSeconds,
    beforeNumber,
    count: limit + 1,
  });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    numbers: rows.slice(0, limit).map(({ incident }) => incident),
    next: last && `${last.startSeconds}_${last.incident}`,
  };
}
