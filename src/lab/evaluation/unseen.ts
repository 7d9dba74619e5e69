import { COLOUR_ROLES, type ColourPaths, readColourModel } from '../../camera/whole-frame/model.js';
import { InputError } from '../../core/errors.js';
import type { Recording } from '../../nn/model.js';
import { fingerprint } from '../datasets/fingerprint.js';

/** What the networks that help a colour camera's tracker were trained on. */
export async function colourTraining(paths: ColourPaths): Promise<Recording[]> {
  const models = await Promise.all(COLOUR_ROLES.map((kind) => readColourModel(kind, paths[kind])));
  return models.flatMap(({ metadata }) => metadata.trainedOn);
}

/** Sets aside what a model was trained on, under whatever name it goes now. */
export async function separateUnseen<T extends { readonly path: string }>(
  recordings: readonly T[],
  trainedOn: readonly Recording[],
  signal?: AbortSignal,
): Promise<{ unseen: T[]; seen: T[] }> {
  const known = new Set(trainedOn.map(({ sha256 }) => sha256));
  const unseen: T[] = [];
  const seen: T[] = [];
  for (const recording of recordings) {
    signal?.throwIfAborted();
    (known.has(await fingerprint(recording)) ? seen : unseen).push(recording);
  }
  if (unseen.length === 0) {
    throw new InputError(`nothing is left to evaluate: the model was trained on all ${seen.length} recordings`);
  }
  return { unseen, seen };
}
