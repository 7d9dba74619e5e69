// Refuses an undamaged model file that is for another job, or for another version of Lapwing. `source` names the file.
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../core/errors.js';
import type { ModelMetadata } from './metadata.js';

/** `use` ends the message, as in "not for a microphone". */
export function requireKind<Kind extends string>(
  { kind }: ModelMetadata,
  source: string,
  kinds: readonly Kind[],
  use: string,
): Kind {
  const known = kinds.find((one) => one === kind);
  if (known === undefined) throw new InputError(`${source}: this is a model for ${kind}, not for ${use}`);
  return known;
}

/** Gives what `recipes` holds under the model's recipe. */
export function requireRecipe<Recipe>(
  { recipe }: ModelMetadata,
  source: string,
  recipes: Readonly<Record<string, Recipe>>,
): Recipe {
  if (Object.hasOwn(recipes, recipe)) return recipes[recipe]!;
  const known = Object.keys(recipes).map((name) => `"${name}"`);
  throw new InputError(`${source}: this model is of the recipe "${recipe}", and detection needs ${known.join(' or ')}`);
}

/** What the code that feeds a model and reads its answers takes for granted. */
export interface Conventions {
  readonly classes?: readonly string[];
  readonly preprocessing: object;
}

export function requireConventions(metadata: ModelMetadata, source: string, wanted: Conventions): void {
  const differing = (['classes', 'preprocessing'] as const).filter(
    (part) => wanted[part] && !isDeepStrictEqual(metadata[part], wanted[part]),
  );
  if (differing.length > 0) {
    throw new InputError(
      `${source}: the model needs ${differing.join(' and ')} that this version of Lapwing does not have`,
    );
  }
}
