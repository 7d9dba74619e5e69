import { redact } from '../../sources/live/redact.js';
import type { HealthLog } from '../http/wire.js';
import type { SourceState } from '../types.js';
import type { Connection } from './connection.js';

/** A source that flaps for months must not crowd the clips out. */
const MAX_CHANGES = 200_000;

export interface HealthFilter {
  readonly source?: string | undefined;
  readonly limit?: number | undefined;
  readonly cursor?: string | undefined;
}

type Change = HealthLog['changes'][number];

export function writeHealth(db: Connection, state: SourceState): void {
  const { name, status, sinceSeconds } = state;
  const problem = state.problem === undefined ? null : redact(state.problem);
  const [last] = readHealth(db, { source: name, limit: 1 }).changes;
  if (last?.status === status && last.problem === problem && last.time === sinceSeconds) return;
  db.run('INSERT INTO health VALUES (NULL, ?, ?, ?, ?)', sinceSeconds, name, status, problem);
  db.run('DELETE FROM health WHERE number <= last_insert_rowid() - ?', MAX_CHANGES);
}

export function readHealth(db: Connection, { source, limit = 50, cursor }: HealthFilter): HealthLog {
  const rows = db.all<Change & { number: number }>(
    `SELECT number, time_seconds AS time, source, status, problem FROM health
     WHERE ${source === undefined ? '' : 'source = :source AND'} number < :before ORDER BY number DESC LIMIT :count`,
    { source, before: Number(cursor ?? Infinity), count: limit + 1 },
  );
  return {
    changes: rows.slice(0, limit).map(({ number: _, ...change }) => change),
    next: rows.length > limit ? `${rows[limit - 1]!.number}` : null,
  };
}
