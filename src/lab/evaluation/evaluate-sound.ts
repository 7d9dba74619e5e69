// Runs the same pipeline as `detect` over labelled sound, and scores what it hears.
import { recipeOf, SHIPPED_SOUND_MODEL } from '../../acoustic/model.js';
import { InputError } from '../../core/errors.js';
import type { SoundWindow } from '../../core/evidence.js';
import { readModel } from '../../nn/model.js';
import { detectAll } from '../../pipeline/index.js';
import type { LabelledSound } from '../datasets/sounds.js';
import type { EvaluateOptions } from './evaluate-camera.js';
import { type HeardRecording, type SoundScores, scoreSounds } from './sound-scores.js';
import { separateUnseen } from './unseen.js';

export interface SoundEvaluation {
  /** The names of the recordings that the model was trained on. */
  readonly leftOut: readonly string[];
  readonly splits: readonly {
    readonly split: string | undefined;
    readonly recordings: readonly HeardRecording[];
    readonly scores: SoundScores;
  }[];
}

/** Throws if any recording cannot be read, as figures for the rest would pass for the whole. */
export async function evaluateSound(
  sounds: readonly LabelledSound[],
  { model = SHIPPED_SOUND_MODEL, recipe, jobs, onProgress, signal }: EvaluateOptions = {},
): Promise<SoundEvaluation> {
  const stored = await readModel(model);
  recipeOf(stored, model);
  const { unseen, seen } = await separateUnseen(sounds, stored.metadata.trainedOn, signal);
  const windows = new Map(unseen.map(({ path }): [string, SoundWindow[]] => [path, []]));
  const incidents = new Map<string, HeardRecording['incidents']>();
  onProgress?.(0, windows.size);
  for await (const record of detectAll([...windows.keys()], {
    sensor: 'audio',
    modelPath: model,
    recipe,
    jobs,
    signal,
  })) {
    if (record.type === 'error') throw new InputError(record.message);
    if (record.type === 'window') windows.get(record.source)!.push(record);
    if (record.type === 'summary') {
      incidents.set(record.source, record.incidents);
      onProgress?.(incidents.size, windows.size);
    }
  }
  const splits = [...new Set(unseen.map(({ split }) => split))].sort().map((split) => {
    const recordings = unseen
      .filter((sound) => sound.split === split)
      .map((sound) => ({ ...sound, windows: windows.get(sound.path)!, incidents: incidents.get(sound.path)! }));
    return { split, recordings, scores: scoreSounds(recordings) };
  });
  return { leftOut: seen.map(({ name }) => name), splits };
}
