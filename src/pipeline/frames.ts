import { CameraDetector, type CameraModel, type CameraOutput, loadCameraModel } from '../camera/detector.js';
import { recipeNamed } from '../camera/recipes.js';
import { InputError } from '../core/errors.js';
import type { Finding } from '../core/evidence.js';
import type { Frame } from '../core/frame.js';
import { IncidentEngine } from '../fusion/incidents.js';
import type { DetectorSettings, Stoppable } from './types.js';

export type Frames = Iterable<Frame> | AsyncIterable<Frame>;

/** Checks the settings and loads their model, which the caller releases. */
export async function loadDetectorModel({ modelPath, recipe, minScore }: DetectorSettings): Promise<CameraModel> {
  recipeNamed(recipe);
  if (minScore !== undefined && !(minScore >= 0 && minScore <= 1)) {
    throw new InputError('the minimum score must be from 0 to 1');
  }
  return loadCameraModel(modelPath);
}

/** Finds drones in a program's own thermal frames, which are one recording or stream. */
export async function* detectFrames(
  frames: Frames,
  options: DetectorSettings & Stoppable = {},
): AsyncGenerator<Finding, void> {
  const model = await loadDetectorModel(options);
  try {
    yield* findInFrames(frames, model, options);
  } finally {
    await model.release();
  }
}

/** If the frames break off, what was found until then still comes out, open incident included, before the error. */
export async function* findInFrames(
  frames: Frames,
  model: CameraModel,
  { recipe, minScore, signal }: DetectorSettings & Stoppable,
): AsyncGenerator<Finding, void> {
  const detector = new CameraDetector(model, { recipe, minScore });
  const engine = new IncidentEngine();
  let timeSeconds = 0;
  const findingsOf = ({ detections, health, evidence }: CameraOutput): Finding[] => [
    ...detections,
    ...health,
    ...engine.advance(timeSeconds, evidence),
  ];

  let broken: { error: unknown } | undefined;
  let rest: CameraOutput;
  try {
    for await (const frame of frames) {
      signal?.throwIfAborted();
      checkFrame(frame, timeSeconds);
      timeSeconds = frame.timeSeconds;
      for (const finding of findingsOf(await detector.push(frame))) yield finding;
    }
  } catch (error) {
    broken = { error };
  } finally {
    rest = detector.finish();
  }
  signal?.throwIfAborted();
  yield* [...findingsOf(rest), ...engine.finish()];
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
