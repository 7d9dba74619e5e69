// MOTChallenge sequences, and CVAT's export of them: gt/gt.txt beside a folder of frames or a video.
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Box } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { findRecordings, isStill } from '../../sources/files.js';
import { type ClassNames, classOf } from './class-names.js';
import { findPath, foldersUnder, isFolder, type Line, numberIn, readLines } from './label-files.js';
import { picturesIn } from './pictures.js';
import type { Label, LabelledRecording } from './recording.js';
import { splitNamedBy } from './split-names.js';

const MAX_FRAMES = 1_000_000;

export function findMotSequences(root: string): string[] {
  return foldersUnder(root, 2).filter((folder) => existsSync(join(folder, 'gt', 'gt.txt')));
}

export async function readMotSequence(folder: string, root: string, classes?: ClassNames): Promise<LabelledRecording> {
  const infoPath = join(folder, 'seqinfo.ini');
  const info = existsSync(infoPath) ? readSettings(infoPath) : undefined;
  const namesPath = findPath('labels.txt', [join(folder, 'gt'), folder]);
  const names = namesPath ? readLines(namesPath).map(({ text }) => text) : undefined;
  // MOTChallenge counts pixels from 1. CVAT, which writes labels.txt and no seqinfo.ini, counts from 0.
  const firstPixel = names && !info ? 0 : 1;
  const path = await findFootage(folder, info?.get('imdir')?.text ?? 'img1');
  const length = info?.get('seqlength');
  const frameCount = isFolder(path)
    ? (await picturesIn(path)).length
    : length && wholeNumber(length, length.text, 'seqLength');
  if (length && wholeNumber(length, length.text, 'seqLength') !== frameCount) {
    throw new InputError(`${length.where}: seqLength is ${length.text}, but ${path} holds ${frameCount} frames`);
  }

  const labels = new Map<number, Label[]>();
  const ignored = new Map<number, Box[]>();
  const labelUpTo = (count: number): void => {
    while (labels.size < count) labels.set(labels.size, []);
  };
  labelUpTo(frameCount ?? 0);
  for (const { line, fields } of rowsOf(join(folder, 'gt', 'gt.txt'))) {
    const frame = wholeNumber(line, fields[0]!, 'the frame number', frameCount) - 1;
    const [track, x, y, width, height, counts] = fields.slice(1, 7).map((field) => numberIn(line, field));
    if (width! <= 0 || height! <= 0) throw new InputError(`${line.where}: the box has no area`);
    const box = { x: x! - firstPixel, y: y! - firstPixel, width: width!, height: height! };
    labelUpTo(frame + 1);
    if (counts === 0) {
      if (!ignored.get(frame)?.push(box)) ignored.set(frame, [box]);
      continue;
    }
    const cameraClass = classOf(classNameIn(line, fields, names), classes, line.where);
    if (cameraClass !== 'ignore') labels.get(frame)!.push({ class: cameraClass, box, ...(track! >= 0 && { track }) });
  }

  const place = relative(root, folder).split(sep);
  const name = place.join('/') || basename(resolve(folder));
  const rate = info?.get('framerate');
  const frameRateHz = rate && numberIn(rate, rate.text.replace(',', '.'));
  if (rate && frameRateHz! <= 0) throw new InputError(`${rate.where}: frameRate must be above 0`);
  return { name, path, labels, ignored, frameRateHz, split: splitNamedBy(...place.slice(0, -1)) };
}

/** By key in lower case. The file has one section, so its heading is passed over. */
function readSettings(path: string): Map<string, Line> {
  const settings = new Map<string, Line>();
  for (const { text, where } of readLines(path)) {
    const [, key, value] = /^(\w+)\s*[=:]([^;#]*)/.exec(text) ?? [];
    if (key) settings.set(key.toLowerCase(), { text: value!.trim().replace(/^(["'])(.*)\1$/, '$2'), where });
  }
  return settings;
}

async function findFootage(folder: string, frameFolder: string): Promise<string> {
  const frames = findPath(frameFolder, [folder]);
  if (frames && isFolder(frames) && (await picturesIn(frames)).length > 0) return frames;
  const videos = (await findRecordings(folder)).filter((path) => !isFolder(path) && !isStill(path));
  if (videos.length === 1) return videos[0]!;
  throw new InputError(`${folder}: needs its frames in ${frameFolder}/, or one video beside gt/`);
}

function* rowsOf(path: string): Generator<{ line: Line; fields: string[] }> {
  const lines = readLines(path);
  // A spreadsheet may put a title and a header above the first row.
  const firstRow = Math.max(
    0,
    lines.findIndex(({ text }) => (text.match(/\d+/g)?.length ?? 0) >= 5),
  );
  for (const line of lines.slice(firstRow)) {
    const separator = [';', '\t', ','].find((mark) => line.text.includes(mark)) ?? /\s+/;
    const fields = line.text.split(separator).map((field) => field.trim().replace(/^"(.*)"$/, '$1'));
    // Where semicolons part the columns, a comma is the decimal mark.
    if (separator === ';') for (const [place, field] of fields.entries()) fields[place] = field.replace(',', '.');
    while (fields.at(-1) === '') fields.pop();
    if (fields.length === 0) continue;
    if (fields.length < 6) throw new InputError(`${line.where}: expected frame, id, x, y, width, height`);
    yield { line, fields };
  }
}

function wholeNumber(line: Line, field: string, what: string, most = MAX_FRAMES): number {
  const value = numberIn(line, field);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new InputError(`${line.where}: ${what} is ${value}, but must be a whole number from 1 to ${most}`);
}

function classNameIn(line: Line, fields: readonly string[], names: readonly string[] | undefined): string {
  // In the older layout of ten columns, the eighth is a world position.
  const number = fields.length < 8 || (fields.length === 10 && !names) ? -1 : numberIn(line, fields[7]!);
  if (number === -1) return names?.length === 1 ? names[0]! : 'unnamed';
  const name = names ? names[number - 1] : String(number);
  if (name === undefined) throw new InputError(`${line.where}: class ${number} is not in labels.txt; add it there`);
  return name;
}
