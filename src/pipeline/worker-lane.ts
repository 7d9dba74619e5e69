import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Job } from './recording.js';
import type { BatchRecord, Progress, RecordingSettings, Watchable } from './types.js';

export type ToWorker = { readonly type: 'job'; readonly job: Job } | { readonly type: 'taken' | 'stop' };

export type FromWorker =
  | { readonly type: 'idle' }
  | { readonly type: 'progress'; readonly progress: Progress }
  | { readonly type: 'records'; readonly records: readonly BatchRecord[] };

/** The compiled file, whether this runs from src/ or dist/. */
const WORKER_URL = new URL('../../dist/pipeline/worker.js', import.meta.url);

/** Runs jobs from a shared queue on one worker thread, until the queue is empty or the signal aborts. */
export async function* workerLane(
  queue: Iterator<Job, undefined>,
  settings: RecordingSettings,
  { signal, onProgress }: Watchable,
): AsyncGenerator<BatchRecord, void> {
  // Flags of the host program, such as --input-type, can stop a worker from starting.
  const worker = new Worker(WORKER_URL, { workerData: settings, execArgv: [], trackUnmanagedFds: false });
  const send = (message: ToWorker): void => worker.postMessage(message);
  const exited = new Promise((done) => worker.once('exit', done));
  try {
    for await (const [message] of on(worker, 'message', { signal }) as AsyncIterable<[FromWorker]>) {
      if (message.type === 'progress') onProgress?.(message.progress);
      else if (message.type === 'records') {
        send({ type: 'taken' });
        yield* message.records;
      } else {
        const job = queue.next().value;
        if (!job) return;
        send({ type: 'job', job });
      }
    }
  } finally {
    // Whatever fails in a worker that is no longer wanted has no bearing on the results.
    worker.on('error', () => {});
    // terminate() would abort the whole process if the network were running.
    send({ type: 'stop' });
    await exited;
  }
}
