// Packs a node's reports and snapshots into messages, and keeps them until the broker has them.
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { steadySeconds, wallSeconds } from '../clock.js';
import type { Media, SensorReport } from '../types.js';
import { ClockOffset } from './clock-offset.js';
import { VERSION } from './messages.js';
import { Spool, type Spooled } from './spool.js';

const GATHER_MS = 100;
const MOST_GATHERED = 32;
/** A hub ends an incident only once it has heard the quiet that followed, so messages go on for longer than that gap. */
const TAIL_SECONDS = 15;
const OVERFLOW_BYTES = 16e6;

export interface Batch {
  readonly messages: readonly { readonly key: string; readonly text: string }[];
  markSent(): void;
}

export class Outbox extends EventEmitter<{ sendable: [] }> {
  readonly offset = new ClockOffset();
  private readonly disk: Spool;
  /** Takes over while the disk is full. */
  private readonly memory = new Spool(':memory:', OVERFLOW_BYTES);
  private gathered: SensorReport[] = [];
  private gathering: NodeJS.Timeout | undefined;
  private hadEvidence = false;
  private quietFromSteadySeconds = -Infinity;
  private packedSteadySeconds = 0;

  constructor(
    dataFolder: string,
    bufferMegabytes: number,
    private readonly isAlarming: () => boolean,
  ) {
    super();
    this.disk = new Spool(join(dataFolder, 'unsent.sqlite'), bufferMegabytes * 1e6);
  }

  get droppedCount(): number {
    return this.disk.droppedCount + this.memory.droppedCount;
  }

  /** How long the oldest has waited. */
  get backlogSeconds(): number {
    const [oldest] = [...this.disk.oldest(0), ...this.memory.oldest(0)];
    return oldest ? Math.max(0, wallSeconds() - oldest.timeSeconds) : 0;
  }

  /** An empty sky sends nothing, and the first evidence waits for nothing. */
  add(report: SensorReport): void {
    this.followClock();
    if (report.evidence.length + report.cues.length > 0) this.keepTalking();
    if (steadySeconds() > this.quietFromSteadySeconds) return;
    this.gathered.push(report);
    const isUrgent = report.evidence.length > 0 && !this.hadEvidence;
    if (isUrgent || !this.gathering || this.gathered.length >= MOST_GATHERED) this.pack();
  }

  addSnapshot({ source, sensor, startSeconds, picture }: Media, jpeg: Buffer): void {
    this.followClock();
    this.pack();
    this.spool({ kind: 'snapshot', source, sensor, startSeconds, picture, jpeg: jpeg.toString('base64') }, true);
  }

  keepTalking(): void {
    this.quietFromSteadySeconds = steadySeconds() + TAIL_SECONDS;
  }

  /** Call it about once a second: sources that have stopped give no report to mark the time. */
  tick(): void {
    this.followClock();
    if (steadySeconds() < this.quietFromSteadySeconds && steadySeconds() - this.packedSteadySeconds > 1) this.pack();
  }

  followClock(): void {
    this.offset.follow((formerSeconds) => this.pack(formerSeconds));
  }

  /** Nothing leaves before a hub has answered, since its times could not be corrected. */
  next(mostBytes: number): Batch | undefined {
    if (this.offset.seconds === undefined) return undefined;
    for (const spool of [this.disk, this.memory]) {
      const rows = spool.oldest(mostBytes);
      if (rows.length === 0) continue;
      return {
        messages: rows.map((row) => ({ key: row.key, text: this.textOf(row) })),
        markSent: (): void => spool.markSent(rows.at(-1)!.id),
      };
    }
    return undefined;
  }

  /** Spools what has been gathered. */
  flush(): void {
    if (this.gathered.length > 0) this.pack();
  }

  close(): void {
    clearTimeout(this.gathering);
    this.disk.close();
    this.memory.close();
  }

  private textOf({ body, offsetSeconds, timeSeconds }: Spooled): string {
    return JSON.stringify({
      ...JSON.parse(body),
      clockOffsetSeconds: offsetSeconds ?? this.offset.formerlyAt(timeSeconds),
    });
  }

  private pack(timeSeconds = wallSeconds()): void {
    const reports = this.gathered;
    this.gathered = [];
    this.hadEvidence = reports.some(({ evidence }) => evidence.length > 0);
    this.packedSteadySeconds = steadySeconds();
    clearTimeout(this.gathering);
    this.gathering = setTimeout(() => {
      this.gathering = undefined;
      this.followClock();
      this.flush();
    }, GATHER_MS);
    this.spool({ kind: 'reports', reports }, this.hadEvidence || this.isAlarming(), timeSeconds);
  }

  private spool(content: object, isVital: boolean, timeSeconds = wallSeconds()): void {
    const body = JSON.stringify({ version: VERSION, timeSeconds, ...content });
    const unsent = { body, timeSeconds, offsetSeconds: this.offset.seconds ?? null };
    try {
      (this.memory.oldest(0).length > 0 ? this.memory : this.disk).add(unsent, isVital);
    } catch {
      this.memory.add(unsent, isVital);
    }
    this.emit('sendable');
  }
}
