import { fileURLToPath } from 'node:url';
import { InputError } from '../core/errors.js';
import { SOUND_CLASSES } from '../core/sound.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import type { FrontEnd } from './features.js';
import { isSoundRecipeName, SOUND_RECIPES, type SoundRecipe } from './recipes.js';

export const SOUND_MODEL_KIND = 'audio';
const SHIPPED = fileURLToPath(new URL('../../models/audio.onnx', import.meta.url));

export interface SoundModel {
  readonly metadata: ModelMetadata;
  readonly recipe: SoundRecipe;
  readonly rateHz: number;
  /** The logit of each sound class, for exactly one second. */
  classify(samples: Float32Array): Promise<number[]>;
  release(): Promise<void>;
}

export async function loadSoundModel(path = SHIPPED): Promise<SoundModel> {
  return openSoundModel(await readModel(path), path);
}

/** Refuses a model for another sensor, or one whose features this version does not compute. */
export function recipeOf({ metadata }: Model, source: string): { recipe: SoundRecipe; frontEnd: FrontEnd } {
  if (metadata.kind !== SOUND_MODEL_KIND) throw new InputError(`${source}: is a ${metadata.kind} model, not one for audio`);
  const recipe = isSoundRecipeName(metadata.recipe) ? SOUND_RECIPES[metadata.recipe] : undefined;
  const frontEnd = recipe?.frontEnd(metadata.preprocessing);
  const fits = JSON.stringify([frontEnd?.preprocessing, SOUND_CLASSES]) === JSON.stringify([metadata.preprocessing, metadata.classes]);
  if (!recipe || !frontEnd || !fits) {
    throw new InputError(`${source}: the model's recipe, features or classes are not those of this version of Lapwing`);
  }
  return { recipe, frontEnd };
}

export async function openSoundModel(model: Model, source: string): Promise<SoundModel> {
  const { recipe, frontEnd } = recipeOf(model, source);
  const session = await model.session(['logits']);
  return {
    metadata: model.metadata,
    recipe,
    rateHz: frontEnd.rateHz,
    classify: async (samples) => [...(await session.run(frontEnd.features(samples))).logits],
    release: () => session.release(),
  };
}
