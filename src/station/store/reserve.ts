import { randomBytes } from 'node:crypto';
import { existsSync, renameSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const RESERVE_BYTES = 16 * 2 ** 20;

/** A file that holds room for the database, and is given up when the disk fills. */
export class Reserve {
  private readonly path: string;

  constructor(private readonly folder: string) {
    this.path = join(folder, 'reserve');
  }

  freeBytes(): number {
    try {
      const { bavail, bsize } = statfsSync(this.folder);
      return bavail * bsize;
    } catch {
      // A folder that has gone, as with a disk that was pulled out, has no room.
      return 0;
    }
  }

  /** Does nothing on a disk that has too little to spare. */
  restore(): void {
    if (existsSync(this.path) || this.freeBytes() < 3 * RESERVE_BYTES) return;
    const partial = `${this.path}.partial`;
    try {
      // Zeros would take no room on a file system that compresses.
      writeFileSync(partial, randomBytes(RESERVE_BYTES));
      renameSync(partial, this.path);
    } catch {
      rmSync(partial, { force: true });
    }
  }

  /** Says whether that made room. */
  release(): boolean {
    try {
      rmSync(this.path);
      return true;
    } catch {
      return false;
    }
  }
}
