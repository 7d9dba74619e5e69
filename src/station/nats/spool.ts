// A node's unsent messages, oldest first, within a size.
import { randomUUID } from 'node:crypto';
import type { Database, Statement } from 'better-sqlite3';
import { InputError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { isSqliteError, openSqlite } from '../store/sqlite.js';

const FORMAT = 1;
/** SQLite's share of a row, with its key. */
const ROW_BYTES = 100;

export interface Unsent {
  /** JSON, without the clock offset. */
  readonly body: string;
  /** `null` if no hub had yet answered. */
  readonly offsetSeconds: number | null;
  readonly timeSeconds: number;
}

export interface Spooled extends Unsent {
  readonly id: number;
  /** Unique everywhere, so that the broker can tell a message that it already has. */
  readonly key: string;
}

export class Spool {
  droppedCount = 0;
  private readonly db: Database;
  private readonly statements = new Map<string, Statement>();
  private byteCount: number;
  /** A full disk can refuse even a deletion, and what was sent must not go round for ever. */
  private sentId = 0;

  constructor(
    path: string,
    private readonly mostBytes: number,
  ) {
    this.db = open(path);
    this.byteCount = this.sql(`SELECT total(octet_length(body) + ${ROW_BYTES}) FROM messages`).pluck().get() as number;
  }

  /** When it is full, the oldest of those that are not vital go first, and only then the oldest of all. */
  add({ body, offsetSeconds, timeSeconds }: Unsent, isVital: boolean): void {
    const insert = this.sql('INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)');
    insert.run(randomUUID(), offsetSeconds, timeSeconds, Number(isVital), body);
    this.byteCount += Buffer.byteLength(body) + ROW_BYTES;
    while (this.byteCount > this.mostBytes) {
      this.droppedCount += this.remove('id = (SELECT id FROM messages ORDER BY isVital, id LIMIT 1)');
    }
  }

  /** One at least, if there is one. */
  oldest(mostBytes: number): Spooled[] {
    const batch: Spooled[] = [];
    let byteCount = 0;
    for (const row of this.sql('SELECT * FROM messages WHERE id > ? ORDER BY id').iterate(this.sentId)) {
      batch.push(row as Spooled);
      byteCount += (row as Spooled).body.length;
      if (byteCount >= mostBytes) break;
    }
    return batch;
  }

  markSent(id: number): void {
    this.sentId = id;
    try {
      this.remove('id <= ?', id);
    } catch (error) {
      if (!isSqliteError(error)) throw error;
    }
  }

  close(): void {
    this.db.close();
  }

  private remove(condition: string, ...values: number[]): number {
    const sql = `DELETE FROM messages WHERE ${condition} RETURNING octet_length(body) + ${ROW_BYTES}`;
    const sizes = this.sql(sql)
      .pluck()
      .all(...values) as number[];
    this.byteCount -= sum(sizes);
    return sizes.length;
  }

  private sql(text: string): Statement {
    if (!this.statements.has(text)) this.statements.set(text, this.db.prepare(text));
    return this.statements.get(text)!;
  }
}

function open(path: string): Database {
  let db: Database | undefined;
  try {
    db = openSqlite(path);
    const format = db.pragma('user_version', { simple: true }) as number;
    if (format > FORMAT) throw new InputError(`${path}: is from a newer Lapwing; upgrade, or remove it`);
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000');
    if (format === FORMAT) return db;
    return db.exec(`
      BEGIN;
      CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT, offsetSeconds REAL, timeSeconds REAL, isVital INTEGER, body TEXT);
      CREATE INDEX by_worth ON messages (isVital, id);
      PRAGMA user_version = ${FORMAT};
      COMMIT`);
  } catch (error) {
    db?.close();
    throw isSqliteError(error) ? new InputError(`${path}: cannot be opened (${error.message})`) : error;
  }
}
