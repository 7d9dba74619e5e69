import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { InputError } from '../core/errors.js';
import type { Sensor } from '../core/evidence.js';
import type { FailedRecording, OutputPlan, RecordingSummary } from '../outputs/index.js';
import { loadDetectorModel } from './frames.js';
import { merge } from './merge.js';
import { attemptJob, runJob } from './recording.js';
import type { BatchOptions, BatchRecord, DetectOptions, DetectRecord } from './types.js';
import { workerLane } from './worker-lane.js';

const SUPPORTED_SENSORS: readonly Sensor[] = ['thermal'];

/** Streams the findings of one video, still or folder of frames, then a summary. Bad input throws `InputError`. */
export async function* detect(path: string, options: DetectOptions = {}): AsyncGenerator<DetectRecord, void> {
  checkSensor(options.sensor);
  const model = await loadDetectorModel(options);
  try {
    const plan = await planOutputs(options.out, [path]);
    yield* runJob({ source: path, outputPlan: plan?.recordings[0] }, model, options);
  } finally {
    await model.release();
  }
}

/**
 * Reads several recordings at once. Records of different recordings are interleaved; those of one stay in order and end
 * with a summary or an error. A path that is given twice is read once. Only a fault of the whole run throws.
 */
export async function* detectAll(
  paths: readonly string[],
  options: BatchOptions = {},
): AsyncGenerator<BatchRecord, void> {
  const { out, onProgress, jobs = availableParallelism(), modelPath, recipe, minScore, sensor, frameRateHz } = options;
  checkSensor(sensor);
  if (!(Number.isInteger(jobs) && jobs > 0)) throw new InputError('the number of jobs must be a whole number above 0');
  const settings = { modelPath, recipe, minScore, sensor, frameRateHz };
  const sources = [...new Set(paths)];
  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  setMaxListeners(0, signal);

  const model = await loadDetectorModel(settings);
  try {
    const plan = await planOutputs(out, sources);
    const queue = sources.map((source, place) => ({ source, outputPlan: plan?.recordings[place] })).values();
    // This thread takes a share too, which saves starting one worker.
    const ownLane = async function* (): AsyncGenerator<BatchRecord, void> {
      for (const job of queue) yield* attemptJob(job, model, { ...settings, signal, onProgress });
    };
    const workerCount = Math.min(jobs, sources.length) - 1;
    const workers = Array.from({ length: workerCount }, () => workerLane(queue, settings, { signal, onProgress }));
    const records = merge([ownLane(), ...workers], () => stop.abort());
    yield* plan && sources.length > 1 ? withIndexPage(records, plan) : records;
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error;
  } finally {
    await model.release();
  }
}

function checkSensor(sensor: Sensor | undefined): void {
  if (sensor !== undefined && !SUPPORTED_SENSORS.includes(sensor)) {
    throw new InputError(`this version has no ${sensor} detector; it supports ${SUPPORTED_SENSORS.join(', ')}`);
  }
}

async function planOutputs(out: string | undefined, sources: readonly string[]): Promise<OutputPlan | undefined> {
  return out === undefined ? undefined : (await import('../outputs/index.js')).prepareOutputs(out, sources);
}

async function* withIndexPage(
  records: AsyncIterable<BatchRecord>,
  plan: OutputPlan,
): AsyncGenerator<BatchRecord, void> {
  const results = new Map<string, RecordingSummary | FailedRecording>();
  for await (const record of records) {
    const { source } = record;
    if (record.type === 'summary') results.set(source, record.outputs!);
    if (record.type === 'error') results.set(source, { source, error: record.message });
    yield record;
  }
  const { writeIndex } = await import('../outputs/index.js');
  await writeIndex(
    plan,
    plan.recordings.map(({ source }) => results.get(source)!),
  );
}
