// The thread behind a worker lane.
import { EventEmitter, once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { Models } from './models.js';
import { attemptJob, type Job } from './recording.js';
import type { BatchRecord, Progress, RecordingSettings } from './types.js';
import type { FromWorker, ToWorker } from './worker-lane.js';

const RECORDS_PER_MESSAGE = 256;
const FREQUENT_TYPES: readonly BatchRecord['type'][] = ['detection', 'window', 'burst'];

const port = parentPort!;
const settings: RecordingSettings = workerData;
const inbox = new EventEmitter();
const stop = new AbortController();
const { signal } = stop;
const send = (message: FromWorker): void => port.postMessage(message);
const onProgress = (progress: Progress): void => send({ type: 'progress', progress });

port.on('message', (message: ToWorker) => (message.type === 'stop' ? stop.abort() : inbox.emit(message.type, message)));

const models = await Models.open(settings);
try {
  for (;;) {
    send({ type: 'idle' });
    const [{ job }] = await once(inbox, 'job', { signal });
    await run(job);
  }
} catch (error) {
  if (!signal.aborted) throw error;
} finally {
  await models.release();
  port.close();
}

async function run(job: Job): Promise<void> {
  const records: BatchRecord[] = [];
  for await (const record of attemptJob(job, models, { ...settings, signal, onProgress })) {
    if (records.push(record) < RECORDS_PER_MESSAGE && FREQUENT_TYPES.includes(record.type)) continue;
    send({ type: 'records', records: records.splice(0) });
    // A slow reader holds the work back, so that records never pile up.
    await once(inbox, 'taken', { signal });
  }
}
