import { constants } from 'node:os';
import { InputError } from '../core/errors.js';

/** The command was told to stop. It ends quietly, with the status that a shell gives for that signal. */
export class Interrupted extends Error {
  readonly exitStatus: number;

  constructor(signalNumber: number) {
    super('interrupted');
    this.exitStatus = 128 + signalNumber;
  }
}

/** Windows has no such signal. */
const SIGPIPE = 13;

/**
 * Runs work that clears up after itself when its signal aborts: on Ctrl-C, on `kill`, or when standard output fails.
 * Work that `outlivesOutput` goes on when that is a file on a full disk, and stops only for a closed pipe.
 */
export async function interruptibly<T>(
  work: (signal: AbortSignal) => Promise<T>,
  { outlivesOutput = false } = {},
): Promise<T> {
  const stop = new AbortController();
  const names = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const interrupt = (name: NodeJS.Signals): void => stop.abort(new Interrupted(constants.signals[name]));
  // npm passes on a Ctrl-C that the terminal has already sent, so a second one must not cut the clearing up short.
  for (const name of names) process.on(name, interrupt);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') stop.abort(new Interrupted(SIGPIPE));
    else if (!outlivesOutput) stop.abort(new InputError(`standard output: ${message}`));
  });
  try {
    return await work(stop.signal);
  } finally {
    for (const name of names) process.off(name, interrupt);
    // Failed writes are reported a tick late. The reason for stopping outranks whatever the work made of it.
    await new Promise(setImmediate);
    stop.signal.throwIfAborted();
  }
}
