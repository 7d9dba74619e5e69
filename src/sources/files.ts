// Decides which files make one recording. Names only choose a reader here; they never say what a picture shows.
import { constants, type Stats } from 'node:fs';
import { access, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../core/errors.js';
import { areSeparatePhotos, declaredSize } from './stills.js';

const STILL = /\.(png|jpe?g|tiff?|webp|avif|hei[cf]|bmp|pgm|ppm)$/i;
const VIDEO =
  /\.(mp4|m4v|mov|mkv|webm|avi|ts|mts|m2ts|mpe?g|flv|wmv|asf|ogv|mxf|3gp|dav|y4m|h?26[45]|hevc|mjpe?g|gif)$/i;
const SIZE_SAMPLES = 8;
const SOUND = /\.(wav|w64|flac|mp3|m4a|aac|opus|ogg|oga|mka|wma|aiff?|caf|au|amr|wv)$/i;
const DRAWING = /\.annotated\.(mp4|png)$/;
const LAST_NUMBER = /\d+(?=\D*$)/;
/** A camera's address, or one with a slip in it, perhaps joined to a folder. */
const ADDRESS = /(^|[\\/])(rtsp|http)s?:[\\/]|:[^\\/]+@/i;
const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'no permission to read it',
};

const naturalOrder = (): ((a: string, b: string) => number) => new Intl.Collator('en', { numeric: true }).compare;

export function isStill(path: string): boolean {
  return STILL.test(path);
}

export function isSoundFile(path: string): boolean {
  return SOUND.test(path);
}

export function isVideoFile(path: string): boolean {
  return VIDEO.test(path);
}

/** Refuses what is missing, unreadable or empty. */
export async function inspect(path: string): Promise<'file' | 'folder'> {
  let stats: Stats;
  try {
    await access(path, constants.R_OK);
    stats = await stat(path);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (code !== 'EACCES' && ADDRESS.test(path)) {
      // Only the host is named, since the rest may hold a password.
      const host = path.replace(/^.*(@|:[\\/]+)/s, '').replace(/[\\/?].*/s, '');
      throw new InputError(`${host}: no such file; a camera is read with: lapwing watch --thermal rtsp://HOST/PATH`);
    }
    throw new InputError(`${path}: ${CAUSES[code] ?? message}`);
  }
  if (stats.isDirectory()) return 'folder';
  if (stats.isFile() && stats.size === 0) throw new InputError(`${path}: the file is empty`);
  return 'file';
}

/** The stills in a folder, in natural order, so that frame 10 follows frame 9. */
export async function listStills(folder: string): Promise<string[]> {
  return (await listFolder(folder)).files.filter(isStill);
}

interface Search {
  readonly sequences?: boolean;
  /** Numbered stills of one size are frames, even if they look like separate photos. */
  readonly areFrames?: boolean;
  readonly accepts?: (path: string) => Promise<boolean>;
}

/**
 * The recordings under a path. In each folder, at any depth, every video or sound file is one, and so is every still unless the stills
 * are numbered frames of one size: then the folder is, unless `sequences` is false. So is any other file that `accepts` takes. A path that gives none stands for itself, so that opening it reports why.
 */
export async function findRecordings(path: string, search: Search = {}): Promise<string[]> {
  const found = await searchFolder(path, search);
  return found.length > 0 ? found : [path];
}

async function searchFolder(folder: string, search: Search): Promise<string[]> {
  const { sequences = true, areFrames, accepts } = search;
  const listing = await listFolder(folder).catch(() => undefined);
  if (!listing) return [folder];
  const stills = listing.files.filter(isStill);
  const isSequence =
    sequences && areNumbered(stills) && (await areOneSize(stills)) && (areFrames || !(await areAnAlbum(stills)));
  const found = listing.files
    .filter((path) => isVideoFile(path) || isSoundFile(path))
    .concat(isSequence ? [folder] : stills);
  for (const path of listing.files) {
    if (!isVideoFile(path) && !isSoundFile(path) && !isStill(path) && (await accepts?.(path))) found.push(path);
  }
  for (const subfolder of listing.folders) for (const path of await searchFolder(subfolder, search)) found.push(path);
  return found;
}

async function listFolder(folder: string): Promise<{ files: string[]; folders: string[] }> {
  const all = await readdir(folder, { withFileTypes: true });
  const names = new Set(all.map(({ name }) => name));
  const isEarlierResult = (name: string): boolean =>
    DRAWING.test(name) && names.has(name.replace(DRAWING, '.report.html'));
  const entries = all.filter(({ name }) => !name.startsWith('.') && !isEarlierResult(name));
  const paths = (folders: boolean): string[] =>
    entries
      .filter((entry) => entry.isDirectory() === folders)
      .map(({ name }) => join(folder, name))
      .sort(naturalOrder());
  return { files: paths(false), folders: paths(true) };
}

/** Whether the names differ in their last number alone. */
function areNumbered(stills: readonly string[]): boolean {
  const patterns = new Set(stills.map((path) => basename(path).replace(LAST_NUMBER, '/')));
  return stills.length > 1 && patterns.size === 1;
}

/** Collections of unrelated pictures are often numbered too, but seldom share a size. */
async function areOneSize(stills: readonly string[]): Promise<boolean> {
  const stride = Math.ceil(stills.length / SIZE_SAMPLES);
  const sizes = await Promise.all(stills.filter((_, place) => place % stride === 0).map(declaredSize));
  return new Set(sizes.flatMap((size) => (size ? `${size.width}x${size.height}` : []))).size <= 1;
}

/** A phone numbers its photos too, and gives them all one size. */
async function areAnAlbum(stills: readonly string[]): Promise<boolean> {
  const stride = Math.ceil(stills.length / SIZE_SAMPLES);
  const pairs = stills
    .slice(1)
    .flatMap((path, place) => (place % stride === 0 ? [[stills[place]!, path] as const] : []));
  const verdicts = await Promise.all(pairs.map(areSeparatePhotos));
  return verdicts.filter(Boolean).length > pairs.length / 2;
}
