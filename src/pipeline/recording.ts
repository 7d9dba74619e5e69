// One recording from its path to its summary, on whichever thread calls it.
import { createHash } from 'node:crypto';
import type { Finding } from '../core/evidence.js';
import type { RecordingPlan, RecordingWriter } from '../outputs/index.js';
import { runCamera } from './frames.js';
import type { Models } from './models.js';
import { Reading } from './reading.js';
import { findInScene, type SensorRun } from './scene.js';
import { runMicrophone } from './sound.js';
import { Tally } from './tally.js';
import type { BatchRecord, DetectRecord, RecordingSettings, Summary, Watchable } from './types.js';

export interface Job {
  readonly source: string;
  /** A file of sound that goes with the video in `source`. */
  readonly audioPath: string | undefined;
  readonly outputPlan: RecordingPlan | undefined;
}

type Options = RecordingSettings & Watchable;

export async function* runJob(job: Job, models: Models, given: Options): AsyncGenerator<DetectRecord, void> {
  const { source, audioPath, outputPlan } = job;
  const options: Options = audioPath === undefined ? given : { ...given, sensor: 'thermal' };
  const { frameRateHz, signal } = options;
  const soundSource = audioPath ?? source;
  const ofScene = soundSource === source ? { source } : { source, sources: [source, soundSource] };
  // The engine numbers incidents within a recording. The path tells recordings apart, in the same way on every run.
  const idPrefix = createHash('sha256').update(source).digest('hex').slice(0, 12);
  const tally = new Tally();
  const reading = new Reading(source, audioPath, options);
  let writer: RecordingWriter | undefined;
  const note = (found: Finding): DetectRecord => {
    const finding = found.type === 'incident' ? { ...found, id: `${idPrefix}-${found.id}` } : found;
    tally.add(finding);
    writer?.add(finding);
    if (finding.type === 'incident') return { ...finding, ...ofScene };
    return { ...finding, source: finding.sensor === 'audio' ? soundSource : source };
  };
  try {
    await reading.open(models);
    const { video, audio } = reading;
    const sensor = video ? 'thermal' : 'audio';
    writer =
      outputPlan && new (await import('../outputs/index.js')).RecordingWriter(outputPlan, sensor, { frameRateHz });
    const runs: SensorRun[] = [];
    if (video) runs.push(runCamera(reading.frames(video), await models.camera(), options));
    if (audio) {
      const chunks = reading.chunks(audio, (chunk) => writer?.hear(chunk));
      runs.push(runMicrophone(chunks, await models.sound()));
    }
    for await (const finding of findInScene(runs, options)) yield note(finding);
    const { durationSeconds } = reading;
    if (reading.soundtrackFailed) {
      yield note({
        type: 'health',
        sensor: 'audio',
        problem: 'unreadable',
        startSeconds: 0,
        endSeconds: durationSeconds,
      });
    }
    if (writer) reading.report('writing outputs');
    yield {
      type: 'summary',
      ...ofScene,
      sensor,
      sensorAssumed: options.sensor === undefined,
      ...pictureFacts(reading, options),
      durationSeconds,
      sound: audio && {
        ...audio.format,
        source: soundSource,
        durationSeconds: reading.soundSeconds,
        windowCounts: tally.windowCounts,
      },
      ...tally.result(),
      outputs: await writer?.finish(signal),
    };
  } finally {
    await reading.close();
    writer?.abort();
  }
}

function pictureFacts(
  { video, frameCount }: Reading,
  { frameRateHz }: Options,
): Pick<Summary, 'colouring' | 'width' | 'height' | 'frameCount' | 'assumedFrameRateHz'> {
  if (!video) return {};
  const { colouring, width, height } = video;
  const rateAssumed = video.kind === 'stills' && frameCount > 1 && frameRateHz === undefined;
  return { colouring, width, height, frameCount, assumedFrameRateHz: rateAssumed ? video.frameRateHz : undefined };
}

/** As `runJob`, but a failure becomes the last record, so that a batch can go on. */
export async function* attemptJob(job: Job, models: Models, options: Options): AsyncGenerator<BatchRecord, void> {
  const { source, audioPath = source } = job;
  try {
    yield* runJob(job, models, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = (error as Error).message.split('\n')[0]!;
    const isNamed = cause.includes(source) || cause.includes(audioPath);
    yield { type: 'error', source, message: isNamed ? cause : `${source}: ${cause}` };
  }
}
