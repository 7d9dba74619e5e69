import type { Connection } from './connection.js';

/** Browsers that are logged in. They are stored so that a console on a wall comes back by itself after a restart. */
export class Sessions {
  constructor(private readonly db: Connection) {}

  /** Adds one, or lengthens its life. */
  keep(digest: string, lifeSeconds: number): void {
    const nowSeconds = Date.now() / 1000;
    const change = (): void => {
      this.db.run('DELETE FROM sessions WHERE expires_seconds <= ?', nowSeconds);
      this.db.run('REPLACE INTO sessions VALUES (?, ?)', digest, nowSeconds + lifeSeconds);
    };
    this.db.write(change, { key: `session ${digest}` });
  }

  has(digest: string): boolean {
    const sql = 'SELECT 1 FROM sessions WHERE digest = ? AND expires_seconds > ?';
    return this.db.get(sql, digest, Date.now() / 1000) !== undefined;
  }

  remove(digest: string): void {
    const change = (): number => this.db.run('DELETE FROM sessions WHERE digest = ?', digest);
    this.db.write(change, { sync: true, key: `session ${digest}` });
  }
}
