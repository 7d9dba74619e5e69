// The database, and what becomes of a write that the disk refuses.
import type { Database, Statement } from 'better-sqlite3';
import { openDatabase } from './open-database.js';
import type { Reserve } from './reserve.js';
import { isSqliteError } from './sqlite.js';

const RETRY_MILLISECONDS = 5000;
const MAX_HELD_WRITES = 10_000;
/** Each try runs every held write twice, so none is made that is bound to fail. */
const MIN_FLUSH_FREE_BYTES = 2 ** 20;

export interface WriteOptions {
  /** Wait until it would survive a power cut. Every write survives the death of the process. */
  readonly sync?: boolean;
  /** It makes any earlier write with this key needless. */
  readonly key?: string | undefined;
}

/**
 * When the disk refuses a write, the reserve is given up and the write tried again. If that fails too, writes are held
 * in an open transaction, where every read sees them, so alerts go on. A failed commit undoes that transaction, so the
 * writes are also kept to be run again: they must not read the clock, or touch anything but the database.
 */
export class Connection {
  private readonly sqlite: Database;
  private readonly statements = new Map<string, Statement<unknown[]>>();
  private readonly atomically: <T>(change: () => T) => T;
  private readonly held = new Map<unknown, () => unknown>();
  private retryTimer: NodeJS.Timeout | undefined;
  private isSyncing = true;
  /** Why writes are being held in memory, while they are. */
  fault: string | undefined;

  constructor(
    folder: string,
    private readonly reserve: Reserve,
  ) {
    this.sqlite = openDatabase(folder);
    this.atomically = this.sqlite.transaction((change: () => unknown) => change()).immediate as typeof this.atomically;
  }

  get isOpen(): boolean {
    return this.sqlite.open;
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** Within a write. Returns the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.prepared(sql).run(...values).changes;
  }

  /** One transaction, which a refusing disk does not stop. */
  write<T>(change: () => T, { sync = false, key }: WriteOptions = {}): T {
    if (this.fault === undefined) {
      try {
        return this.commit(change, sync);
      } catch (error) {
        if (!isDiskFault(error)) throw error;
        this.fault = error.message;
        this.sqlite.exec('BEGIN');
        this.retryTimer = setInterval(() => this.flush(), RETRY_MILLISECONDS).unref();
      }
    }
    if (this.held.size >= MAX_HELD_WRITES) throw new Error(`no more can be held in memory (${this.fault})`);
    const result = this.atomically(change);
    this.held.delete(key);
    this.held.set(key ?? Symbol(), change);
    return result;
  }

  /** A transaction that the station can do without. Says whether it was written. */
  tryWrite(change: () => unknown): boolean {
    if (this.fault !== undefined) return false;
    try {
      this.commit(change, false);
      return true;
    } catch (error) {
      if (!isDiskFault(error)) throw error;
      return false;
    }
  }

  /** Tries to commit what is held. */
  flush(): void {
    if (this.fault === undefined || this.reserve.freeBytes() < MIN_FLUSH_FREE_BYTES) return;
    const replay = (): void => {
      for (const change of this.held.values()) change();
    };
    if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
    try {
      this.commit(replay, true);
      this.held.clear();
      this.fault = undefined;
      clearInterval(this.retryTimer);
    } catch (error) {
      if (!isDiskFault(error)) throw error;
      this.sqlite.exec('BEGIN');
      replay();
    }
  }

  usedBytes(): number {
    const sql = `SELECT (page_count - freelist_count) * page_size AS bytes
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return this.get<{ bytes: number }>(sql)!.bytes;
  }

  /** Hands some unused pages back to the disk. Says whether more can be. */
  shrink(): boolean {
    const unusedCount = (): number => this.sqlite.pragma('freelist_count', { simple: true }) as number;
    const before = unusedCount();
    return (
      before > 0 && this.tryWrite(() => this.sqlite.exec('PRAGMA incremental_vacuum(256)')) && unusedCount() < before
    );
  }

  close(): void {
    if (!this.isOpen) return;
    this.flush();
    clearInterval(this.retryTimer);
    this.sqlite.close();
  }

  private commit<T>(change: () => T, sync: boolean): T {
    if (sync !== this.isSyncing) this.sqlite.pragma(`synchronous = ${sync ? 'FULL' : 'NORMAL'}`);
    this.isSyncing = sync;
    try {
      return this.atomically(change);
    } catch (error) {
      if (!isDiskFault(error) || !this.reserve.release()) throw error;
      return this.atomically(change);
    }
  }

  private prepared(sql: string): Statement<unknown[]> {
    if (!this.statements.has(sql)) this.statements.set(sql, this.sqlite.prepare(sql));
    return this.statements.get(sql)!;
  }
}

export function isDiskFault(error: unknown): error is Error {
  return isSqliteError(error) && /^SQLITE_(FULL|IOERR|CANTOPEN)/.test(error.code);
}
