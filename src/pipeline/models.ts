import type { SoundModel } from '../acoustic/model.js';
import { type CameraModel, loadCameraModel } from '../camera/model.js';
import { recipeNamed } from '../camera/recipes.js';
import { InputError } from '../core/errors.js';
import { checkFusionSettings } from '../fusion/decisions.js';
import { readModel } from '../nn/model.js';
import type { RecordingSettings } from './types.js';

interface ModelPaths {
  camera?: string;
  sound?: string;
}

/** Gives each model file that the settings name to the sensor that it is for. */
export async function modelPathsOf({ modelPath = [], sensor }: RecordingSettings): Promise<ModelPaths> {
  const paths: ModelPaths = {};
  for (const path of [modelPath].flat()) {
    // With sound alone, a camera's model goes to the wrong loader on purpose, which refuses it by name.
    const role = sensor === 'audio' || (await readModel(path)).metadata.kind === 'audio' ? 'sound' : 'camera';
    if (paths[role]) throw new InputError(`${path}: is for the same sensor as ${paths[role]}`);
    paths[role] = path;
  }
  return paths;
}

/** One thread's models. Each is loaded when a recording first needs it. */
export class Models {
  private cameraModel: Promise<CameraModel> | undefined;
  private soundModel: Promise<SoundModel> | undefined;

  private constructor(private readonly paths: ModelPaths) {}

  /** Checks the settings and the model files that they name. */
  static async open(settings: RecordingSettings): Promise<Models> {
    const { recipe, sensor } = settings;
    recipeNamed(recipe);
    checkFusionSettings(settings);
    if (sensor === 'audio' && recipe !== undefined) {
      throw new InputError('a recipe is for a camera; a model for sound carries its own');
    }
    return new Models(await modelPathsOf(settings));
  }

  camera(): Promise<CameraModel> {
    this.cameraModel ??= loadCameraModel(this.paths.camera);
    return this.cameraModel;
  }

  sound(): Promise<SoundModel> {
    this.soundModel ??= import('../acoustic/model.js').then(({ loadSoundModel }) => loadSoundModel(this.paths.sound));
    return this.soundModel;
  }

  async release(): Promise<void> {
    for (const loaded of await Promise.allSettled([this.cameraModel, this.soundModel])) {
      if (loaded.status === 'fulfilled') await loaded.value?.release();
    }
  }
}
