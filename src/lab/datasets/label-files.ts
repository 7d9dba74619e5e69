// Reading label files, with faults as messages that name the file.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { type ZodType, z } from 'zod';
import { InputError } from '../../core/errors.js';
import { textOf, yamlTextOf } from '../../sources/text.js';

/** By kind of file. Each is as much as its parser takes in a few seconds. */
export const MOST_BYTES = {
  json: 256 * 2 ** 20,
  lines: 256 * 2 ** 20,
  xml: 4 * 2 ** 20,
  csv: 2 ** 20,
  yaml: 2 ** 18,
};
const MOST_LINES = 2_000_000;
const MOST_LINE_LETTERS = 2 ** 20;
const LINE_END = /\r\n?|\n/;

export function isFolder(path: string): boolean {
  return explained(path, () => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

/** Sorted, without the hidden files that macOS and editors leave behind. */
export function namesIn(folder: string): string[] {
  return explained(folder, () => readdirSync(folder))
    .filter(isShown)
    .sort();
}

export function readBytes(path: string, maxBytes: number): Buffer {
  const stats = explained(path, () => statSync(path));
  if (!stats.isFile()) throw new InputError(`${path}: not a file`);
  const limit = maxBytes < 2 ** 20 ? `${maxBytes / 2 ** 10} KiB` : `${maxBytes / 2 ** 20} MiB`;
  if (stats.size > maxBytes) throw new InputError(`${path}: larger than the limit of ${limit}`);
  return explained(path, () => readFileSync(path));
}

export function readText(path: string, kind: keyof typeof MOST_BYTES): string {
  return textOf(readBytes(path, MOST_BYTES[kind]), path);
}

export function readYaml(path: string): unknown {
  const text = yamlTextOf(readBytes(path, MOST_BYTES.yaml), path);
  if (text.trim() === '') throw new InputError(`${path}: the file is empty`);
  const lineCounter = new LineCounter();
  // The library's pretty errors each search their line, which takes minutes for a long line of faults.
  const document = parseDocument(text, { logLevel: 'error', prettyErrors: false, lineCounter });
  const [fault] = document.errors;
  if (fault?.code === 'RESOURCE_EXHAUSTION') throw new InputError(`${path}: is nested too deeply`);
  if (fault)
    throw new InputError(`${path}: not valid YAML at line ${lineCounter.linePos(fault.pos[0]).line}: ${fault.message}`);
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError(`${path}: not valid YAML: ${(error as Error).message}`);
  }
}

function explained<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`${path}: ${code === 'ENOENT' ? 'no such file or folder' : `cannot be read (${code})`}`);
  }
}

/** `folder` and the folders in it, down to `depth` levels. */
export function foldersUnder(folder: string, depth: number): string[] {
  if (depth === 0) return [folder];
  const inner = explained(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => isShown(entry.name) && !entry.isFile())
    .map((entry) => join(folder, entry.name));
  return [
    folder,
    ...inner
      .filter(isFolder)
      .sort()
      .flatMap((path) => foldersUnder(path, depth - 1)),
  ];
}

/** A path as a label file gives it, which may have been written on Windows or on another machine. */
export function findPath(given: string, bases: readonly string[]): string | undefined {
  const path = given.replaceAll('\\', '/');
  // macOS stores an accent apart from its letter, and other systems take the two forms for different names.
  const forms = [...new Set([path, path.normalize('NFC'), path.normalize('NFD')])];
  return bases.flatMap((base) => forms.map((form) => resolve(base, form))).find(existsSync);
}

export interface Line {
  readonly text: string;
  /** File and line number, for messages. */
  readonly where: string;
}

/** Trimmed, without empty lines and `#` comments. */
export function readLines(path: string): Line[] {
  const texts = readText(path, 'lines').split(LINE_END, MOST_LINES + 2);
  if (texts.at(-1) === '') texts.pop();
  if (texts.length > MOST_LINES) throw new InputError(`${path}: has over ${MOST_LINES} lines`);
  return texts.flatMap((written, index) => {
    const [text, where] = [written.trim(), `${path}, line ${index + 1}`];
    if (text.length > MOST_LINE_LETTERS) throw new InputError(`${where}: is over ${MOST_LINE_LETTERS} characters long`);
    return text === '' || text.startsWith('#') ? [] : { text, where };
  });
}

export function numberIn(line: Line, field: string): number {
  const value = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(field) ? Number(field) : Number.NaN;
  if (Number.isFinite(value)) return value;
  throw new InputError(`${line.where}: ${JSON.stringify(field.slice(0, 40))} is not a number such as 12 or 0.5`);
}

const NO_NUMBER = 'expected a number such as 12 or 0.5';
/** A number, or text that spells one. */
export const numberField = z
  .union([z.number(), z.string().trim().min(1).transform(Number)], NO_NUMBER)
  .pipe(z.number(NO_NUMBER));

/** Checks a parsed document, and names its first fault. */
export function checked<T>(schema: ZodType<T>, document: unknown, path: string): T {
  const result = schema.safeParse(document);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new InputError(`${path}: ${issue!.path.join('.') || 'its content'}: ${issue!.message}`);
}

function isShown(name: string): boolean {
  return !name.startsWith('.') && name !== '__MACOSX';
}
