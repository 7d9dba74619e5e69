import { constants, createReadStream, fstatSync, openSync, statSync } from 'node:fs';
import { connect, Socket } from 'node:net';
import type { Readable } from 'node:stream';

export const WINDOWS_PIPE = /^\\\\[.?]\\pipe\\/i;

/** What comes through a pipe can be read only once. A second reader would take part of it, or wait for ever. */
export function isPipe(path: string): boolean {
  return WINDOWS_PIPE.test(path) || statSync(path, { throwIfNoEntry: false })?.isFIFO() === true;
}

/**
 * A named pipe, or with no path standard input. The stream closes the descriptor, so a worker that calls this must be
 * started with `trackUnmanagedFds: false`.
 */
export function openPipe(path?: string): Readable {
  if (path && WINDOWS_PIPE.test(path)) return connect(path);
  // As a socket, a pipe can be given up while it is silent. A read of it as a file cannot.
  const fd = path ? openSync(path, constants.O_RDONLY | constants.O_NONBLOCK) : 0;
  const stats = fstatSync(fd);
  if (stats.isFile() || stats.isCharacterDevice()) return createReadStream('', { fd, autoClose: fd !== 0 });
  return new Socket({ fd, readable: true, writable: false });
}
