// YOLO labels: a text file for each picture, with a class number and a box or polygon, scaled to 0-1, on each line.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, parse, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import type { Box } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { type ClassNames, classOf } from './class-names.js';
import {
  checked,
  findPath,
  foldersUnder,
  isFolder,
  type Line,
  namesIn,
  numberIn,
  readLines,
  readText,
  readYaml,
} from './label-files.js';
import { pictureSize, picturesIn } from './pictures.js';
import type { Label, LabelledRecording } from './recording.js';
import { splitNamedBy } from './split-names.js';

const CLASS_LISTS = ['classes.txt', 'obj.names', '_darknet.labels'];
/** Tools let a box stick out of its picture a little. Further out, the numbers are pixels. */
const MAX_SCALED = 1.5;

const className = z.union([z.string(), z.number().transform(String)]);
const places = z.union([z.string().transform((place) => [place]), z.array(z.string())]).nullish();
const settingsSchema = z.object({
  names: z.union([z.array(className), z.record(z.string(), className)], 'expected a list of class names'),
  path: z.string().nullish(),
  train: places,
  val: places,
  valid: places,
  test: places,
  kpt_shape: z.unknown().optional(),
});

interface Layout {
  readonly root: string;
  readonly pictures: { path: string; split?: string }[];
  /** By class number. Without names, the numbers stand for themselves. */
  readonly names?: ReadonlyMap<number, string>;
  /** Each box is followed by key points. */
  readonly hasKeyPoints?: boolean;
}

export function findYoloSettings(folder: string): string | undefined {
  const files = namesIn(folder).filter((name) => /\.ya?ml$/i.test(name));
  const name =
    files.find((file) => /^data(set)?\./i.test(file)) ??
    files.find((file) => /^names\s*:/m.test(readText(join(folder, file), 'lines')));
  return name && join(folder, name);
}

export async function readYoloSettings(path: string, classes?: ClassNames): Promise<LabelledRecording[]> {
  const { settings, names, hasKeyPoints } = readSettings(path);
  const root = dirname(path);
  const bases = [(settings.path && findPath(settings.path, [root])) || root, root];
  const pictures: Layout['pictures'] = [];
  for (const key of ['train', 'val', 'valid', 'test'] as const) {
    for (const given of (settings[key] ?? []).filter(Boolean)) {
      // Roboflow writes ../train/images for a folder that lies beside its data.yaml.
      const place = findPath(given.replace(/^\.\.[/\\]/, ''), bases) ?? findPath(given, bases);
      if (!place)
        throw new InputError(`${path}: "${key}" names ${given}, which does not exist; mend or remove that line`);
      for (const picture of await listedPictures(place, bases))
        pictures.push({ path: picture, split: splitNamedBy(key) });
    }
  }
  if (pictures.length === 0) throw new InputError(`${path}: "train", "val" and "test" lead to no pictures`);
  return readLayout({ root, pictures, names, hasKeyPoints }, classes);
}

/** A folder with no settings file. Empty when none of its pictures has a label file. */
export async function readYoloFolder(root: string, classes?: ClassNames): Promise<LabelledRecording[]> {
  const folders = foldersUnder(root, 2);
  const paths = (await Promise.all(folders.map(picturesIn))).flat();
  const pictures = paths.map((path) => ({ path, split: splitNamedBy(relative(root, dirname(path))) }));
  if (!pictures.some(({ path }) => labelFileOf(path))) return [];
  const list = folders.flatMap((folder) => CLASS_LISTS.map((name) => join(folder, name))).find(existsSync);
  if (list)
    return readLayout(
      { root, pictures, names: new Map(readLines(list).map(({ text }, number) => [number, text])) },
      classes,
    );
  // One split's folder goes by the settings of the dataset that it lies in.
  const split = splitNamedBy(basename(resolve(root)));
  const above = split && findYoloSettings(join(root, '..'));
  if (!above) return readLayout({ root, pictures }, classes);
  const { names, hasKeyPoints } = readSettings(above);
  return readLayout({ root, pictures: pictures.map(({ path }) => ({ path, split })), names, hasKeyPoints }, classes);
}

function readSettings(
  path: string,
): Pick<Layout, 'names' | 'hasKeyPoints'> & { settings: z.infer<typeof settingsSchema> } {
  const settings = checked(settingsSchema, readYaml(path), path);
  const names = new Map(Object.entries(settings.names).map(([number, name]) => [Number(number), name]));
  return { settings, names, hasKeyPoints: settings.kpt_shape !== undefined };
}

async function listedPictures(place: string, bases: readonly string[]): Promise<string[]> {
  if (isFolder(place)) return (await Promise.all(foldersUnder(place, 3).map(picturesIn))).flat();
  return readLines(place).map(({ text, where }) => {
    // CVAT starts each path with a data/ that its export does not have.
    const picture = findPath(text, [dirname(place), ...bases]) ?? findPath(text.replace(/^data\//, ''), bases);
    if (!picture) throw new InputError(`${where}: no picture at ${text}`);
    return picture;
  });
}

/** In the `labels` folder that mirrors the last `images` folder of its path, or else beside the picture. */
function labelFileOf(picture: string): string | undefined {
  const { dir, name } = parse(resolve(picture));
  const parts = dir.split(sep);
  const imagesAt = parts.findLastIndex((part) => part.toLowerCase() === 'images');
  const mirrors = imagesAt < 0 ? [] : ['labels', 'Labels'].map((labels) => parts.with(imagesAt, labels).join(sep));
  return findPath(`${name}.txt`, [...mirrors, dir]) ?? findPath(`${name}.TXT`, [...mirrors, dir]);
}

async function readLayout(layout: Layout, classes: ClassNames | undefined): Promise<LabelledRecording[]> {
  const labelFiles = layout.pictures.map(({ path }) => labelFileOf(path));
  // The format lets a picture with no targets go without a file, but a whole split without one was never labelled.
  const labelledSplits = new Set(layout.pictures.filter((_, place) => labelFiles[place]).map(({ split }) => split));
  const recordings: LabelledRecording[] = [];
  for (const [place, { path, split }] of layout.pictures.entries()) {
    if (!labelledSplits.has(split)) {
      throw new InputError(
        `${dirname(path)}: no picture here has a label file, such as ${basename(path, extname(path))}.txt`,
      );
    }
    const labelFile = labelFiles[place];
    const lines = labelFile ? readLines(labelFile) : [];
    const { width, height } = await pictureSize(path);
    const labels = lines.flatMap((line): Label[] => {
      const [number, ...values] = line.text.split(/\s+/).map((field) => numberIn(line, field));
      const name = layout.names ? layout.names.get(number!) : String(number);
      if (name === undefined)
        throw new InputError(`${line.where}: class ${number} is not in the list of class names; add it there`);
      const box = scaledBox(layout.hasKeyPoints ? values.slice(0, 4) : values, line);
      const cameraClass = classOf(name, classes, line.where);
      if (cameraClass === 'ignore') return [];
      return [
        {
          class: cameraClass,
          box: { x: box.x * width, y: box.y * height, width: box.width * width, height: box.height * height },
        },
      ];
    });
    recordings.push({
      name: relative(layout.root, path).replaceAll(sep, '/'),
      path,
      labels: new Map([[0, labels]]),
      split,
    });
  }
  return recordings;
}

function scaledBox(values: readonly number[], { where }: Line): Box {
  if (values.length < 4 || values.length % 2 === 1) {
    throw new InputError(`${where}: expected a class, then x, y, width and height or a polygon's x y pairs`);
  }
  if (values.some((value) => Math.abs(value) > MAX_SCALED)) {
    throw new InputError(`${where}: coordinates must be scaled to 0-1 by the picture's size`);
  }
  const extent = (axis: number): [start: number, size: number] => {
    if (values.length === 4) return [values[axis]! - values[axis + 2]! / 2, values[axis + 2]!];
    const sorted = values.filter((_, place) => place % 2 === axis).sort((a, b) => a - b);
    return [sorted[0]!, sorted.at(-1)! - sorted[0]!];
  };
  const [[x, width], [y, height]] = [extent(0), extent(1)];
  if (width <= 0 || height <= 0) throw new InputError(`${where}: the box has no area`);
  return { x, y, width, height };
}
