import { InputError } from '../../core/errors.js';
import type { Recording } from '../../nn/model.js';
import { fingerprint } from '../datasets/fingerprint.js';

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
