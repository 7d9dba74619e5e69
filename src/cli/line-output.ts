import { once } from 'node:events';

const MOST_CHARACTERS = 2 ** 14;
const LONGEST_WAIT_MS = 20;

/** Prints lines a few at a time: a write for each would cost more than making them. */
export class LineOutput {
  private waiting = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly signal: AbortSignal,
    private readonly beforeWriting: () => void,
  ) {}

  /** Waits while the reader is behind. */
  async print(line: string): Promise<void> {
    this.waiting += `${line}\n`;
    this.timer ??= setTimeout(() => this.flush(), LONGEST_WAIT_MS);
    if (this.waiting.length >= MOST_CHARACTERS) this.flush();
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain', { signal: this.signal });
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.waiting) return;
    this.beforeWriting();
    process.stdout.write(this.waiting);
    this.waiting = '';
  }
}
