import { InputError } from '../../core/errors.js';
import type { ClassNames } from './class-names.js';
import { findHalmstad, readHalmstad } from './halmstad.js';
import type { LabelledRecording } from './recording.js';

export type { ClassNames } from './class-names.js';
export { fingerprint } from './fingerprint.js';
export type { Label, LabelledRecording } from './recording.js';

export interface DatasetOptions {
  /** Keep only this split. */
  readonly split?: string;
  /** Keep only the recordings of this scene. */
  readonly scene?: string;
  readonly classes?: ClassNames;
}

/** Reads labelled recordings, working the format out from the folder or file. */
export async function loadDataset(path: string, options: DatasetOptions = {}): Promise<LabelledRecording[]> {
  const folder = findHalmstad(path);
  if (!folder) throw new InputError(`${path}: found no labels`);
  let recordings = readHalmstad(folder, options.classes);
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
