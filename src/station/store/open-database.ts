import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { InputError } from '../../core/errors.js';
import { MIGRATIONS } from './migrations.js';
import { isSqliteError, openSqlite } from './sqlite.js';

export const DATABASE_NAME = 'lapwing.sqlite';
/** "Lapw" */
const APPLICATION_ID = 0x4c617077;

/** Refuses a database that this release must not write to. It looks through a connection that cannot. */
export function checkFormat(folder: string): void {
  const path = join(folder, DATABASE_NAME);
  if (!existsSync(path)) return;
  const sqlite = openSqlite(path, { readonly: true });
  try {
    const isEmpty = sqlite.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
    if (!isEmpty && sqlite.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
      throw new InputError(`${path}: is another program's database; choose another data folder`);
    }
    if (formatOf(sqlite) > MIGRATIONS.length) {
      throw new InputError(
        `${path}: has format ${formatOf(sqlite)}, from a newer Lapwing, and this one reads up to ${MIGRATIONS.length}; upgrade, or choose another data folder`,
      );
    }
  } catch (error) {
    // A station that was killed while creating its database leaves a journal, which only a writer can roll back.
    if (!(isSqliteError(error) && error.code === 'SQLITE_READONLY_ROLLBACK')) throw error;
  } finally {
    sqlite.close();
  }
}

/** The system drops this lock when its process dies. It is on a file of its own, so that others can read the database. */
export function lockFolder(folder: string): Database {
  const lock = openSqlite(join(folder, 'lapwing.lock'), { timeout: 0 });
  try {
    return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!(isSqliteError(error) && error.code === 'SQLITE_BUSY')) throw error;
    throw new InputError(`${folder}: another station is using this data folder; stop it, or choose another`);
  }
}

export function openDatabase(folder: string): Database {
  const sqlite = openSqlite(join(folder, DATABASE_NAME));
  try {
    if (formatOf(sqlite) === 0) sqlite.pragma('auto_vacuum = INCREMENTAL');
    // With no spilling and no temporary files, a transaction needs no disk until it commits.
    sqlite.exec(`
      PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = ${2 ** 23}; PRAGMA foreign_keys = ON;
      PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY; PRAGMA synchronous = FULL`);
    for (let format = formatOf(sqlite); format < MIGRATIONS.length; format++) {
      sqlite.exec(`
        BEGIN; ${MIGRATIONS[format]};
        PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${format + 1}; COMMIT`);
    }
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function formatOf(sqlite: Database): number {
  return sqlite.pragma('user_version', { simple: true }) as number;
}
