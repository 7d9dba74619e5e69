// What an address turns out to be, once the disk has been asked.
import { type Stats, unwatchFile, watchFile } from 'node:fs';
import { stat } from 'node:fs/promises';
import { isatty } from 'node:tty';
import { InputError } from '../../core/errors.js';
import { inspect } from '../files.js';
import { WINDOWS_PIPE } from '../pipe.js';
import type { Address } from './address.js';

export type Origin =
  | Exclude<Address, { kind: 'path' }>
  | { readonly kind: 'file' | 'pipe'; readonly path: string }
  | { readonly kind: 'stdin' };

export async function originOf(address: Address): Promise<Origin> {
  if (address.kind !== 'path') return address;
  const { path } = address;
  if (path === '-' && isatty(0)) throw new InputError('standard input is a terminal; pipe the source into it');
  if (path === '-') return { kind: 'stdin' };
  if (WINDOWS_PIPE.test(path)) return { kind: 'pipe', path };
  if ((await inspect(path)) === 'folder') throw new InputError(`${path}: is a folder; give a file or a stream`);
  return { kind: (await stat(path)).isFile() ? 'file' : 'pipe', path };
}

/** For messages. It holds no secret. */
export function labelOf(origin: Origin): string {
  if ('path' in origin) return origin.path;
  if (origin.kind === 'device') return `device ${origin.name}`;
  if (origin.kind === 'rtl_tcp') return `${origin.host}:${origin.port}`;
  return origin.kind === 'stdin' ? 'standard input' : new URL(origin.url).host;
}

/** A reader of a named pipe that has been deleted would wait for ever. */
export function whenReplaced(path: string, signal: AbortSignal, listener: () => void): void {
  if (WINDOWS_PIPE.test(path) || signal.aborted) return;
  const compare = (now: Stats, before: Stats): void => (now.ino === before.ino ? undefined : listener());
  watchFile(path, { interval: 1000, persistent: false }, compare);
  signal.addEventListener('abort', () => unwatchFile(path, compare));
}
