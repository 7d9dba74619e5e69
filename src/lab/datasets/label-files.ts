// Reading label files, with faults as messages that name the file.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';

export const MAX_TEXT_BYTES = 256 * 2 ** 20;

export function isFolder(path: string): boolean {
  return explained(path, () => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

/** Sorted, without the hidden files that macOS and editors leave behind. */
export function namesIn(folder: string): string[] {
  return explained(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.') && name !== '__MACOSX')
    .sort();
}

export function readBytes(path: string, maxBytes: number): Buffer {
  const stats = explained(path, () => statSync(path));
  if (!stats.isFile()) throw new InputError(`${path}: not a file`);
  if (stats.size > maxBytes) throw new InputError(`${path}: larger than the limit of ${maxBytes / 2 ** 20} MiB`);
  return explained(path, () => readFileSync(path));
}

export function readText(path: string): string {
  const bytes = readBytes(path, MAX_TEXT_BYTES);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
  }
}

function explained<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`${path}: ${code === 'ENOENT' ? 'no such file or folder' : `cannot be read (${code})`}`);
  }
}
