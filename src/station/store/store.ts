import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { InputError } from '../../core/errors.js';
import type { Cue } from '../../core/evidence.js';
import type { ActionRecord, HealthLog } from '../http/wire.js';
import type { Announcement, Area, Media, SourceState, StationIncident, StoredIncident } from '../types.js';
import { Connection, isDiskFault } from './connection.js';
import { type HealthFilter, readHealth, writeHealth } from './health-log.js';
import { numberOf, readIncident, readIncidents, writeIncident } from './incident-rows.js';
import { findPage, type IncidentFilter, relist } from './listings.js';
import { checkFormat, DATABASE_NAME, lockFolder } from './open-database.js';
import { MEDIA_FOLDER, Pruning, storedBytes } from './prune.js';
import { Reserve } from './reserve.js';
import { type Retention, retentionSchema } from './retention.js';
import { Sessions } from './sessions.js';
import { isSqliteError } from './sqlite.js';
import { readTrackPoints, type TrackPoint, trackedSources, writeTrackPoints } from './track-points.js';

const SWEEP_SECONDS = 6 * 3600;

/** Everything that a station remembers, in one folder. */
export class Store {
  readonly sessions: Sessions;
  private pruning: Promise<void> | undefined;
  private sweptSeconds = -Infinity;

  private constructor(
    private readonly folder: string,
    private readonly retention: Retention,
    private readonly lock: Database,
    private readonly reserve: Reserve,
    private readonly db: Connection,
  ) {
    this.sessions = new Sessions(db);
  }

  /** Creates the folder, or brings its database up to date. Only one store at a time can have it. */
  static open(dataFolder: string, retention: Retention = retentionSchema.parse({})): Store {
    const reserve = new Reserve(dataFolder);
    let lock: Database | undefined;
    try {
      mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
      checkFormat(dataFolder);
      lock = lockFolder(dataFolder);
      const db = new Connection(dataFolder, reserve);
      reserve.restore();
      return new Store(dataFolder, retention, lock, reserve, db);
    } catch (error) {
      lock?.close();
      if (isDiskFault(error) && reserve.release()) return Store.open(dataFolder, retention);
      if (isSqliteError(error)) {
        throw new InputError(`${join(dataFolder, DATABASE_NAME)}: cannot be opened (${error.message})`);
      }
      const { code } = error as NodeJS.ErrnoException;
      throw code ? new InputError(`${dataFolder}: cannot be used as the data folder (${code})`) : error;
    }
  }

  /** One transaction, with the announcement if there is one. An event is announced once, however often it is saved. */
  save(incident: StationIncident, announce?: Announcement['event']): StoredIncident {
    const change = (): StoredIncident => {
      const { number, stored } = writeIncident(this.db, incident);
      const sql = 'INSERT OR IGNORE INTO announcements (incident, event, body) VALUES (?, ?, ?)';
      if (announce) this.db.run(sql, number, announce, JSON.stringify(stored));
      return stored;
    };
    const isUpdate = !announce && numberOf(this.db, incident.id) !== undefined;
    return this.db.write(change, { sync: !isUpdate, key: isUpdate ? `incident ${incident.id}` : undefined });
  }

  incident(id: string): StoredIncident | undefined {
    return readIncidents(this.db, 'id = ?', id)[0];
  }

  /** A page, newest first. */
  incidents(filter: IncidentFilter = {}): { incidents: StoredIncident[]; next: string | undefined } {
    const { numbers, next } = findPage(this.db, filter);
    return { incidents: numbers.map((number) => readIncident(this.db, number)), next };
  }

  /** Every page in turn, with room between them for the station's other work. */
  async *pages(filter: IncidentFilter): AsyncGenerator<StoredIncident[]> {
    for (let cursor: string | undefined; ; await setImmediate()) {
      const { incidents, next } = this.incidents({ ...filter, limit: 200, cursor });
      if (incidents.length > 0) yield incidents;
      if (next === undefined) return;
      cursor = next;
    }
  }

  /** Oldest first. */
  openIncidents(): StoredIncident[] {
    return readIncidents(this.db, 'is_open ORDER BY number');
  }

  /** Those that touch the span, oldest first. An open one reaches as far as its latest evidence. */
  overlapping(startSeconds: number, endSeconds: number): StoredIncident[] {
    const condition = "end_seconds >= ? AND body ->> 'startSeconds' <= ?";
    return readIncidents(this.db, condition, startSeconds, endSeconds).sort((a, b) => a.startSeconds - b.startSeconds);
  }

  addTrackPoints(incidentId: string, cues: readonly Cue[]): void {
    const number = numberOf(this.db, incidentId);
    if (number !== undefined && cues.length > 0) this.db.tryWrite(() => writeTrackPoints(this.db, number, cues));
  }

  trackedSources(incidentId: string): string[] {
    const number = numberOf(this.db, incidentId);
    return number === undefined ? [] : trackedSources(this.db, number);
  }

  trackPoints(incidentId: string, source: string): TrackPoint[] {
    const number = numberOf(this.db, incidentId);
    return number === undefined ? [] : readTrackPoints(this.db, number, source);
  }

  /** The file must lie under `media/`, with a name that no other file of its incident has. */
  addMedia(incidentId: string, media: Media): StoredIncident | undefined {
    const { path, kind, startSeconds, byteCount } = media;
    if (!path.startsWith(`${MEDIA_FOLDER}/`) || posix.normalize(path) !== path || path.includes('\\')) {
      throw new RangeError(`${path}: is not a plain path under ${MEDIA_FOLDER}/`);
    }
    return this.alter(incidentId, false, (number) => {
      this.db.run('DELETE FROM media WHERE path = ?', path);
      const values = [path, number, kind, startSeconds, byteCount, JSON.stringify(media)];
      this.db.run('INSERT INTO media VALUES (?, ?, ?, ?, ?, ?)', values);
    });
  }

  /** Only the first counts. */
  acknowledge(id: string, who: string): StoredIncident | undefined {
    const nowSeconds = Date.now() / 1000;
    return this.alter(id, true, (number) => {
      const sql = 'UPDATE incidents SET acknowledged_seconds = ? WHERE number = ? AND acknowledged_seconds IS NULL';
      if (this.db.run(sql, nowSeconds, number)) this.noteAction(number, nowSeconds, 'acknowledged', who);
    });
  }

  mark(id: string, mark: StoredIncident['mark'], who: string): StoredIncident | undefined {
    const nowSeconds = Date.now() / 1000;
    return this.alter(id, true, (number) => {
      const sql = 'UPDATE incidents SET mark = :mark WHERE number = :number AND mark IS NOT :mark';
      const isChanged = this.db.run(sql, { mark: mark ?? null, number }) > 0;
      if (isChanged) this.noteAction(number, nowSeconds, mark ? `marked ${mark}` : 'unmarked', who);
    });
  }

  /** What operators did to it, oldest first. */
  actionsOn(id: string): ActionRecord[] {
    const sql = 'SELECT time_seconds AS time, action, who FROM actions WHERE incident = ? ORDER BY rowid';
    return this.db.all(sql, numberOf(this.db, id) ?? null);
  }

  addHealth(state: SourceState): void {
    this.db.tryWrite(() => writeHealth(this.db, state));
  }

  healthLog(filter: HealthFilter = {}): HealthLog {
    return readHealth(this.db, filter);
  }

  /** `undefined` if none were ever set, which differs from an operator having removed them all. */
  areasOf(source: string): Area[] | undefined {
    const row = this.db.get<{ body: string }>('SELECT body FROM areas WHERE source = ?', source);
    return row && JSON.parse(row.body);
  }

  setAreas(source: string, areas: readonly Area[]): void {
    const change = (): number => this.db.run('REPLACE INTO areas VALUES (?, ?)', source, JSON.stringify(areas));
    this.db.write(change, { sync: true, key: `areas ${source}` });
  }

  /** Each has its incident as it stood at the time. */
  announcementsAfter(sequence: number, limit: number): Announcement[] {
    const sql = 'SELECT sequence, event, body FROM announcements WHERE sequence > ? ORDER BY sequence LIMIT ?';
    const rows = this.db.all<Pick<Announcement, 'sequence' | 'event'> & { body: string }>(sql, sequence, limit);
    return rows.map(({ body, ...row }) => {
      const incident = JSON.parse(body) as StoredIncident;
      return { ...row, id: `${incident.id}-${row.event}`, incident };
    });
  }

  /** The last announcement that a receiver has taken. A new receiver starts at the end, and is remembered. */
  cursorOf(receiver: string): number {
    const known = this.db.get<{ sequence: number }>('SELECT sequence FROM cursors WHERE receiver = ?', receiver);
    if (known) return known.sequence;
    const { last } = this.db.get<{ last: number }>('SELECT coalesce(max(sequence), 0) AS last FROM announcements')!;
    this.setCursor(receiver, last);
    return last;
  }

  setCursor(receiver: string, sequence: number): void {
    const change = (): number => this.db.run('REPLACE INTO cursors VALUES (?, ?)', receiver, sequence);
    this.db.write(change, { key: `cursor ${receiver}` });
  }

  /** Applies the retention, and clears orphaned media. A call during a pass joins it. */
  prune(nowSeconds = Date.now() / 1000): Promise<void> {
    this.pruning ??= this.pruneOnce(nowSeconds).finally(() => {
      this.pruning = undefined;
    });
    return this.pruning;
  }

  hasRoomForMedia(byteCount = 0): boolean {
    const neededBytes = byteCount + this.retention.keepFreeMegabytes * 1e6;
    return this.db.fault === undefined && this.reserve.freeBytes() >= neededBytes;
  }

  usage(): { storedBytes: number; freeBytes: number } {
    return { storedBytes: storedBytes(this.db), freeBytes: this.reserve.freeBytes() };
  }

  /** For the station's status. */
  warnings(): string[] {
    if (this.db.fault !== undefined) {
      return [
        `The database cannot be written (${this.db.fault}). Alerts go on, but incidents are held in memory, and are lost if the station stops before there is room.`,
      ];
    }
    return this.hasRoomForMedia() ? [] : ['The disk is nearly full, so no clips or snapshots are being stored.'];
  }

  close(): void {
    this.db.close();
    this.lock.close();
  }

  private async pruneOnce(nowSeconds: number): Promise<void> {
    if (!this.db.isOpen) return;
    this.db.flush();
    const pruning = new Pruning(this.db, this.folder);
    await pruning.apply(this.retention, nowSeconds);
    if (Math.abs(nowSeconds - this.sweptSeconds) > SWEEP_SECONDS) {
      this.sweptSeconds = nowSeconds;
      await pruning.removeOrphans(nowSeconds);
    }
    if (this.db.isOpen && this.db.fault === undefined) this.reserve.restore();
  }

  private alter(id: string, sync: boolean, change: (number: number) => void): StoredIncident | undefined {
    const alteration = (): StoredIncident | undefined => {
      const number = numberOf(this.db, id);
      if (number === undefined) return undefined;
      change(number);
      const stored = readIncident(this.db, number);
      relist(this.db, number, stored);
      return stored;
    };
    return this.db.write(alteration, { sync });
  }

  private noteAction(number: number, timeSeconds: number, action: ActionRecord['action'], who: string): void {
    this.db.run('INSERT INTO actions VALUES (?, ?, ?, ?)', number, timeSeconds, action, who);
  }
}
