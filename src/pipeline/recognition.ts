// Decides which paths are recordings, and which of those go to the radio's readers. Names only choose a reader.
import { resolve } from 'node:path';
import { findRecordings as findFiles, inspect, isSoundFile, isStill, isVideoFile } from '../sources/files.js';
import { looksLikeIq, mainFileOf } from '../sources/iq/recognise.js';
import type { RecordingSettings } from './types.js';

type Clues = Pick<RecordingSettings, 'sensor' | 'iq' | 'frameRateHz'>;

const SIGMF = /\.sigmf(-meta|-data)?$/i;
const EARLIER_RESULT = /\.annotated\.sigmf-meta$/i;
/** Other JSON, text and HDF5 files in a folder are far more often labels or weights than samples. */
const DATASET_FILE = /\.csv$|(^|[/\\])T[01]+_\w+\.mat$/i;
const HEADERLESS = /\.(iq|bin|raw|dat|cfile|complex|c[siuf](8|16|32|64)|[fs]c(8|16|32))$/i;

export function hasMediaName(path: string): boolean {
  return isVideoFile(path) || isSoundFile(path) || isStill(path);
}

function describesSamples({ iq }: Clues): boolean {
  return iq?.format !== undefined || iq?.rateHz !== undefined;
}

/** For a path whose sensor was not given. */
export async function isRadio(path: string, clues: Clues): Promise<boolean> {
  if (path === '-' || SIGMF.test(path) || (await looksLikeIq(path))) return true;
  return describesSamples(clues) && !hasMediaName(path) && (await inspect(path)) === 'file';
}

/**
 * The recordings under a path, as `lapwing detect` finds them: videos, sound, stills, folders of numbered frames (unless
 * `sequences` is false) and radio. A path that gives none stands for itself, so that opening it reports why.
 */
export async function findRecordings(
  path: string,
  { sequences = true, ...clues }: Clues & { readonly sequences?: boolean } = {},
): Promise<string[]> {
  const { sensor } = clues;
  const areFrames = sensor === 'thermal' || clues.frameRateHz !== undefined;
  if (sensor !== undefined && sensor !== 'rf') return findFiles(path, { sequences, areFrames });
  const takesHeaderless = sensor === 'rf' || describesSamples(clues);
  const accepts = async (file: string): Promise<boolean> => {
    if (SIGMF.test(file)) return !EARLIER_RESULT.test(file);
    if (HEADERLESS.test(file)) return takesHeaderless;
    return (sensor === 'rf' || DATASET_FILE.test(file)) && looksLikeIq(file);
  };
  const found = await findFiles(path, { sequences: sequences && sensor !== 'rf', areFrames, accepts });
  const wanted = sensor === 'rf' ? found.filter((file) => !hasMediaName(file) || /\.wav$/i.test(file)) : found;
  return wanted.length > 0 ? distinctRecordings(wanted) : [path];
}

/** Drops repeats, and a file whose recording is given by its main file too: SigMF's data, or DroneRF's upper half. */
export function distinctRecordings<Input>(inputs: readonly Input[]): Input[] {
  const paths = new Set(inputs.flatMap((input) => (typeof input === 'string' ? resolve(input) : [])));
  const isCovered = (path: string): boolean => mainFileOf(path) !== path && paths.has(mainFileOf(path));
  return [...new Set(inputs)].filter((input) => typeof input !== 'string' || !isCovered(resolve(input)));
}
