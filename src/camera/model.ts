import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../core/errors.js';
import { CAMERA_CLASSES } from '../core/evidence.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import type { StreamSession } from './association.js';
import { PREPROCESSING } from './patch.js';
import type { PatchSession } from './sighting.js';
import type { TrackSession } from './verdict.js';

export const SHIPPED_THERMAL_MODEL = fileURLToPath(new URL('../../models/thermal.onnx', import.meta.url));

/** The networks that turn frames into tracks. */
export interface TrackerModel {
  readonly patchSession: PatchSession;
  /** Loaded when two tracks first compete for a sighting. */
  readonly streamSession: () => Promise<StreamSession>;
  release(): Promise<void>;
}

export interface CameraModel extends TrackerModel {
  readonly metadata: ModelMetadata;
  readonly trackSession: TrackSession;
}

export async function readCameraModel(path = SHIPPED_THERMAL_MODEL): Promise<Model> {
  const model = await readModel(path);
  const { kind, classes, preprocessing } = model.metadata;
  if (kind !== 'thermal') throw new InputError(`${path}: this is a model for ${kind}, not for a thermal camera`);
  if (!isDeepStrictEqual(classes, CAMERA_CLASSES) || !isDeepStrictEqual(preprocessing, PREPROCESSING)) {
    throw new InputError(
      `${path}: the model needs classes or preprocessing that this version of Lapwing does not have`,
    );
  }
  return model;
}

/** One model serves any number of detectors on its thread. */
export async function loadCameraModel(path?: string): Promise<CameraModel> {
  const model = await readCameraModel(path);
  const tracker = await startTrackerModel(model);
  const trackSession = await model.session(['motionLogits', 'targetLogits']);
  const release = async (): Promise<void> => void (await Promise.all([tracker.release(), trackSession.release()]));
  return { ...tracker, metadata: model.metadata, trackSession, release };
}

export async function startTrackerModel(model: Model): Promise<TrackerModel> {
  const patchSession = await model.session(['classLogits', 'boxes', 'appearances']);
  let stream: Promise<StreamSession> | undefined;
  return {
    patchSession,
    streamSession: () => (stream ??= model.session(['trajectoryCodes', 'measurementCodes'])),
    async release(): Promise<void> {
      for (const session of [patchSession, await stream]) await session?.release();
    },
  };
}
