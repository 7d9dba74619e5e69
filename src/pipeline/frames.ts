import { CameraDetector, type CameraModel, type CameraOutput } from '../camera/detector.js';
import { InputError } from '../core/errors.js';
import { CAMERA_SENSORS, type CameraSensor, type Finding } from '../core/evidence.js';
import type { Frame } from '../core/frame.js';
import { cameraMinScore } from '../fusion/fusion.js';
import { Models } from './models.js';
import { findInScene, type SensorRun } from './scene.js';
import type { DetectorSettings, Stoppable } from './types.js';

export type Frames = Iterable<Frame> | AsyncIterable<Frame>;

/** Finds drones in a program's own frames, which are one recording or stream. They are thermal unless told otherwise. */
export async function* detectFrames(
  frames: Frames,
  options: DetectorSettings & Stoppable & { readonly sensor?: CameraSensor | undefined } = {},
): AsyncGenerator<Finding, void> {
  const { sensor = 'thermal' } = options;
  if (!CAMERA_SENSORS.includes(sensor))
    throw new InputError(`frames come from a camera: ${CAMERA_SENSORS.join(' or ')}, not ${sensor}`);
  const models = await Models.open({ ...options, sensor });
  try {
    yield* findInScene([runCamera(frames, await models.camera(sensor), options)], models, options);
  } finally {
    await models.release();
  }
}

export async function* runCamera(frames: Frames, model: CameraModel, settings: DetectorSettings): SensorRun {
  const { recipe, sensitivity } = settings;
  const detector = new CameraDetector(model, { recipe, sensitivity, minScore: cameraMinScore(settings) });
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
    rest = await detector.finish();
  }
  yield { ...rest, timeSeconds };
  if (broken) throw broken.error;
}

function checkFrame({ index, timeSeconds, width, height, pixels, chroma }: Frame, earliestSeconds: number): void {
  if (pixels.length !== width * height) {
    throw new InputError(
      `frame ${index}: has ${pixels.length} values, but ${width}x${height} grey needs ${width * height}`,
    );
  }
  const chromaArea = Math.ceil(width / 2) * Math.ceil(height / 2);
  if (
    chroma &&
    (chroma.blue.length !== chromaArea || chroma.red.length !== chromaArea || pixels.BYTES_PER_ELEMENT > 1)
  ) {
    throw new InputError(`frame ${index}: colour needs 8-bit pixels, and ${chromaArea} values in each plane of chroma`);
  }
  if (!(timeSeconds >= earliestSeconds)) {
    throw new InputError(`frame ${index}: its time is ${timeSeconds} s, but must be at least ${earliestSeconds} s`);
  }
}
