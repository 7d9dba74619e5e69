import type { Logger } from 'pino';
import { steadySeconds } from '../clock.js';
import type { SkipReason } from '../types.js';
import { plainText, UnreadableMessage } from './messages.js';

const LOG_EVERY_SECONDS = 10;
const WARNING_SECONDS = 600;

/** Counts every message that a hub skips. A flood of them fills neither the log nor the status. */
export class Skipped {
  readonly counts: Record<SkipReason, number> = { malformed: 0, oversized: 0, 'newer-version': 0, 'unlisted-node': 0 };
  private readonly logged = new Map<SkipReason, { readonly steadySeconds: number; readonly warning: string }>();

  constructor(private readonly log: Logger) {}

  note(node: string, error: unknown): void {
    const reason = error instanceof UnreadableMessage ? error.reason : 'malformed';
    this.counts[reason]++;
    if (steadySeconds() - (this.logged.get(reason)?.steadySeconds ?? -Infinity) < LOG_EVERY_SECONDS) return;
    const warning = plainText(`Skipped a message from ${node} (${reason}): ${(error as Error).message}.`);
    this.log.warn({ node, reason, count: this.counts[reason] }, warning);
    this.logged.set(reason, { steadySeconds: steadySeconds(), warning });
  }

  warnings(): string[] {
    return [...this.logged.values()].flatMap((each) =>
      steadySeconds() - each.steadySeconds < WARNING_SECONDS ? each.warning : [],
    );
  }
}
