import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.js';
import { CAMERA_SENSORS } from '../../core/evidence.js';
import { findRecordings, isSoundFile } from '../../sources/files.js';
import { findCocoFiles, readCoco } from './coco.js';
import { findHalmstad, readHalmstad } from './halmstad.js';
import { isFolder } from './label-files.js';
import { findMotSequences, readMotSequence } from './mot.js';
import type { LabelledRecording } from './recording.js';
import { type DatasetOptions, selectPart } from './select-part.js';
import { splitNamedBy } from './split-names.js';
import { readVoc } from './voc.js';
import { findYoloSettings, readYoloFolder, readYoloSettings } from './yolo.js';

export type { ClassNames } from './class-names.js';
export { fingerprint } from './fingerprint.js';
export type { Label, LabelledRecording } from './recording.js';

export type { DatasetOptions } from './select-part.js';
export { holdsSounds, type LabelledSound, loadSounds } from './sounds.js';

/** Reads labelled recordings, working the format out from the folder or file. */
export async function loadDataset(path: string, options: DatasetOptions = {}): Promise<LabelledRecording[]> {
  const recordings = await (options.droneFree ? readDroneFree : isFolder(path) ? readFolder : readFile)(path, options);
  if (recordings.length === 0) {
    const other = CAMERA_SENSORS.find((sensor) => findHalmstad(path, sensor));
    if (other) throw new InputError(`${path}: holds Halmstad's ${other} clips only; for those, add --sensor ${other}`);
    throw new InputError(
      `${path}: found no recordings with Halmstad (*_LABELS.mat), COCO, YOLO, VOC or MOTChallenge labels; to evaluate on pictures with no drone, add --drone-free`,
    );
  }
  return selectPart(recordings, path, options);
}

async function readFolder(root: string, { classes, sensor }: DatasetOptions): Promise<LabelledRecording[]> {
  const clips = findHalmstad(root, sensor);
  if (clips) return readHalmstad(clips, classes);
  const sequences = findMotSequences(root);
  if (sequences.length > 0) return Promise.all(sequences.map((folder) => readMotSequence(folder, root, classes)));
  const settings = findYoloSettings(root);
  if (settings) return readYoloSettings(settings, classes);
  const cocoFiles = findCocoFiles(root);
  if (cocoFiles.length > 0) return (await Promise.all(cocoFiles.map((file) => readCoco(file, root, classes)))).flat();
  const annotated = await readVoc(root, classes);
  return annotated.length > 0 ? annotated : readYoloFolder(root, classes);
}

async function readDroneFree(root: string): Promise<LabelledRecording[]> {
  // Numbered wallpapers of one size are no flight.
  const paths = (await findRecordings(root, { sequences: false })).filter((path) => !isSoundFile(path));
  return paths.map((path) => {
    const name = relative(root, path).replaceAll(sep, '/') || basename(path);
    return { name, path, labels: new Map(), droneFree: true, split: splitNamedBy(dirname(name)) };
  });
}

async function readFile(path: string, { classes }: DatasetOptions): Promise<LabelledRecording[]> {
  if (!existsSync(path)) throw new InputError(`${path}: no such file or folder`);
  const folder = dirname(resolve(path));
  // These files lie one level down in their datasets.
  const root = /^(annotations|gt)$/i.test(basename(folder)) ? dirname(folder) : folder;
  if (/\.ya?ml$/i.test(path)) return readYoloSettings(path, classes);
  if (/\.json$/i.test(path)) return readCoco(path, root, classes);
  if (/^(gt\.txt|seqinfo\.ini)$/.test(basename(path))) return [await readMotSequence(root, root, classes)];
  throw new InputError(`${path}: give a dataset's folder, its data.yaml, a COCO .json file or a gt.txt`);
}
