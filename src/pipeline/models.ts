import type { SoundModel } from '../acoustic/model.js';
import { type CameraModel, loadCameraModel } from '../camera/model.js';
import { recipeNamed } from '../camera/recipes.js';
import { COLOUR_ROLES, type ColourPaths } from '../camera/whole-frame/model.js';
import { InputError } from '../core/errors.js';
import type { CameraSensor } from '../core/evidence.js';
import { SENSORS, type Sensor } from '../core/evidence.js';
import { checkFusionSettings } from '../fusion/fusion.js';
import type { FusionModel } from '../fusion/model.js';
import { readModel } from '../nn/model.js';
import type { RadioModel } from '../radio/model.js';
import type { RecordingSettings } from './types.js';

type ModelPaths = Partial<Record<Sensor | 'fusion', string>> & ColourPaths;

/** Gives each model file that the settings name to the sensor that it is for. */
export async function modelPathsOf({ modelPath = [], sensor }: RecordingSettings): Promise<ModelPaths> {
  const paths: ModelPaths = {};
  for (const path of [modelPath].flat()) {
    const { kind } = (await readModel(path)).metadata;
    // A model that cannot serve the given sensor goes to that sensor's loader on purpose, which refuses it by name.
    const role =
      (kind === 'fusion' ? kind : undefined) ??
      COLOUR_ROLES.find((name) => name === kind && (sensor ?? 'visible') === 'visible') ??
      SENSORS.find((name) => name === (kind === 'audio' ? kind : (sensor ?? kind)));
    if (!role) throw new InputError(`${path}: this is a model for ${kind}, not for ${SENSORS.join(', ')}`);
    if (paths[role]) throw new InputError(`${path}: is for the same sensor as ${paths[role]}`);
    paths[role] = path;
  }
  return paths;
}

/** One thread's models. Each is loaded when a recording first needs it. */
export class Models {
  private readonly cameraModels: Partial<Record<CameraSensor, Promise<CameraModel>>> = {};
  private soundModel: Promise<SoundModel> | undefined;
  private radioModel: Promise<RadioModel> | undefined;

  private fusionModel: Promise<FusionModel> | undefined;

  private constructor(private readonly paths: ModelPaths) {}

  /** Checks the settings and the model files that they name. */
  static async open(settings: RecordingSettings): Promise<Models> {
    const { recipe, sensor } = settings;
    recipeNamed(recipe);
    checkFusionSettings(settings);
    if ((sensor === 'audio' || sensor === 'rf') && recipe !== undefined) {
      throw new InputError('a recipe is for a camera; a model for sound or radio carries its own');
    }
    const models = new Models(await modelPathsOf(settings));
    // It may not be needed for hours, and must not fail only then.
    if (models.paths.fusion !== undefined) await models.fusion();
    return models;
  }

  camera(sensor: CameraSensor): Promise<CameraModel> {
    this.cameraModels[sensor] ??= loadCameraModel(this.paths[sensor], sensor, this.paths);
    return this.cameraModels[sensor];
  }

  sound(): Promise<SoundModel> {
    this.soundModel ??= import('../acoustic/model.js').then(({ loadSoundModel }) => loadSoundModel(this.paths.audio));
    return this.soundModel;
  }

  radio(): Promise<RadioModel> {
    this.radioModel ??= import('../radio/model.js').then(({ loadRadioModel }) => loadRadioModel(this.paths.rf));
    return this.radioModel;
  }

  fusion(): Promise<FusionModel> {
    this.fusionModel ??= import('../fusion/model.js').then(({ loadFusionModel }) => loadFusionModel(this.paths.fusion));
    return this.fusionModel;
  }

  async release(): Promise<void> {
    for (const loaded of await Promise.allSettled([
      ...Object.values(this.cameraModels),
      this.soundModel,
      this.radioModel,
      this.fusionModel,
    ])) {
      if (loaded.status === 'fulfilled') await loaded.value?.release();
    }
  }
}
