import { InputError } from '../../core/errors.js';
import type { CameraSensor } from '../../core/evidence.js';
import type { ClassNames } from './class-names.js';

export interface DatasetOptions {
  /** Keep only this split. */
  readonly split?: string;
  /** Keep only the recordings of this scene. */
  readonly scene?: string;
  readonly classes?: ClassNames;
  /** Whose recordings to take from a dataset of both cameras. The default is thermal. */
  readonly sensor?: CameraSensor | undefined;
  /** The path holds pictures or videos with no labels, and no drone is in any of them. */
  readonly droneFree?: boolean | undefined;
}

export function selectPart<T extends Partial<Record<'split' | 'scene', string | undefined>>>(
  all: T[],
  path: string,
  options: DatasetOptions,
): T[] {
  let recordings = all;
  for (const key of ['split', 'scene'] as const) {
    const wanted = options[key];
    if (wanted === undefined) continue;
    const known = [...new Set(recordings.flatMap((recording) => recording[key] ?? []))].sort();
    recordings = recordings.filter((recording) => recording[key]?.toLowerCase() === wanted.toLowerCase());
    if (recordings.length === 0) {
      throw new InputError(`${path}: no ${key} "${wanted}"; it has ${known.join(', ') || `no ${key}s`}`);
    }
  }
  return recordings;
}
