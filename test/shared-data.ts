import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe } from 'vitest';

const root = resolve(process.env.LAPWING_DATA ?? join(import.meta.dirname, '../../shared/data'));

export const realData = (...parts) => join(root, ...parts);

/** A suite that needs the real recordings; without them it is skipped, and says so. */
export function describeWithRealData(name, body) {
  if (existsSync(root)) return describe(name, body);
  console.warn(`Skipped "${name}": no real recordings. Set LAPWING_DATA to their folder.`);
  return describe.skip(name, body);
}
