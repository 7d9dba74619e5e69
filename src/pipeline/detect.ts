import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { InputError } from '../core/errors.js';
import type { Sensor } from '../core/evidence.js';
import type { FailedRecording, OutputPlan, RecordingSummary } from '../outputs/index.js';
import { merge } from './merge.js';
import { Models } from './models.js';
import { attemptJob, type Job, runJob } from './recording.js';
import type { BatchOptions, BatchRecord, DetectOptions, DetectRecord, RecordingSettings, Scene } from './types.js';
import { workerLane } from './worker-lane.js';

const SUPPORTED_SENSORS: readonly Sensor[] = ['thermal', 'audio'];

/** Streams the findings of one recording or scene, then a summary. Bad input throws `InputError`. */
export async function* detect(input: string | Scene, options: DetectOptions = {}): AsyncGenerator<DetectRecord, void> {
  checkSettings(options);
  const models = await Models.open(options);
  try {
    const { jobs } = await planJobs([input], options.out);
    yield* runJob(jobs[0]!, models, options);
  } finally {
    await models.release();
  }
}

/**
 * Reads several recordings at once. Records of different recordings are interleaved; those of one stay in order and end
 * with a summary or an error. A path that is given twice is read once. Only a fault of the whole run throws.
 */
export async function* detectAll(
  inputs: readonly (string | Scene)[],
  options: BatchOptions = {},
): AsyncGenerator<BatchRecord, void> {
  const { out, onProgress, jobs = availableParallelism(), signal: outerSignal, ...settings } = options;
  checkSettings(settings);
  if (!(Number.isInteger(jobs) && jobs > 0)) throw new InputError('the number of jobs must be a whole number above 0');
  const sources = [...new Set(inputs)];
  const stop = new AbortController();
  const signal = outerSignal ? AbortSignal.any([outerSignal, stop.signal]) : stop.signal;
  setMaxListeners(0, signal);

  const models = await Models.open(settings);
  try {
    const { plan, jobs: planned } = await planJobs(sources, out);
    const queue = planned.values();
    // This thread takes a share too, which saves starting one worker.
    const ownLane = async function* (): AsyncGenerator<BatchRecord, void> {
      for (const job of queue) yield* attemptJob(job, models, { ...settings, signal, onProgress });
    };
    const workerCount = Math.min(jobs, sources.length) - 1;
    const workers = Array.from({ length: workerCount }, () => workerLane(queue, settings, { signal, onProgress }));
    const records = merge([ownLane(), ...workers], () => stop.abort());
    yield* plan && sources.length > 1 ? withIndexPage(records, plan) : records;
  } catch (error) {
    outerSignal?.throwIfAborted();
    throw error;
  } finally {
    await models.release();
  }
}

function checkSettings({ sensor, thermalOffsetSeconds = 0, audioOffsetSeconds = 0 }: RecordingSettings): void {
  if (!Number.isFinite(thermalOffsetSeconds + audioOffsetSeconds))
    throw new InputError('an offset must be a number of seconds');
  if (sensor !== undefined && !SUPPORTED_SENSORS.includes(sensor)) {
    throw new InputError(`this version has no ${sensor} detector; it supports ${SUPPORTED_SENSORS.join(', ')}`);
  }
}

async function planJobs(
  inputs: readonly (string | Scene)[],
  out: string | undefined,
): Promise<{ plan: OutputPlan | undefined; jobs: Job[] }> {
  const sources = inputs.map((input) => (typeof input === 'string' ? input : input.thermal));
  const audioPaths = inputs.map((input) => (typeof input === 'string' ? undefined : input.audio));
  const outputs = out === undefined ? undefined : await import('../outputs/index.js');
  const plan = await outputs?.prepareOutputs(
    out!,
    sources,
    audioPaths.flatMap((path) => path ?? []),
  );
  const jobs = sources.map((source, place) => ({
    source,
    audioPath: audioPaths[place],
    outputPlan: plan?.recordings[place],
  }));
  return { plan, jobs };
}

async function* withIndexPage(
  records: AsyncIterable<BatchRecord>,
  plan: OutputPlan,
): AsyncGenerator<BatchRecord, void> {
  const results = new Map<string, RecordingSummary | FailedRecording>();
  const incidentCounts = new Map<string, number>();
  for await (const record of records) {
    const { source } = record;
    const incidentCount = incidentCounts.get(source) ?? 0;
    if (record.type === 'incident') incidentCounts.set(source, incidentCount + 1);
    if (record.type === 'summary') results.set(source, record.outputs!);
    if (record.type === 'error') results.set(source, { source, error: record.message, incidentCount });
    yield record;
  }
  const { writeIndex } = await import('../outputs/index.js');
  await writeIndex(
    plan,
    plan.recordings.map(({ source }) => results.get(source)!),
  );
}
