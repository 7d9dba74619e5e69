import { randomUUID } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Has `write` fill a file beside `path`, which takes that name only once it is whole. */
export async function writeWhole(path: string, write: (partialPath: string) => Promise<void>): Promise<void> {
  // A suffix could make a name too long.
  const partial = join(dirname(path), `${randomUUID()}.partial`);
  try {
    await write(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
