import { appendFileSync, createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Detection } from '../core/evidence.js';

const FLUSH_CHARACTERS = 1 << 16;

/** A recording's detections, kept in a file so that memory does not grow with its length. */
export class DetectionSpool {
  private pending = '';

  constructor(private readonly path: string) {}

  add(detection: Detection): void {
    this.pending += `${JSON.stringify(detection)}\n`;
    if (this.pending.length >= FLUSH_CHARACTERS) this.flush();
  }

  /** Every detection, in the order in which they were added. */
  async *all(): AsyncGenerator<Detection> {
    this.flush();
    const input = createReadStream(this.path);
    try {
      for await (const line of createInterface({ input })) yield JSON.parse(line);
    } finally {
      input.destroy();
    }
  }

  /** One detection for each box: that of its best class. */
  async *winners(): AsyncGenerator<Detection> {
    for await (const detection of this.all()) if (!detection.runnerUp) yield detection;
  }

  private flush(): void {
    appendFileSync(this.path, this.pending);
    this.pending = '';
  }
}
