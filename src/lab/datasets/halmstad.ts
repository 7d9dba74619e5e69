// The Halmstad dataset (Svanström, Englund and Alonso-Fernandez): NAME.mp4 beside NAME_LABELS.mat.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import type { CameraSensor } from '../../core/evidence.js';
import type { ClassNames } from './class-names.js';
import { type ClipFacts, readClipTable } from './clip-table.js';
import { parseGroundTruth } from './ground-truth.js';
import { isFolder, namesIn, readBytes } from './label-files.js';
import { MAX_MAT_BYTES } from './mat-file.js';
import type { LabelledRecording } from './recording.js';

const LABEL_SUFFIX = '_LABELS.mat';
const FOLDERS = { thermal: 'Video_IR', visible: 'Video_V' };
const TRAIN_SHARE = 0.6;

/** The folder of clips at or under `path`: the sensor's, unless `path` names another. */
export function findHalmstad(path: string, sensor: CameraSensor = 'thermal'): string | undefined {
  return [path, join(path, FOLDERS[sensor]), join(path, 'Data', FOLDERS[sensor])].find(
    (folder) => isFolder(folder) && namesIn(folder).some((name) => name.endsWith(LABEL_SUFFIX)),
  );
}

export function readHalmstad(folder: string, classes?: ClassNames): LabelledRecording[] {
  const files = namesIn(folder);
  const names = files.filter((file) => file.endsWith('.mp4')).map((file) => file.slice(0, -'.mp4'.length));
  const orphan = files.find(
    (file) => file.endsWith(LABEL_SUFFIX) && !names.includes(file.slice(0, -LABEL_SUFFIX.length)),
  );
  if (orphan) throw new InputError(`${join(folder, orphan)}: its .mp4 video is missing`);

  const factsOf = clipFacts(folder, names);
  return names.map((name) => {
    const facts = factsOf(name);
    const labelPath = join(folder, name + LABEL_SUFFIX);
    const labels = parseGroundTruth(readBytes(labelPath, MAX_MAT_BYTES), labelPath, classes);
    return { name, path: join(folder, `${name}.mp4`), labels, ...facts };
  });
}

/** From `clips.csv` in or above the folder; without one, the clips are split 60 to 40. */
export function clipFacts(folder: string, names: readonly string[]): (name: string) => ClipFacts {
  const tablePath = [join(folder, 'clips.csv'), join(folder, '..', 'clips.csv')].find(existsSync);
  const table = tablePath ? readClipTable(tablePath) : splitByName(names);
  return (name) => {
    const facts = table.get(name.toUpperCase());
    if (!facts?.split) throw new InputError(`${tablePath}: gives no split for ${name}`);
    return facts;
  };
}

/** The authors number a class's clips by distance and outing, so the names are shuffled by their hashes first. */
function splitByName(names: readonly string[]): Map<string, ClipFacts> {
  const byClass = new Map<string, { name: string; hash: string }[]>();
  for (const name of names.map((name) => name.toUpperCase())) {
    const stem = name.replace(/\d+$/, '');
    if (!byClass.has(stem)) byClass.set(stem, []);
    byClass.get(stem)!.push({ name, hash: createHash('sha256').update(name).digest('hex') });
  }
  const table = new Map<string, ClipFacts>();
  for (const clips of byClass.values()) {
    clips.sort((a, b) => (a.hash < b.hash ? -1 : 1));
    const trainCount = Math.round(TRAIN_SHARE * clips.length);
    for (const [place, { name }] of clips.entries()) table.set(name, { split: place < trainCount ? 'train' : 'test' });
  }
  return table;
}
