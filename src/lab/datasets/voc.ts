// PASCAL VOC labels: an XML file for each picture, with boxes as their first and last pixels, counted from 1.
import { basename, dirname, join, parse, relative, sep } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { Box } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { listOf } from '../../sources/list-schema.js';
import { type ClassNames, classOf } from './class-names.js';
import { checked, findPath, foldersUnder, namesIn, numberField, readLines, readText } from './label-files.js';
import { checkLabelledSize, picturesIn } from './pictures.js';
import type { Label, LabelledRecording } from './recording.js';
import { splitNamedBy } from './split-names.js';

const DEPTH = 3;
const PICTURE_FOLDER = /^(jpegimages|images|img)$/i;
const LABEL_FOLDER = /^(annotations?|labels|xml)$/i;

const side = z.union([z.literal('').transform(() => null), numberField]).optional();
const corners = z
  .object({ xmin: numberField, ymin: numberField, xmax: numberField, ymax: numberField })
  .refine(({ xmin, ymin, xmax, ymax }) => xmax >= xmin && ymax >= ymin, 'the box has no area')
  .refine(({ xmax, ymax }) => Math.max(xmax, ymax) > 1, 'the corners must be in pixels');
const annotationSchema = z.object({
  filename: z.string().optional(),
  size: z.object({ width: side, height: side }).optional(),
  object: listOf(z.object({ name: z.string(), difficult: z.string().optional(), bndbox: corners })).default([]),
});

const parser = new XMLParser({
  parseTagValue: false,
  htmlEntities: true,
  ignorePiTags: true,
  transformTagName: (name): string => name.toLowerCase(),
  isArray: (name): boolean => name === 'object',
});

/** Empty when no XML file under `root` is an annotation. */
export async function readVoc(root: string, classes?: ClassNames): Promise<LabelledRecording[]> {
  const folders = foldersUnder(root, DEPTH);
  const files = folders.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => /\.xml$/i.test(name))
      .map((name) => join(folder, name)),
  );
  if (files.length === 0) return [];
  const pictures = new Map(
    (await Promise.all(folders.map(picturesIn))).flat().map((path) => [keyOf(path, root), path]),
  );
  const listedSplits = readImageSets(folders, root);
  const recordings: LabelledRecording[] = [];
  for (const file of files) {
    const key = keyOf(file, root);
    if (!pictures.has(key) && !/<annotation[\s>]/i.test(readText(file, 'lines'))) continue;
    const { filename, size = {}, object: objects } = checked(annotationSchema, parseAnnotation(file), file);
    // Files are often renamed after labelling, so the name inside is the last resort.
    const path =
      pictures.get(key) ??
      (filename && findPath(filename, [dirname(file), join(file, '../../JPEGImages'), join(file, '../../images')]));
    if (!path) throw new InputError(`${file}: cannot find its picture beside it, or under JPEGImages/ or images/`);
    await checkLabelledSize(path, size, file);
    const labels: Label[] = [];
    const ignored: Box[] = [];
    for (const { name, difficult = '', bndbox } of objects) {
      const cameraClass = classOf(name, classes, file);
      if (cameraClass === 'ignore') continue;
      // Some tools count from 0, which shows only at the picture's edge.
      const [x, y] = [Math.max(0, bndbox.xmin - 1), Math.max(0, bndbox.ymin - 1)];
      const box = { x, y, width: bndbox.xmax - x, height: bndbox.ymax - y };
      if (/^(1|true)$/i.test(difficult)) ignored.push(box);
      else labels.push({ class: cameraClass, box });
    }
    recordings.push({
      name: relative(root, path).replaceAll(sep, '/'),
      path,
      labels: new Map([[0, labels]]),
      ignored: new Map([[0, ignored]]),
      split: listedSplits.get(key) ?? splitNamedBy(relative(root, dirname(file))),
    });
  }
  return recordings;
}

/** The same for a picture and its annotation, whether they lie side by side or in folders that mirror each other. */
function keyOf(path: string, root: string): string {
  const { dir, name } = parse(relative(root, path));
  const own = dir.split(sep).filter((part) => !PICTURE_FOLDER.test(part) && !LABEL_FOLDER.test(part));
  return join(...own, name).normalize();
}

/** From `ImageSets/Main`. `trainval` stands for training where no finer list names the picture. */
function readImageSets(folders: readonly string[], root: string): Map<string, string> {
  const splits = new Map<string, string>();
  for (const folder of folders.filter((each) => basename(each) === 'Main' && basename(dirname(each)) === 'ImageSets')) {
    for (const list of ['trainval', 'train', 'val', 'test']) {
      const path = findPath(`${list}.txt`, [folder]);
      for (const { text } of path ? readLines(path) : [])
        splits.set(keyOf(join(folder, '../..', `${text}.xml`), root), list === 'trainval' ? 'train' : list);
    }
  }
  return splits;
}

function parseAnnotation(path: string): unknown {
  const text = readText(path, 'xml');
  try {
    if (text.trim() === '') throw new Error('the file is empty');
    const { annotation } = parser.parse(text.trimStart(), true);
    if (annotation === undefined) throw new Error('its outer element must be <annotation>');
    return annotation || {};
  } catch (error) {
    throw new InputError(`${path}: not a VOC annotation: ${(error as Error).message.replace(/\s+/g, ' ')}`);
  }
}
