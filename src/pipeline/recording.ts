// One recording from its path to its summary, on whichever thread calls it.
import { createHash } from 'node:crypto';
import type { CameraModel } from '../camera/detector.js';
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import type { RecordingPlan } from '../outputs/index.js';
import { openVideo, type Video } from '../sources/video.js';
import { findInFrames } from './frames.js';
import { Tally } from './tally.js';
import type { BatchRecord, DetectRecord, Progress, RecordingSettings, Watchable } from './types.js';

export interface Job {
  readonly source: string;
  readonly outputPlan: RecordingPlan | undefined;
}

type Options = RecordingSettings & Watchable;

const PROGRESS_INTERVAL_MS = 100;

export async function* runJob(job: Job, model: CameraModel, options: Options): AsyncGenerator<DetectRecord, void> {
  const { source, outputPlan } = job;
  const { sensor = 'thermal', frameRateHz, signal } = options;
  // The engine numbers incidents within a recording. The path tells recordings apart, in the same way on every run.
  const idPrefix = createHash('sha256').update(source).digest('hex').slice(0, 12);
  const tally = new Tally();
  const writer =
    outputPlan && new (await import('../outputs/index.js')).RecordingWriter(outputPlan, sensor, { frameRateHz });
  let video: Video | undefined;
  try {
    video = await openVideo(source, { frameRateHz, signal });
    const reading = new Reading(source, video, options);
    for await (const found of findInFrames(reading.frames(), model, options)) {
      const finding = found.type === 'incident' ? { ...found, id: `${idPrefix}-${found.id}` } : found;
      tally.add(finding);
      writer?.add(finding);
      yield { ...finding, source };
    }
    if (writer) reading.report('writing outputs');
    const { frameCount, durationSeconds } = reading;
    const rateAssumed = video.kind === 'stills' && frameCount > 1 && frameRateHz === undefined;
    yield {
      type: 'summary',
      source,
      sensor,
      sensorAssumed: options.sensor === undefined,
      colouring: video.colouring,
      width: video.width,
      height: video.height,
      frameCount,
      durationSeconds,
      assumedFrameRateHz: rateAssumed ? video.frameRateHz : undefined,
      ...tally.result(),
      outputs: await writer?.finish(signal),
    };
  } finally {
    await video?.close();
    writer?.abort();
  }
}

/** As `runJob`, but a failure becomes the last record, so that a batch can go on. */
export async function* attemptJob(job: Job, model: CameraModel, options: Options): AsyncGenerator<BatchRecord, void> {
  const { source } = job;
  try {
    yield* runJob(job, model, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = (error as Error).message.split('\n')[0]!;
    yield { type: 'error', source, message: cause.includes(source) ? cause : `${source}: ${cause}` };
  }
}

/** Passes a video's frames on, and keeps count of them. */
class Reading {
  frameCount = 0;
  private readSeconds = 0;

  constructor(
    private readonly source: string,
    private readonly video: Video,
    private readonly options: Options,
  ) {}

  /** The last frame is taken to last as long as the average one. */
  get durationSeconds(): number {
    return this.frameCount > 1 ? (this.readSeconds * this.frameCount) / (this.frameCount - 1) : 0;
  }

  async *frames(): AsyncGenerator<Frame, void> {
    let nextReportMs = 0;
    for await (const frame of this.video) {
      if (this.options.sensor === undefined && this.video.colouring === 'natural colour') {
        throw new InputError(
          `${this.source}: looks like natural colour, and only thermal can be read; pass --sensor thermal if it is thermal`,
        );
      }
      this.frameCount++;
      this.readSeconds = frame.timeSeconds;
      if (performance.now() >= nextReportMs) {
        nextReportMs = performance.now() + PROGRESS_INTERVAL_MS;
        this.report('detecting');
      }
      yield frame;
    }
  }

  report(stage: Progress['stage']): void {
    const { source, readSeconds, video } = this;
    this.options.onProgress?.({ source, stage, readSeconds, durationSeconds: video.durationSeconds });
  }
}
