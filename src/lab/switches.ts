import type { z } from 'zod';
import { InputError } from '../core/errors.js';

/** A recipe from its switches. `origin` names them in a message. */
export function parseSwitches<Recipe>(schema: z.ZodType<Recipe>, switches: object, origin = 'the recipe'): Recipe {
  const { data, error } = schema.safeParse(switches);
  if (error) throw new InputError(`${origin}: ${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}`);
  return data;
}
