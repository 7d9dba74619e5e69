// A station's link to its hub: evidence through JetStream, and a heartbeat that also compares the clocks.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { steadySeconds } from '../clock.js';
import type { Media, SensorReport, StationStatus } from '../types.js';
import { Broker } from './broker.js';
import type { NodeConfig } from './config.js';
import {
  decode,
  type Heartbeat,
  heartbeatReplySchema,
  MOST_WARNINGS,
  plainText,
  subjectOf,
  VERSION,
} from './messages.js';
import { Outbox } from './outbox.js';

const HEARTBEAT_MS = 1000;
const ANSWER_MS = 3000;
const PUBLISH_MS = 15_000;
/** Small, so that a slow link still gets its heartbeats through. */
const BATCH_BYTES = 64_000;
const SNAPSHOT_BYTES = 100_000;
const LAST_SEND_MS = 1000;
/** No evidence leaves before an answer, so until then the hub must not count on any source. */
const UNANSWERED = { status: 'starting', problem: 'its node has had no answer from the hub' } as const;

export interface NodeContext {
  readonly dataFolder: string;
  readonly log: Logger;
  status(): Pick<StationStatus, 'sky' | 'sources' | 'warnings'>;
}

export class NodeLink {
  private readonly broker: Broker;
  private readonly outbox: Outbox;
  private readonly ticker: NodeJS.Timeout;
  private readonly run = randomUUID();
  private hubRun: string | undefined;
  private hubProblem: string | undefined;
  private snapshots = Promise.resolve();

  constructor(
    private readonly config: NodeConfig,
    private readonly context: NodeContext,
  ) {
    this.broker = new Broker(config, config.name, context.log);
    this.outbox = new Outbox(context.dataFolder, config.bufferMegabytes, () => context.status().sky === 'drone');
    this.ticker = setInterval(() => this.outbox.tick(), HEARTBEAT_MS);
    this.broker.start(async (connection) => {
      const over = new AbortController();
      const loops = [this.beat(connection, over.signal), this.send(connection, over.signal)];
      await Promise.race([connection.closed(), ...loops]).finally(() => over.abort());
    });
  }

  warnings(): string[] {
    const { droppedCount } = this.outbox;
    const dropped = `The buffer for the hub was full, and ${droppedCount} of its oldest messages were dropped.`;
    const problems = this.broker.warnings();
    if (problems.length === 0 && this.hubProblem) problems.push(this.hubProblem);
    return droppedCount > 0 ? [...problems, dropped] : problems;
  }

  addReport(report: SensorReport): void {
    this.outbox.add(report);
  }

  addSnapshot(media: Media): void {
    this.snapshots = this.snapshots
      .then(async () => this.outbox.addSnapshot(media, await smallJpeg(join(this.context.dataFolder, media.path))))
      .catch((error: Error) => this.context.log.warn(`A snapshot could not be sent to the hub: ${error.message}`));
  }

  /** What cannot be sent within a moment waits on disk for the next start. */
  async close(): Promise<void> {
    clearInterval(this.ticker);
    await this.snapshots;
    this.outbox.flush();
    for (let waitedMs = 0; waitedMs < LAST_SEND_MS && this.outbox.next(0); waitedMs += 20) await sleep(20);
    await this.broker.close();
    this.outbox.close();
  }

  private async send(connection: NatsConnection, signal: AbortSignal): Promise<void> {
    const stream = jetstream(connection, { timeout: PUBLISH_MS });
    const subject = subjectOf(this.config.site, 'evidence', this.config.name);
    for (;;) {
      const batch = this.outbox.next(BATCH_BYTES);
      await Promise.all(batch?.messages.map(({ key, text }) => stream.publish(subject, text, { msgID: key })) ?? []);
      signal.throwIfAborted();
      batch?.markSent();
      if (this.outbox.next(0)) continue;
      this.broker.noteWorking();
      await once(this.outbox, 'sendable', { signal });
    }
  }

  private async beat(connection: NatsConnection, signal: AbortSignal): Promise<void> {
    const subject = subjectOf(this.config.site, 'status', this.config.name);
    for (;;) {
      const sentSeconds = steadySeconds();
      const reply = await connection
        .request(subject, JSON.stringify(this.heartbeat()), { timeout: ANSWER_MS })
        .then(({ data }) => decode(heartbeatReplySchema, data))
        .catch((error: Error) => error);
      signal.throwIfAborted();
      const problem = reply instanceof Error ? `The hub does not answer (${reply.message}).` : undefined;
      if (problem !== this.hubProblem) this.context.log.warn(problem ?? 'The hub answers.');
      this.hubProblem = problem;
      if (!(reply instanceof Error)) {
        this.outbox.followClock();
        this.outbox.offset.measure(reply.timeSeconds, steadySeconds() - sentSeconds);
        // A hub that has just started does not know how far it has heard this node.
        if (reply.run !== this.hubRun) this.outbox.keepTalking();
        this.hubRun = reply.run;
        this.outbox.emit('sendable');
      }
      await sleep(HEARTBEAT_MS, undefined, { signal });
    }
  }

  private heartbeat(): Heartbeat {
    const { sources, warnings } = this.context.status();
    const clockOffsetSeconds = this.outbox.offset.seconds;
    return {
      version: VERSION,
      run: this.run,
      clockOffsetSeconds,
      backlogSeconds: this.outbox.backlogSeconds,
      warnings: warnings
        .filter((each) => each !== this.hubProblem)
        .slice(0, MOST_WARNINGS)
        .map(plainText),
      sources: sources.map((source) => ({
        ...source,
        problem: source.problem && plainText(source.problem),
        ...(clockOffsetSeconds === undefined && source.status === 'seeing' && UNANSWERED),
      })),
    };
  }
}

async function smallJpeg(path: string): Promise<Buffer> {
  const whole = await readFile(path);
  if (whole.length <= SNAPSHOT_BYTES) return whole;
  const { default: sharp } = await import('sharp');
  return sharp(whole).resize(960, 540, { fit: 'inside', withoutEnlargement: true }).jpeg({ quality: 70 }).toBuffer();
}
