// Reading label files, with faults as messages that name the file.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { type ZodType, z } from 'zod';
import { InputError } from '../../core/errors.js';

export const MAX_TEXT_BYTES = 256 * 2 ** 20;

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
  if (stats.size > maxBytes) throw new InputError(`${path}: larger than the limit of ${maxBytes / 2 ** 20} MiB`);
  return explained(path, () => readFileSync(path));
}

export function readText(path: string): string {
  const bytes = readBytes(path, MAX_TEXT_BYTES);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
  }
}

export function readYaml(path: string): unknown {
  const document = parseDocument(readText(path));
  try {
    if (document.errors.length > 0) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    throw new InputError(`${path}: not valid YAML: ${(error as Error).message.split('\n')[0]!.replace(/:$/, '')}`);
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
  return bases.map((base) => resolve(base, given.replaceAll('\\', '/'))).find(existsSync);
}

export interface Line {
  readonly text: string;
  /** File and line number, for messages. */
  readonly where: string;
}

/** Trimmed, without empty lines and `#` comments. */
export function readLines(path: string): Line[] {
  return readText(path)
    .split(/\r\n?|\n/)
    .map((text, index) => ({ text: text.trim(), where: `${path}, line ${index + 1}` }))
    .filter(({ text }) => text !== '' && !text.startsWith('#'));
}

export function numberIn(line: Line, field: string): number {
  const value = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(field) ? Number(field) : Number.NaN;
  if (Number.isFinite(value)) return value;
  throw new InputError(`${line.where}: ${JSON.stringify(field.slice(0, 40))} is not a number such as 12 or 0.5`);
}

/** A number, or text that spells one. */
export const numberField = z
  .union([z.number(), z.string().trim().min(1).transform(Number)], 'expected a number')
  .pipe(z.number());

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
