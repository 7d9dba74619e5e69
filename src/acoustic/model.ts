import { fileURLToPath } from 'node:url';
import { SOUND_CLASSES } from '../core/sound.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import { requireConventions, requireKind, requireRecipe } from '../nn/suitability.js';
import type { FrontEnd } from './features.js';
import { SOUND_RECIPES, type SoundRecipe } from './recipes.js';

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
  requireKind(metadata, source, [SOUND_MODEL_KIND], 'a microphone');
  const recipe = requireRecipe<SoundRecipe>(metadata, source, SOUND_RECIPES);
  const frontEnd = recipe.frontEnd(metadata.preprocessing);
  requireConventions(metadata, source, { classes: SOUND_CLASSES, preprocessing: frontEnd.preprocessing });
  return { recipe, frontEnd };
}
