import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { InputError } from '../../core/errors.js';
import type { Recording } from '../../nn/model.js';
import { isFolder } from './label-files.js';
import { picturesIn } from './pictures.js';

/** The SHA-256 of a recording's bytes (for a folder, its frames' in order), which outlives renaming. */
export async function fingerprint({ path }: { readonly path: string }): Promise<string> {
  const hash = createHash('sha256');
  const files = isFolder(path) ? await picturesIn(path) : [path];
  for (const file of files) {
    try {
      for await (const chunk of createReadStream(file)) hash.update(chunk);
    } catch (error) {
      throw new InputError(`${file}: cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
  }
  return hash.digest('hex');
}

/** What a model file lists as its training data. */
export async function fingerprints(
  recordings: readonly { readonly name: string; readonly path: string }[],
): Promise<Recording[]> {
  const listed: Recording[] = [];
  for (const recording of recordings) listed.push({ name: recording.name, sha256: await fingerprint(recording) });
  return listed;
}

/** Stands for settings, labels or other plain data. */
export function fingerprintOfJson(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
