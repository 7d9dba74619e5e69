import type { LabelledRadio } from '../../datasets/radio.js';
import type { Drawn } from './draw-recording.js';
import type { RadioRecipe } from './recipe.js';
import { onWorkers, type PoolOptions } from './worker-pool.js';

export interface DrawingOptions extends PoolOptions {
  /** Keeps pictures between runs. */
  readonly cacheFolder?: string | undefined;
}

/** In the order given. Recordings whose fingerprints are in `skip` come back with no pictures. */
export function drawAll(
  recordings: readonly LabelledRadio[],
  recipe: RadioRecipe,
  options: DrawingOptions,
  skip: readonly string[] = [],
): Promise<Drawn[]> {
  const queued = recordings.map((recording) => ({ recording, recipe, cacheFolder: options.cacheFolder, skip }));
  return onWorkers('drawRecording', queued, 'drawing pictures', options);
}
