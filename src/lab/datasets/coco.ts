// COCO annotation files. Images that share a `video_id` and a folder of their own are one recording.
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import type { Box } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { parseJson } from '../../core/json.js';
import { listOf } from '../../sources/list-schema.js';
import { type ClassNames, classOf } from './class-names.js';
import { checked, findPath, foldersUnder, namesIn, numberField, readText } from './label-files.js';
import { checkLabelledSize, picturesIn } from './pictures.js';
import type { Label, LabelledRecording } from './recording.js';
import { splitNamedBy } from './split-names.js';

/** COCO's own other tasks, and what `evaluate --out` writes. */
const NOT_LABELS = /^captions_|^person_keypoints_|\.scored-\w+\.json$/;

const id = z.union([z.string(), z.number()]).transform(String);
const size = numberField.refine((pixels) => pixels > 0, 'the box has no area');
const flag = z.union([z.boolean(), numberField]).nullish();
const cocoSchema = z.object({
  images: listOf(
    z.object({
      id,
      file_name: z.string().min(1),
      width: numberField.nullish(),
      height: numberField.nullish(),
      video_id: id.nullish(),
    }),
  ),
  annotations: listOf(
    z.object({
      image_id: id,
      category_id: id,
      bbox: z.tuple([numberField, numberField, size, size]),
      iscrowd: flag,
      ignore: flag,
      track_id: numberField.nullish(),
    }),
  ),
  categories: listOf(z.object({ id, name: z.string() })).default([]),
});

interface Picture {
  readonly path: string;
  readonly video: string | undefined;
  readonly labels: Label[];
  readonly ignored: Box[];
}

/** The JSON files at most one folder down that speak of annotations. */
export function findCocoFiles(root: string): string[] {
  return foldersUnder(root, 1)
    .flatMap((folder) =>
      namesIn(folder)
        .filter((name) => /\.json$/i.test(name) && !NOT_LABELS.test(name))
        .map((name) => join(folder, name)),
    )
    .filter(
      (path) =>
        /coco|annotations|instances/i.test(relative(root, path)) || readText(path, 'json').includes('"annotations"'),
    );
}

export async function readCoco(path: string, root: string, classes?: ClassNames): Promise<LabelledRecording[]> {
  const { images, annotations, categories } = checked(cocoSchema, readJson(path), path);
  const bases = pictureFolders(path);
  const pictures = new Map<string, Picture>();
  for (const image of images) {
    if (pictures.has(image.id)) throw new InputError(`${path}: two images have the id ${image.id}`);
    const found = findPath(image.file_name, bases);
    if (!found)
      throw new InputError(
        `${path}: cannot find the image ${JSON.stringify(image.file_name)} beside it or under images/`,
      );
    await checkLabelledSize(found, image, path);
    pictures.set(image.id, { path: found, video: image.video_id ?? undefined, labels: [], ignored: [] });
  }

  const names = new Map(categories.map(({ id, name }) => [id, name]));
  for (const {
    image_id,
    category_id,
    bbox: [x, y, width, height],
    iscrowd,
    ignore,
    track_id,
  } of annotations) {
    const picture = pictures.get(image_id);
    if (!picture) throw new InputError(`${path}: an annotation names image ${image_id}, which "images" lacks`);
    const cameraClass = classOf(names.get(category_id) ?? category_id, classes, path);
    const box = { x, y, width, height };
    if (cameraClass === 'ignore') continue;
    if (iscrowd || ignore) picture.ignored.push(box);
    else
      picture.labels.push({
        class: cameraClass,
        box,
        ...(typeof track_id === 'number' && track_id >= 0 && { track: track_id }),
      });
  }

  const split = splitNamedBy(basename(path), relative(root, dirname(path)));
  return (await recordingsOf([...pictures.values()])).map((recording) => ({
    name: relative(root, recording.path).replaceAll(sep, '/') || basename(recording.path),
    split,
    ...recording,
  }));
}

function readJson(path: string): unknown {
  const text = readText(path, 'json');
  if (/^\s*\[/.test(text))
    throw new InputError(`${path}: is a list of results; labels need "images" and "annotations"`);
  return parseJson(text, path);
}

/** Where COCO itself, CVAT, Roboflow and FiftyOne keep the images. A split's own folder goes first, as names recur. */
function pictureFolders(path: string): string[] {
  const subset = basename(path).replace(/^instances_|\.json$/gi, '');
  const [here, above] = [dirname(resolve(path)), dirname(dirname(resolve(path)))];
  const within = (folder: string): string[] => [
    join(folder, 'images', subset),
    join(folder, subset),
    folder,
    join(folder, 'images'),
    join(folder, 'data'),
  ];
  return [...within(here), ...within(above)];
}

type Footage = Pick<LabelledRecording, 'path' | 'labels' | 'ignored'>;

async function recordingsOf(pictures: readonly Picture[]): Promise<Footage[]> {
  const byFolder = new Map<string, Picture[]>();
  for (const picture of pictures) {
    if (!byFolder.get(dirname(picture.path))?.push(picture)) byFolder.set(dirname(picture.path), [picture]);
  }
  const recordings: Footage[] = [];
  for (const [folder, inside] of byFolder) {
    if (inside.every(({ video }) => video !== undefined && video === inside[0]!.video)) {
      recordings.push(footageOf(folder, await picturesIn(folder), inside));
    } else for (const picture of inside) recordings.push(footageOf(picture.path, [picture.path], [picture]));
  }
  return recordings;
}

/** Tools disagree on whether `frame_id` starts at 0, so a frame's index is its place among the files. */
function footageOf(path: string, files: readonly string[], pictures: readonly Picture[]): Footage {
  const frames = new Map(files.map((file, frame) => [file, frame]));
  const stray = pictures.find((picture) => !frames.has(picture.path));
  if (stray) throw new InputError(`${stray.path}: is not among the frames of its folder`);
  return {
    path,
    labels: new Map(pictures.map((picture) => [frames.get(picture.path)!, picture.labels])),
    ignored: new Map(pictures.map((picture) => [frames.get(picture.path)!, picture.ignored])),
  };
}
