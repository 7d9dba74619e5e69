import { fileURLToPath } from 'node:url';
import { CAMERA_CLASSES, CAMERA_SENSORS, type CameraSensor } from '../core/evidence.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import { requireConventions, requireKind } from '../nn/suitability.js';
import type { StreamSession } from './association.js';
import { CLOSE_UP, type CloseUpSession } from './close-up.js';
import { preprocessingFor } from './patch.js';
import { SENSOR_TRAITS } from './sensors.js';
import type { Inspector } from './sighting.js';
import type { TrackSession } from './verdict.js';
import { type ColourNetworks, type ColourPaths, loadColourNetworks } from './whole-frame/model.js';

export function shippedCameraModel(sensor: CameraSensor): string {
  return fileURLToPath(new URL(`../../models/${sensor}.onnx`, import.meta.url));
}

export interface StoredCameraModel extends Model {
  readonly sensor: CameraSensor;
  /** Thermal models from version 0.2 and before have no close-up network, and are judged without one. */
  readonly hasCloseUps: boolean;
}

/** The networks that turn frames into tracks. */
export interface TrackerModel extends Inspector {
  /** Loaded when two tracks first compete for a sighting. */
  readonly streamSession: () => Promise<StreamSession>;
  release(): Promise<void>;
}

export interface CameraModel extends TrackerModel {
  readonly metadata: ModelMetadata;
  readonly trackSession: TrackSession;
  readonly closeUpSession: CloseUpSession | undefined;
  /** For a colour camera. */
  readonly colour: ColourNetworks | undefined;
}

/** With no file, the one shipped for the sensor, or for a thermal camera. With no sensor, a file for either will do. */
export async function readCameraModel(file?: string, wanted?: CameraSensor): Promise<StoredCameraModel> {
  const path = file ?? shippedCameraModel(wanted ?? 'thermal');
  const model = await readModel(path);
  const sensors = wanted ? [wanted] : CAMERA_SENSORS;
  const sensor = requireKind(model.metadata, path, sensors, `a ${sensors.join(' or ')} camera`);
  const hasCloseUps = model.outputNames.includes('closeUpLogits');
  const preprocessing = cameraPreprocessing(sensor, hasCloseUps);
  requireConventions(model.metadata, path, { classes: CAMERA_CLASSES, preprocessing });
  return Object.assign(model, { sensor, hasCloseUps });
}

export function cameraPreprocessing(sensor: CameraSensor, hasCloseUps: boolean): object {
  return { ...preprocessingFor(sensor), ...(hasCloseUps && { closeUp: CLOSE_UP }) };
}

/** One model serves any number of detectors on its thread. */
export async function loadCameraModel(
  path?: string,
  sensor?: CameraSensor,
  colourPaths: ColourPaths = {},
): Promise<CameraModel> {
  const model = await readCameraModel(path, sensor);
  const colour = model.sensor === 'visible' ? await loadColourNetworks(colourPaths) : undefined;
  const tracker = await startTrackerModel(model, model.sensor);
  const trackSession = await model.session(['motionLogits', 'targetLogits']);
  const closeUpSession = model.hasCloseUps ? await model.session(['closeUpLogits']) : undefined;
  const release = async (): Promise<void> =>
    void (await Promise.all([tracker.release(), trackSession.release(), closeUpSession?.release(), colour?.release()]));
  const { clutterLogOdds } = SENSOR_TRAITS[model.sensor];
  return { ...tracker, clutterLogOdds, metadata: model.metadata, trackSession, closeUpSession, colour, release };
}

export async function startTrackerModel(model: Model, sensor: CameraSensor): Promise<TrackerModel> {
  const patchSession = await model.session(['classLogits', 'boxes', 'appearances']);
  let stream: Promise<StreamSession> | undefined;
  return {
    sensor,
    patchSession,
    clutterLogOdds: 0,
    streamSession: () => (stream ??= model.session(['trajectoryCodes', 'measurementCodes'])),
    async release(): Promise<void> {
      for (const session of [patchSession, await stream]) await session?.release();
    },
  };
}
