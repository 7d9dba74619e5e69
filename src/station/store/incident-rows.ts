import type { Media, StationIncident, StoredIncident } from '../types.js';
import type { Connection } from './connection.js';
import { relist } from './listings.js';

interface Row {
  readonly acknowledged_seconds: number | null;
  readonly mark: 'true' | 'false' | null;
  readonly body: string;
  readonly number: number;
}

export function numberOf(db: Connection, id: string): number | undefined {
  return db.get<{ number: number }>('SELECT number FROM incidents WHERE id = ?', id)?.number;
}

/** `condition` is SQL, with a `?` for each value. */
export function readIncidents(db: Connection, condition: string, ...values: unknown[]): StoredIncident[] {
  return db.all<Row>(`SELECT * FROM incidents WHERE ${condition}`, ...values).map((row) => ({
    ...(JSON.parse(row.body) as StationIncident),
    acknowledgedSeconds: row.acknowledged_seconds ?? undefined,
    mark: row.mark ?? undefined,
    media: db
      .all<{ body: string }>('SELECT body FROM media WHERE incident = ? ORDER BY rowid', row.number)
      .map(({ body }) => JSON.parse(body) as Media),
  }));
}

export function readIncident(db: Connection, number: number): StoredIncident {
  return readIncidents(db, 'number = ?', number)[0]!;
}

/** What operators did, and the media, stay as they are. */
export function writeIncident(db: Connection, incident: StationIncident): { number: number; stored: StoredIncident } {
  const body = JSON.stringify({ ...incident, acknowledgedSeconds: undefined, mark: undefined, media: undefined });
  const { number } = db.get<{ number: number }>(
    `INSERT INTO incidents (id, end_seconds, is_open, body) VALUES (?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET end_seconds = excluded.end_seconds, is_open = excluded.is_open, body = excluded.body
     RETURNING number`,
    [incident.id, incident.endSeconds, Number(incident.state === 'open'), body],
  )!;
  const stored = readIncident(db, number);
  relist(db, number, stored);
  return { number, stored };
}
