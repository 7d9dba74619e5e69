// Staying in touch with something that may be slow or dead: a receiver or a camera.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { redact } from '../../sources/live/redact.js';

export interface Patience {
  /** For a connection or a reply. */
  readonly timeoutSeconds: number;
  /** The wait after a failure doubles from the first to the longest. */
  readonly firstRetrySeconds: number;
  readonly longestRetrySeconds: number;
}

export const PATIENCE: Patience = { timeoutSeconds: 15, firstRetrySeconds: 0.5, longestRetrySeconds: 10 };
/** A stopping station waits this long for its last words to go out. */
export const PARTING_SECONDS = 2;

export class Contact {
  /** While it is failing. It holds no secret. */
  warning: string | undefined;
  private failureCount = 0;
  private readonly stopping = new AbortController();

  constructor(
    private readonly label: string,
    private readonly log: Logger,
    private readonly patience: Patience,
  ) {}

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Runs `session` again whenever it fails, until `stop`. */
  async keep(session: () => Promise<void>): Promise<void> {
    const { firstRetrySeconds, longestRetrySeconds } = this.patience;
    while (!this.isStopping) {
      try {
        await session();
      } catch (error) {
        if (this.isStopping) return;
        const warning = `${this.label}: ${causeOf(error as Error)}`;
        if (warning !== this.warning) this.log.warn(warning);
        this.warning = warning;
        await this.pause(Math.min(longestRetrySeconds, firstRetrySeconds * 2 ** this.failureCount++));
      }
    }
  }

  noteWorking(): void {
    if (this.warning) this.log.info(`${this.label}: works again`);
    this.warning = undefined;
    this.failureCount = 0;
  }

  /** Ends early at `stop`. */
  async pause(seconds: number): Promise<void> {
    await sleep(1000 * seconds, undefined, { signal: this.stopping.signal }).catch(() => {});
  }

  stop(): void {
    this.stopping.abort();
  }
}

/** The caller must end whatever `work` still holds open after a timeout. */
export function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${seconds} s`)), 1000 * seconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function causeOf(error: Error & { reason?: string; errors?: Error[] }): string {
  // A host with several addresses fails with no message of its own, and OpenSSL's are mostly source paths.
  return redact(error.errors?.[0]?.message ?? error.reason ?? error.message).slice(0, 200);
}
