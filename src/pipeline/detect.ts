import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { InputError } from '../core/errors.js';
import { SENSORS } from '../core/evidence.js';
import type { FailedRecording, OutputPlan, RecordingSummary } from '../outputs/index.js';
import { merge } from './merge.js';
import { Models } from './models.js';
import { distinctRecordings } from './recognition.js';
import { attemptJob, type Job, runJob } from './recording.js';
import { filesOf, offsetOf, type Scene, type SensorFile, supportedSensor } from './scene-files.js';
import type { BatchOptions, BatchRecord, DetectOptions, DetectRecord, RecordingSettings } from './types.js';
import { tuneV8 } from './v8-tuning.js';
import { workerLane } from './worker-lane.js';

/** Streams the findings of one recording or scene, then a summary. Bad input throws `InputError`. */
export async function* detect(input: string | Scene, options: DetectOptions = {}): AsyncGenerator<DetectRecord, void> {
  checkSettings(options);
  const models = await Models.open(options);
  const restoreV8 = tuneV8();
  try {
    const { jobs } = await planJobs([input], options);
    yield* runJob(jobs[0]!, models, options);
  } finally {
    restoreV8();
    await models.release();
  }
}

/**
 * Reads several recordings at once. Records of different recordings are interleaved; those of one stay in order and end
 * with a summary or an error. A recording that is given twice is read once. Only a fault of the whole run throws.
 */
export async function* detectAll(
  inputs: readonly (string | Scene)[],
  options: BatchOptions = {},
): AsyncGenerator<BatchRecord, void> {
  const { out, onProgress, jobs = availableParallelism(), signal: outerSignal, ...settings } = options;
  checkSettings(settings);
  if (!(Number.isInteger(jobs) && jobs > 0)) throw new InputError('the number of jobs must be a whole number above 0');
  const sources = distinctRecordings(inputs);
  const stop = new AbortController();
  const signal = outerSignal ? AbortSignal.any([outerSignal, stop.signal]) : stop.signal;
  setMaxListeners(0, signal);

  const models = await Models.open(settings);
  const restoreV8 = tuneV8();
  try {
    const { plan, jobs: planned } = await planJobs(sources, options);
    const queue = planned.values();
    // This thread takes a share too, which saves starting one worker.
    const ownLane = async function* (): AsyncGenerator<BatchRecord, void> {
      for (const job of queue) yield* attemptJob(job, models, { ...settings, signal, onProgress });
    };
    const workerCount = Math.min(jobs, sources.length) - 1;
    const workers = Array.from({ length: workerCount }, () => workerLane(queue, settings, { signal, onProgress }));
    const records = merge([ownLane(), ...workers], () => stop.abort());
    yield* plan && sources.length > 1 ? withIndexPage(records, plan, planned) : records;
  } catch (error) {
    outerSignal?.throwIfAborted();
    throw error;
  } finally {
    restoreV8();
    await models.release();
  }
}

function checkSettings(settings: RecordingSettings): void {
  if (!SENSORS.every((sensor) => Number.isFinite(offsetOf(sensor, settings))))
    throw new InputError('an offset must be a number of seconds');
  if (!Number.isFinite(settings.iq?.centreHz ?? 0)) throw new InputError('the frequency must be a number of hertz');
  if (settings.sensor !== undefined) supportedSensor(settings.sensor);
}

async function planJobs(
  inputs: readonly (string | Scene)[],
  { out, sensor }: DetectOptions,
): Promise<{ plan: OutputPlan | undefined; jobs: Job[] }> {
  const scenes = inputs.map((input) => filesOf(input, sensor));
  // Sound and radio that go with pictures are shown in their reports.
  const shown = scenes.map((files) =>
    files.filter(({ sensor }, place) => place === 0 || (sensor !== 'audio' && sensor !== 'rf')),
  );
  const pathsOf = (groups: SensorFile[][]): string[] => groups.flat().map(({ path }) => path);
  const plan =
    out === undefined
      ? undefined
      : await (await import('../outputs/index.js')).prepareOutputs(out, pathsOf(shown), pathsOf(scenes));
  const plans = plan?.recordings.values();
  const jobs = scenes.map((files, place) => ({
    files,
    outputPlans: plans && shown[place]!.map(() => plans.next().value!),
  }));
  return { plan, jobs };
}

async function* withIndexPage(
  records: AsyncIterable<BatchRecord>,
  plan: OutputPlan,
  jobs: readonly Job[],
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
    jobs.map(({ files }) => results.get(files[0]!.path)!),
  );
}
