// Retention. It works in small batches and yields between them, so that no alert waits for it.
import { opendir, rm, rmdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Connection } from './connection.js';
import type { Retention } from './retention.js';

export const MEDIA_FOLDER = 'media';
const DAY_SECONDS = 86_400;
const BATCH = 50;
/** A file that has changed since then may be a clip in the making. */
const ORPHAN_SECONDS = 3600;

const OLDEST_MEDIA = `
  SELECT path FROM media CROSS JOIN incidents ON number = incident
  WHERE kind = ? AND start_seconds < ? AND NOT is_open AND (mark IS NOT NULL) = ? ORDER BY start_seconds LIMIT ${BATCH}`;
const OLDEST_RECORDS = `
  SELECT number FROM incidents
  WHERE end_seconds < ? AND NOT is_open AND (mark IS NOT NULL) = ? ORDER BY end_seconds LIMIT ${BATCH}`;

export function storedBytes(db: Connection): number {
  return db.usedBytes() + db.get<{ bytes: number }>('SELECT byte_count AS bytes FROM media_total')!.bytes;
}

/** One pass. */
export class Pruning {
  constructor(
    private readonly db: Connection,
    private readonly folder: string,
  ) {}

  private get canGoOn(): boolean {
    return this.db.isOpen && this.db.fault === undefined;
  }

  async apply({ mediaDays, recordDays, maxGigabytes }: Retention, nowSeconds: number): Promise<void> {
    const recordsBefore = nowSeconds - recordDays * DAY_SECONDS;
    const always = (): boolean => true;
    await this.removeMedia(false, nowSeconds - mediaDays * DAY_SECONDS, always);
    await this.removeRecords(false, recordsBefore, always);
    const oldHealth =
      'DELETE FROM health WHERE number IN (SELECT number FROM health WHERE time_seconds < ? LIMIT 2000)';
    for (let count = 1; count > 0 && this.canGoOn; await setImmediate()) {
      count = 0;
      this.db.tryWrite(() => (count = this.db.run(oldHealth, recordsBefore)));
    }

    const isOver = (): boolean => storedBytes(this.db) > maxGigabytes * 1e9;
    for (const isMarked of [false, true]) await this.removeMedia(isMarked, Infinity, isOver);
    for (const isMarked of [false, true]) await this.removeRecords(isMarked, Infinity, isOver);
    while (this.canGoOn && this.db.shrink()) await setImmediate();
  }

  /** Removes the files that no incident knows, as a crash leaves them, and folders left empty. */
  async removeOrphans(nowSeconds: number, path = MEDIA_FOLDER): Promise<void> {
    const entries = await opendir(join(this.folder, path)).catch(() => []);
    for await (const entry of entries) {
      if (!this.canGoOn) return;
      const inner = posix.join(path, entry.name);
      if (!entry.isDirectory() && this.db.get('SELECT 1 FROM media WHERE path = ?', inner)) continue;
      const place = join(this.folder, inner);
      const stats = await stat(place).catch(() => undefined);
      const isStale = stats !== undefined && stats.mtimeMs / 1000 < nowSeconds - ORPHAN_SECONDS;
      if (entry.isDirectory()) {
        await this.removeOrphans(nowSeconds, inner);
        // This fails, as it should, on a folder that holds anything.
        if (isStale) await rmdir(place).catch(() => {});
      } else if (isStale) await this.removeFile(inner);
    }
  }

  /** One that another program holds, as Windows allows, becomes an orphan and is tried again. */
  private removeFile(path: string): Promise<void> {
    return rm(join(this.folder, path), { force: true }).catch(() => {});
  }

  /** A file goes before its row, which makes room to delete the row, and leaves no orphan after a crash. */
  private async removeMedia(isMarked: boolean, beforeSeconds: number, isWanted: () => boolean): Promise<void> {
    for (const kind of ['clip', 'snapshot']) {
      while (this.db.isOpen && isWanted()) {
        const batch = this.db.all<{ path: string }>(OLDEST_MEDIA, kind, beforeSeconds, Number(isMarked));
        if (batch.length === 0) break;
        for (const { path } of batch) {
          await this.removeFile(path);
          if (!this.db.isOpen) return;
          this.db.write(() => this.db.run('DELETE FROM media WHERE path = ?', path));
          // On a full disk, this file's room may be what the database was waiting for.
          this.db.flush();
          if (!this.canGoOn || !isWanted()) return;
        }
      }
    }
  }

  private async removeRecords(isMarked: boolean, beforeSeconds: number, isWanted: () => boolean): Promise<void> {
    while (this.canGoOn && isWanted()) {
      const paths: string[] = [];
      const batch = this.db.all<{ number: number }>(OLDEST_RECORDS, beforeSeconds, Number(isMarked));
      const remove = (): void => {
        for (const { number } of batch) {
          const media = this.db.all<{ path: string }>('SELECT path FROM media WHERE incident = ?', number);
          paths.push(...media.map(({ path }) => path));
          this.db.run('DELETE FROM incidents WHERE number = ?', number);
          if (!isWanted()) return;
        }
      };
      if (batch.length === 0 || !this.db.tryWrite(remove)) return;
      await Promise.all([setImmediate(), ...paths.map((path) => this.removeFile(path))]);
    }
  }
}
