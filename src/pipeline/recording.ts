// One recording from its paths to its summary, on whichever thread calls it.
import { createHash } from 'node:crypto';
import type { Finding } from '../core/evidence.js';
import type { RecordingPlan, RecordingSummary } from '../outputs/index.js';
import { nameOf } from '../outputs/report/wording.js';

import type { Models } from './models.js';
import { Reading } from './reading.js';
import { findInScene } from './scene.js';
import type { SensorFile } from './scene-files.js';
import type { SceneOutputs } from './scene-outputs.js';

import { Tally } from './tally.js';
import type { BatchRecord, DetectRecord, RecordingSettings, Summary, Watchable } from './types.js';

export interface Job {
  /** The job goes by the first. */
  readonly files: readonly SensorFile[];
  readonly outputPlans: readonly RecordingPlan[] | undefined;
}

type Options = RecordingSettings & Watchable;

export async function* runJob(
  { files, outputPlans }: Job,
  models: Models,
  options: Options,
): AsyncGenerator<DetectRecord, void> {
  const source = files[0]!.path;
  const sources = [...new Set(files.map(({ path }) => path))];
  const ofScene = sources.length > 1 ? { source, sources } : { source };
  // The engine numbers incidents within a recording. The path tells recordings apart, in the same way on every run.
  const idPrefix = createHash('sha256').update(source).digest('hex').slice(0, 12);
  const tally = new Tally();
  const reading = new Reading(files, options);
  const { cameras } = reading;
  let outputs: SceneOutputs | undefined;
  const note = (found: Finding): DetectRecord => {
    const finding = found.type === 'incident' ? { ...found, id: `${idPrefix}-${found.id}` } : found;
    tally.add(finding);
    outputs?.add(finding);
    if (finding.type === 'incident') return { ...finding, ...ofScene };
    if (finding.sensor === 'rf') return { ...finding, source: reading.radio!.source };
    const camera = cameras.find(({ video }) => video.sensor === finding.sensor);
    return { ...finding, source: camera?.source ?? reading.soundSource! };
  };
  try {
    await reading.open(models);
    outputs =
      outputPlans && new (await import('./scene-outputs.js')).SceneOutputs(outputPlans, reading, options.frameRateHz);
    const runs = await reading.runs(models, (chunk) => outputs?.hear(chunk));
    for await (const finding of findInScene(runs, models, options)) yield note(finding);
    if (reading.soundSource !== undefined && !reading.audio) {
      const endSeconds = cameras[0]!.summary(options.frameRateHz).durationSeconds;
      yield note({ type: 'health', sensor: 'audio', problem: 'unreadable', startSeconds: 0, endSeconds });
    }
    if (outputs) reading.report('writing outputs');
    const written = (await outputs?.finish(options.signal)) ?? [];
    yield { ...summaryOf(reading, tally, written, options), sensorAssumed: files[0]!.sensor === undefined, ...ofScene };
  } finally {
    await reading.close();
    outputs?.abort();
  }
}

function summaryOf(
  reading: Reading,
  tally: Tally,
  written: readonly RecordingSummary[],
  { frameRateHz }: Options,
): Omit<Summary, 'sensorAssumed'> {
  const { audio, soundSource, soundSeconds } = reading;
  const cameras = reading.cameras.map((camera, place) => ({
    ...camera.summary(frameRateHz),
    reportPath: written[place]?.reportPath,
  }));
  const radio = reading.radio?.summary();
  const { reportPath: _, ...first } = cameras[0] ?? {
    sensor: reading.sensor,
    durationSeconds: audio ? soundSeconds : radio!.durationSeconds,
    reportPath: undefined,
  };
  return {
    type: 'summary',
    ...first,
    sensorReason: sensorReasonOf(reading),
    clockNotes: reading.clockNotes,
    cameras,
    sound: audio && {
      ...audio.format,
      source: soundSource!,
      durationSeconds: soundSeconds,
      windowCounts: tally.windowCounts,
    },
    radio,
    ...tally.result(),
    outputs: written[0] && { ...written[0], paths: written.flatMap(({ paths }) => paths) },
  };
}

function sensorReasonOf({ cameras, audio, radio }: Reading): string | undefined {
  if (cameras[0]) return cameras[0].video.sensorReason;
  if (audio) return 'the file holds sound and no video';
  return radio!.iq.kind === 'headerless I/Q' ? 'a sample type was given' : `the file is ${radio!.iq.kind}`;
}

/** As `runJob`, but a failure becomes the last record, so that a batch can go on. */
export async function* attemptJob(job: Job, models: Models, options: Options): AsyncGenerator<BatchRecord, void> {
  const source = job.files[0]!.path;
  try {
    yield* runJob(job, models, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = (error as Error).message.split('\n')[0]!;
    const isNamed = job.files.some(({ path }) => cause.includes(nameOf(path)));
    yield { type: 'error', source, message: isNamed ? cause : `${nameOf(source)}: ${cause}` };
  }
}
