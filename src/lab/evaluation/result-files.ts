// What `lapwing evaluate --out` writes.
import { constants } from 'node:fs';
import { access, mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { InputError } from '../../core/errors.js';
import { explainWriteFailure } from '../../outputs/write-failure.js';
import { toCoco } from './coco-export.js';
import type { CameraEvaluation, SplitEvaluation } from './evaluate-camera.js';
import { precisionPlot } from './precision-plot.js';

const SUFFIXES = ['figures.json', 'precision-recall.svg', 'scored-labels.json', 'scored-detections.json'];

export const splitTitle = (split: string | undefined): string => split ?? 'all';

/** One line of JSON. A figure that could not be measured is `null`. */
export function jsonWithNulls(record: object): string {
  return JSON.stringify(record, (_, value) => value ?? null);
}

export function figuresJson({ split, scores }: SplitEvaluation, leftOut: readonly string[]): string {
  return jsonWithNulls({ type: 'evaluation', split, recordings: scores.byRecording.length, leftOut, ...scores });
}

/** Call before the work, so that a folder that will not do costs no time. */
export async function prepareResultFolder(
  folder: string,
  splits: Iterable<string | undefined>,
  inputs: readonly string[],
): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw explainWriteFailure(error, folder);
  }
  const resolved = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);
  const taken = new Set(await Promise.all(inputs.map(resolved)));
  for (const path of [...splits].flatMap((split) => pathsOf(folder, split))) {
    const target = await resolved(path);
    if (target && taken.has(target)) throw new InputError(`${path}: is an input; choose another folder for --out`);
  }
}

export async function writeResults(folder: string, { splits, leftOut }: CameraEvaluation): Promise<void> {
  for (const result of splits) {
    const { labels, detections } = toCoco(result.recordings);
    const plot = precisionPlot(splitTitle(result.split), result.scores);
    const texts = [figuresJson(result, leftOut), plot, JSON.stringify(labels), JSON.stringify(detections)];
    for (const [place, path] of pathsOf(folder, result.split).entries()) {
      await writeFile(path, texts[place]!).catch((error) => {
        throw explainWriteFailure(error, path);
      });
    }
  }
}

/** A split's name is the user's text, and may hold what a file's name cannot. */
function pathsOf(folder: string, split: string | undefined): string[] {
  const stem = splitTitle(split).replace(/[^\p{L}\p{N}_-]/gu, (mark) => `%${mark.codePointAt(0)!.toString(16)}`);
  return SUFFIXES.map((suffix) => join(folder, `${stem}.${suffix}`));
}
