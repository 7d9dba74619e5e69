// Reads the nodes' evidence from JetStream, from where it last left off, and answers their heartbeats.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  type ConsumerMessages,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  type JsMsg,
  jetstreamManager,
  type StreamInfo,
} from '@nats-io/jetstream';
import { type Msg, type NatsConnection, nanos } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { z } from 'zod';
import { steadySeconds, wallSeconds } from '../clock.js';
import type { MediaKeeper } from '../incidents/media.js';
import type { Recorder } from '../incidents/recorder.js';
import { shiftReport } from '../incidents/shift.js';
import type { SensorReport, SourceState } from '../types.js';
import { Broker } from './broker.js';
import type { HubConfig } from './config.js';
import { HubFile } from './hub-file.js';
import {
  decode,
  type EvidenceMessage,
  evidenceSchema,
  heartbeatSchema,
  streamOf,
  subjectOf,
  VERSION,
} from './messages.js';
import { Roster } from './roster.js';
import { Skipped } from './skipped.js';

/** For a new stream only. One that exists keeps the limits that its operator gave it. */
const STREAM_LIMITS = { max_bytes: 512 * 2 ** 20, max_age: nanos(7 * 86_400_000) };
const SAVE_EVERY_SECONDS = 2;
const LOST_CONSUMER = [
  'heartbeats_missed',
  'consumer_deleted',
  'consumer_not_found',
  'stream_not_found',
  'no_responders',
];

/** A stream that is made anew counts from 1 again, so it is known by when it was created. */
const cursorSchema = z.object({ created: z.string(), sequence: z.int().min(0) });
type Cursor = z.output<typeof cursorSchema>;

export interface HubContext {
  readonly dataFolder: string;
  readonly log: Logger;
  readonly recorder: Recorder;
  readonly media: MediaKeeper;
}

export class Hub {
  readonly roster: Roster;
  readonly skipped: Skipped;
  private readonly broker: Broker;
  private readonly cursorFile: HubFile<Cursor>;
  private readonly run = randomUUID();
  private cursor: Cursor | undefined;
  private isReading = false;
  private savedSteadySeconds = -Infinity;
  private saving: Promise<void> | undefined;

  constructor(
    private readonly config: HubConfig,
    private readonly context: HubContext,
  ) {
    const { dataFolder, log } = context;
    this.broker = new Broker(config, 'hub', log);
    this.roster = new Roster(config.nodes, dataFolder, log);
    this.skipped = new Skipped(log);
    this.cursorFile = new HubFile(join(dataFolder, 'stream.json'), cursorSchema, log);
    this.cursor = this.cursorFile.found;
  }

  start(): void {
    this.broker.start((connection) => this.read(connection));
  }

  warnings(): string[] {
    return [...this.broker.warnings(), ...this.roster.warnings(), ...this.skipped.warnings()];
  }

  /** Call it a few times a second. Returns the sources whose status changed. */
  review(): SourceState[] {
    const changed = this.roster.review(this.isReading ? undefined : 'the hub cannot reach the broker');
    if (!this.saving && (changed.length > 0 || steadySeconds() - this.savedSteadySeconds > SAVE_EVERY_SECONDS)) {
      this.saving = this.save().finally(() => (this.saving = undefined));
    }
    return changed;
  }

  async close(): Promise<void> {
    await this.broker.close();
    await this.saving;
    await this.save();
  }

  /** The cursor never passes what has been committed. After a crash a little is read again, which changes nothing. */
  private async save(): Promise<void> {
    this.savedSteadySeconds = steadySeconds();
    const { cursor } = this;
    await this.context.recorder.settle();
    await this.roster.save();
    if (cursor) await this.cursorFile.save(cursor);
  }

  private async read(connection: NatsConnection): Promise<void> {
    const { site } = this.config;
    const manager = await jetstreamManager(connection);
    const { created, state } = await streamInfo(manager, site);
    const isSameStream = this.cursor?.created === created && this.cursor.sequence <= state.last_seq;
    const start = { opt_start_seq: isSameStream ? this.cursor!.sequence + 1 : 1, inactive_threshold: 30_000 };
    const consumer = await manager.jetstream().consumers.get(streamOf(site), start);
    const messages = await consumer.consume({ max_messages: 500, expires: 10_000, idle_heartbeat: 1500 });
    void stopIfLost(messages);
    const heartbeats = connection.subscribe(subjectOf(site, 'status', '*'), {
      callback: (error, message) => (error ? messages.stop(error) : this.answer(message)),
    });
    this.broker.noteWorking();
    this.isReading = true;
    try {
      for await (const message of messages) {
        if (connection.isClosed()) break;
        await this.take(message).catch((error) => this.skipped.note(senderOf(message), error));
        this.cursor = { created, sequence: message.seq };
      }
    } finally {
      this.isReading = false;
      heartbeats.unsubscribe();
    }
  }

  private answer(message: Msg): void {
    const node = senderOf(message);
    try {
      this.roster.admit(node);
      this.roster.hear(node, decode(heartbeatSchema, message.data));
      message.respond(JSON.stringify({ version: VERSION, run: this.run, timeSeconds: wallSeconds() }));
    } catch (error) {
      this.skipped.note(node, error);
    }
  }

  private async take(sent: JsMsg): Promise<void> {
    const { recorder, media } = this.context;
    const node = senderOf(sent);
    this.roster.admit(node);
    const message = decode(evidenceSchema, sent.data);
    const shiftSeconds = -message.clockOffsetSeconds;
    const timeSeconds = message.timeSeconds + shiftSeconds;
    this.roster.noteDelay(node, wallSeconds() - timeSeconds);
    if (message.kind === 'reports') {
      const reports = message.reports.map((report) => shiftReport(reportFrom(node, report), shiftSeconds));
      return recorder.takeDelivery({ node, timeSeconds, reports });
    }
    const { source, sensor, picture, startSeconds, jpeg } = message;
    await recorder.settle();
    await media.adopt(
      { source: `${node}/${source}`, sensor, picture },
      startSeconds + shiftSeconds,
      Buffer.from(jpeg, 'base64'),
    );
  }
}

/** Taken from the subject, which the broker's permissions can hold a node to. */
function senderOf({ subject }: Msg | JsMsg): string {
  return subject.slice(subject.lastIndexOf('.') + 1);
}

function reportFrom(node: string, report: (EvidenceMessage & { kind: 'reports' })['reports'][number]): SensorReport {
  const source = `${node}/${report.source}`;
  return {
    ...report,
    source,
    evidence: report.evidence.map((each) => ({ ...each, source })),
    cues: report.cues.map((each) => ({ ...each, source })),
    bearings: report.bearings.map((each) => ({
      ...each,
      source,
      elevationDegrees: each.elevationDegrees,
      from: each.from,
    })),
  };
}

async function streamInfo({ streams }: JetStreamManager, site: string): Promise<StreamInfo> {
  try {
    return await streams.info(streamOf(site));
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
    return streams.add({ name: streamOf(site), subjects: [subjectOf(site, 'evidence', '*')], ...STREAM_LIMITS });
  }
}

/** The client would go on trying by itself, while the hub took the silence for a clear sky. */
async function stopIfLost(messages: ConsumerMessages): Promise<void> {
  for await (const { type } of messages.status()) {
    if (LOST_CONSUMER.includes(type)) messages.stop(new Error(`the stream stopped (${type.replaceAll('_', ' ')})`));
  }
}
