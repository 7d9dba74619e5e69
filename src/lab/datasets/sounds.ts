// Labelled sound: a folder for each class, or the Halmstad dataset's CLASS_NUMBER files.
import { basename, join, parse, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.js';
import { CAMERA_SENSORS } from '../../core/evidence.js';
import type { SoundClass } from '../../core/sound.js';
import { isSoundFile, isVideoFile } from '../../sources/files.js';
import { type ClassNames, classOf } from './class-names.js';
import { clipFacts, findHalmstad } from './halmstad.js';
import { foldersUnder, isFolder, namesIn } from './label-files.js';
import { type DatasetOptions, selectPart } from './select-part.js';
import { splitNamedBy } from './split-names.js';

/** Its class holds from start to end. */
export interface LabelledSound {
  readonly name: string;
  readonly path: string;
  readonly class: SoundClass;
  readonly split?: string | undefined;
}

const HALMSTAD_NAME = /^(DRONE|HELICOPTER|BACKGROUND)_\d+\.\w+$/i;
const BACKGROUND_NAME = /^(background|noise|other|unknown|negative|(no|not|non)[-_ ]?drone)s?$/i;
/** A split, a class, and two levels of the user's own. */
const DEPTH = 4;

/** Whether a dataset is one of sound. Halmstad's top folder stands for its video, and its Audio folder for its sound. */
export function holdsSounds(path: string): boolean {
  return (
    isFolder(path) &&
    !CAMERA_SENSORS.some((sensor) => findHalmstad(path, sensor)) &&
    foldersUnder(path, 2).some((folder) => namesIn(folder).some(isSoundFile))
  );
}

export function loadSounds(path: string, options: DatasetOptions = {}): LabelledSound[] {
  if (!holdsSounds(path)) {
    throw new InputError(`${path}: found no sound files in folders named drone, helicopter and background`);
  }
  const sounds = namesIn(path).some((name) => HALMSTAD_NAME.test(name))
    ? readHalmstadAudio(path)
    : foldersUnder(path, DEPTH).flatMap((folder) => readFolder(folder, path, options.classes));
  return selectPart(sounds, path, options);
}

function readHalmstadAudio(folder: string): LabelledSound[] {
  const files = namesIn(folder).filter(isSoundFile);
  const factsOf = clipFacts(
    folder,
    files.map((file) => parse(file).name),
  );
  return files.map((file) => {
    const [path, { name }] = [join(folder, file), parse(file)];
    const label = HALMSTAD_NAME.exec(file)?.[1];
    if (!label)
      throw new InputError(`${path}: is not named DRONE_, HELICOPTER_ or BACKGROUND_ and a number, as the rest are`);
    return { name, path, class: label.toLowerCase() as SoundClass, split: factsOf(name).split };
  });
}

function readFolder(folder: string, root: string, classes: ClassNames | undefined): LabelledSound[] {
  const files = namesIn(folder).filter((name) => isSoundFile(name) || isVideoFile(name));
  if (files.length === 0) return [];
  const parts = relative(root, folder).split(sep).filter(Boolean);
  const split = splitNamedBy(...parts.slice(0, 2), basename(resolve(root)));
  const label = parts.find((part) => !splitNamedBy(part)) ?? basename(resolve(folder));
  // To a microphone, birds, airplanes and whatever is ignored are all background.
  const meaning = BACKGROUND_NAME.test(label) ? 'background' : classOf(label, classes, folder);
  const known = meaning === 'drone' || meaning === 'helicopter' ? meaning : 'background';
  return files.map((file) => ({ name: [...parts, file].join('/'), path: join(folder, file), class: known, split }));
}
