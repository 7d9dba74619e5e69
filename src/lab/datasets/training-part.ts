import { InputError } from '../../core/errors.js';
import { readLines } from './label-files.js';
import type { LabelledRecording } from './recording.js';

interface Divided {
  readonly split?: string | undefined;
  readonly scene?: string | undefined;
}

/** Where a dataset has splits, only `train` is trained on, unless another was asked for by name. */
export function chooseForTraining<T extends Divided>(
  recordings: readonly T[],
  dataset: string,
  { split, leaveOutScene }: { readonly split?: string | undefined; readonly leaveOutScene?: string | undefined },
): T[] {
  const splits = [...new Set(recordings.flatMap((recording) => recording.split ?? []))];
  const part = recordings.filter(
    (recording) => split !== undefined || splits.length === 0 || /^train/i.test(recording.split ?? ''),
  );
  if (part.length === 0)
    throw new InputError(`${dataset}: no split "train"; choose one of ${splits.join(', ')} with --split`);
  if (leaveOutScene === undefined) return part;
  const kept = part.filter(({ scene }) => scene?.toLowerCase() !== leaveOutScene.toLowerCase());
  if (kept.length === part.length)
    throw new InputError(`${dataset}: no training recording is of the scene "${leaveOutScene}"`);
  return kept;
}

/** `listPath` names a recording on each line. A name that matches none is refused, since it would leak into training. */
export function withoutListed<T extends { readonly name: string }>(recordings: readonly T[], listPath: string): T[] {
  const known = new Set(recordings.map(({ name }) => name));
  const lines = readLines(listPath);
  const stray = lines.find(({ text }) => !known.has(text));
  if (stray) throw new InputError(`${stray.where}: no training recording is named "${stray.text}"`);
  const listed = new Set(lines.map(({ text }) => text));
  return recordings.filter(({ name }) => !listed.has(name));
}

export function requireTargets(recordings: readonly LabelledRecording[]): void {
  if (!recordings.some(({ labels }) => [...labels.values()].some(({ length }) => length > 0))) {
    throw new InputError('the training recordings have no labelled target; add a dataset that has some');
  }
}
