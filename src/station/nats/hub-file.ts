// What a hub remembers of its nodes and its stream, in small files beside the database.
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'atomically';
import type { Logger } from 'pino';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';

const FORMAT = 1;

export class HubFile<T> {
  /** As it was at the start. */
  readonly found: T | undefined;
  private written: string | undefined;
  private hasFailed = false;

  constructor(
    private readonly path: string,
    schema: z.ZodType<T>,
    private readonly log: Logger,
  ) {
    if (!existsSync(path)) return;
    try {
      this.written = readFileSync(path, 'utf8');
      this.found = z.object({ format: z.literal(FORMAT), content: schema }).parse(JSON.parse(this.written)).content;
    } catch {
      throw new InputError(`${path}: is damaged, or from a newer Lapwing; upgrade, or remove it`);
    }
  }

  /** One call at a time. A full disk is no reason to stop, and the next call tries again. */
  async save(content: T): Promise<void> {
    const text = JSON.stringify({ format: FORMAT, content });
    if (text === this.written) return;
    try {
      await writeFile(this.path, text, { timeout: 0 });
      this.written = text;
      this.hasFailed = false;
    } catch (error) {
      if (!this.hasFailed) this.log.warn(`${this.path} could not be written: ${(error as Error).message}`);
      this.hasFailed = true;
    }
  }
}
