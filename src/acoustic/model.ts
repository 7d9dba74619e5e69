import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../core/errors.js';
import { SOUND_CLASSES } from '../core/sound.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import type { FrontEnd } from './features.js';
import { isSoundRecipeName, SOUND_RECIPES, type SoundRecipe } from './recipes.js';

export const SOUND_MODEL_KIND = 'audio';
export const SHIPPED_SOUND_MODEL = fileURLToPath(new URL('../../models/audio.onnx', import.meta.url));

export interface SoundModel {
  readonly metadata: ModelMetadata;
  readonly recipe: SoundRecipe;
  readonly rateHz: number;
  /** The logit of each sound class, for exactly one second. */
  classify(samples: Float32Array): Promise<number[]>;
  release(): Promise<void>;
}

export async function loadSoundModel(path = SHIPPED_SOUND_MODEL): Promise<SoundModel> {
  const model = await readModel(path);
  const { recipe, frontEnd } = recipeOf(model, path);
  const session = await model.session(['logits']);
  return {
    metadata: model.metadata,
    recipe,
    rateHz: frontEnd.rateHz,
    classify: async (samples) => [...(await session.run(frontEnd.features(samples))).logits],
    release: () => session.release(),
  };
}

/** Refuses a model for another sensor, or one whose features this version does not compute. */
export function recipeOf({ metadata }: Model, source: string): { recipe: SoundRecipe; frontEnd: FrontEnd } {
  if (metadata.kind !== SOUND_MODEL_KIND)
    throw new InputError(`${source}: this is a model for ${metadata.kind}, not for a microphone`);
  const recipe = isSoundRecipeName(metadata.recipe) ? SOUND_RECIPES[metadata.recipe] : undefined;
  const frontEnd = recipe?.frontEnd(metadata.preprocessing);
  const fits = isDeepStrictEqual([frontEnd?.preprocessing, SOUND_CLASSES], [metadata.preprocessing, metadata.classes]);
  if (!recipe || !frontEnd || !fits) {
    throw new InputError(`${source}: the model's recipe, features or classes are not those of this version of Lapwing`);
  }
  return { recipe, frontEnd };
}
