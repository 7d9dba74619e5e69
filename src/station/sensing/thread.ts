// The station's hold on one sensing thread, which is started afresh whenever it is needed after a crash.
import { Worker } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import { redact } from '../../sources/live/redact.js';
import type { FromThread, Replies, Request, ThreadOrder, ToThread } from './messages.js';

export interface ThreadListener {
  hear(message: Exclude<FromThread, { type: 'ready' | 'reply' }>): void;
  crashed(cause: string): void;
}

const WORKER_URL = new URL('../../../dist/station/sensing/worker.js', import.meta.url);
/** Ending a thread while a network runs would abort the process, but none runs for nearly this long. */
const HUNG_SECONDS = 60;
/** A detector's garbage is short-lived, and a larger nursery only costs memory. */
const LIMITS = { maxYoungGenerationSizeMb: 16 };

export class Thread {
  private running: { worker: Worker; ready: Promise<Error | undefined>; exited: Promise<void> } | undefined;
  private readonly waiting = new Map<number, (answer: { reply?: unknown; failure?: string | undefined }) => void>();
  private lastId = 0;
  private silentSeconds = 0;
  isClosed = false;

  constructor(
    private readonly order: ThreadOrder,
    private readonly listener: ThreadListener,
  ) {}

  /** Waits until its models are loaded. */
  async start(): Promise<void> {
    this.running ??= this.spawn();
    const error = await this.running.ready;
    if (error) throw error;
  }

  send(message: ToThread): void {
    if (this.isClosed) return;
    if (message.type === 'open') this.running ??= this.spawn();
    this.running?.worker.postMessage(message);
  }

  async ask<R extends Request>(request: R): Promise<Replies[R['type']] | undefined> {
    if (!this.running || this.isClosed) return undefined;
    const id = ++this.lastId;
    const { reply, failure } = await new Promise<{ reply?: unknown; failure?: string | undefined }>((resolve) => {
      this.waiting.set(id, resolve);
      this.send({ type: 'ask', id, request });
    });
    this.waiting.delete(id);
    if (failure) throw new InputError(failure);
    return reply as Replies[R['type']];
  }

  tick(seconds: number): void {
    this.silentSeconds += seconds;
    if (this.silentSeconds < HUNG_SECONDS) return;
    this.silentSeconds = 0;
    void this.running?.worker.terminate();
  }

  async close(): Promise<void> {
    this.send({ type: 'stop' });
    this.isClosed = true;
    await this.running?.exited;
  }

  private spawn(): NonNullable<Thread['running']> {
    // Flags of the host program, such as --input-type, can stop a worker from starting.
    const worker = new Worker(WORKER_URL, { workerData: this.order, execArgv: [], resourceLimits: LIMITS });
    let fault: Error | undefined;
    let settle!: (error: Error | undefined) => void;
    const ready = new Promise<Error | undefined>((resolve) => (settle = resolve));
    this.silentSeconds = 0;
    worker.on('error', (error) => (fault = error));
    worker.on('message', (message: FromThread) => {
      this.silentSeconds = 0;
      if (message.type === 'reply') this.waiting.get(message.id)?.(message);
      else if (message.type === 'ready') {
        fault = message.refusal ? new InputError(message.refusal) : undefined;
        settle(fault);
      } else if (!this.isClosed) this.listener.hear(message);
    });
    const exited = new Promise((done) => worker.once('exit', done)).then(() => {
      this.running = undefined;
      fault ??= new Error('it stopped answering');
      settle(fault);
      for (const resolve of this.waiting.values()) resolve({});
      if (!this.isClosed) this.listener.crashed(redact(fault.message));
    });
    return { worker, ready, exited };
  }
}
