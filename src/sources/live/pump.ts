// A thread that empties a radio's pipe or socket into a ring. A pipe holds under 2 ms at 20 MS/s, and a receiver that
// has to wait for its detector loses samples without a word.
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { openPipe } from '../pipe.js';
import { networkCause } from './complaints.js';
import type { Origin } from './origin.js';
import { rtlTcpBytes, type Tuning } from './rtl-tcp.js';

export interface PumpOrder {
  readonly origin: Origin;
  readonly tuning: Tuning;
  readonly bytesPerSecond: number;
  /** The reader is woken each time that this many more have come. */
  readonly blockBytes: number;
  readonly ring: Uint8Array;
  /** Counts all bytes so far. The pump never waits for the reader. */
  readonly written: BigInt64Array;
}

/** Nothing for a wake-up, or else why there will be no more. */
export type PumpMessage = string | undefined;

/** A file poured into a pipe is held to its real speed, give or take these. */
const SLACK = { startSeconds: 0.1, burstSeconds: 0.5, rate: 1.01 };

const { origin, tuning, bytesPerSecond, blockBytes, ring, written }: PumpOrder = workerData;
const send = (message: PumpMessage): void => parentPort!.postMessage(message);

function open(): AsyncIterable<Buffer> {
  if (origin.kind === 'rtl_tcp') return rtlTcpBytes(origin.host, origin.port, tuning);
  return openPipe('path' in origin ? origin.path : undefined);
}

async function pump(): Promise<void> {
  let count = 0;
  let dueSeconds: number | undefined;
  for await (const bytes of open()) {
    const at = count % ring.length;
    ring.set(bytes.subarray(0, ring.length - at), at);
    ring.set(bytes.subarray(ring.length - at));
    count += bytes.length;
    Atomics.store(written, 0, BigInt(count));
    if (count % blockBytes < bytes.length) send(undefined);
    const now = performance.now() / 1000;
    dueSeconds = Math.max(dueSeconds ?? now - SLACK.startSeconds, now - SLACK.burstSeconds);
    dueSeconds += bytes.length / bytesPerSecond / SLACK.rate;
    if (dueSeconds > now) await sleep(1000 * (dueSeconds - now));
  }
}

try {
  await pump();
  send(origin.kind === 'rtl_tcp' ? 'closed the connection' : 'the program that wrote to it has stopped');
} catch (error) {
  const { code = '', message } = error as NodeJS.ErrnoException;
  send(networkCause(code) ?? (code === 'ECONNRESET' ? 'closed the connection' : message));
}
