import { CameraDetector, type CameraModel, type CameraOutput } from '../camera/detector.js';
import { InputError } from '../core/errors.js';
import type { Finding } from '../core/evidence.js';
import type { Frame } from '../core/frame.js';
import { cameraMinScore } from '../fusion/decisions.js';
import { Models } from './models.js';
import { findInScene, type SensorRun } from './scene.js';
import type { DetectorSettings, Stoppable } from './types.js';

export type Frames = Iterable<Frame> | AsyncIterable<Frame>;

/** Finds drones in a program's own thermal frames, which are one recording or stream. */
export async function* detectFrames(
  frames: Frames,
  options: DetectorSettings & Stoppable = {},
): AsyncGenerator<Finding, void> {
  const models = await Models.open(options);
  try {
    yield* findInScene([runCamera(frames, await models.camera(), options)], options);
  } finally {
    await models.release();
  }
}

export async function* runCamera(frames: Frames, model: CameraModel, settings: DetectorSettings): SensorRun {
  const detector = new CameraDetector(model, { recipe: settings.recipe, minScore: cameraMinScore(settings) });
  let timeSeconds = 0;
  let broken: { error: unknown } | undefined;
  let rest: CameraOutput;
  try {
    for await (const frame of frames) {
      checkFrame(frame, timeSeconds);
      timeSeconds = frame.timeSeconds;
      yield { ...(await detector.push(frame)), timeSeconds };
    }
  } catch (error) {
    broken = { error };
  } finally {
    rest = detector.finish();
  }
  yield { ...rest, timeSeconds };
  if (broken) throw broken.error;
}

function checkFrame({ index, timeSeconds, width, height, pixels }: Frame, earliestSeconds: number): void {
  if (pixels.length !== width * height) {
    throw new InputError(
      `frame ${index}: has ${pixels.length} values, but ${width}x${height} grey needs ${width * height}`,
    );
  }
  if (!(timeSeconds >= earliestSeconds)) {
    throw new InputError(`frame ${index}: its time is ${timeSeconds} s, but must be at least ${earliestSeconds} s`);
  }
}
