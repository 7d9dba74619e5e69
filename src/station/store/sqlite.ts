// better-sqlite3 is native and optional: where it cannot be built or loaded, everything but a station still works.
import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { InputError } from '../../core/errors.js';

let loaded: typeof Sqlite | undefined;

export function openSqlite(path: string, options?: Sqlite.Options): Sqlite.Database {
  loaded ??= load();
  return new loaded(path, options);
}

export function isSqliteError(error: unknown): error is InstanceType<Sqlite.SqliteError> {
  return loaded !== undefined && error instanceof loaded.SqliteError;
}

function load(): typeof Sqlite {
  let Database: typeof Sqlite;
  try {
    Database = createRequire(import.meta.url)('better-sqlite3');
  } catch {
    throw new InputError(
      'a station needs better-sqlite3, which npm could not download or compile. Install Python, make and a C++ compiler, and then install Lapwing again',
    );
  }
  try {
    // The native part is loaded with the first database.
    new Database(':memory:').close();
  } catch {
    throw new InputError(
      `a station needs better-sqlite3, which is not built for this Node (${process.version}). Where Lapwing is installed, run: npm rebuild better-sqlite3`,
    );
  }
  return Database;
}
