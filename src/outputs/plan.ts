// Chooses where each recording's outputs go, before any work is done on them.
import { randomBytes } from 'node:crypto';
import { constants } from 'node:fs';
import { access, mkdir, stat } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { explainWriteFailure } from './write-failure.js';

const SUFFIXES = {
  video: '.annotated.mp4',
  picture: '.annotated.png',
  mot: '.mot.txt',
  coco: '.coco.json',
  sigmf: '.annotated.sigmf-meta',
  report: '.report.html',
} as const;

export type OutputKind = keyof typeof SUFFIXES;

/** Plain data, so that it can be posted to a worker thread. */
export interface RecordingPlan {
  /** The input, as it was given. */
  readonly source: string;
  readonly paths: Readonly<Record<OutputKind, string>>;
  /** Holds the files until all are whole. It lies beside them, so that a rename puts each in place. */
  readonly stagingDirectory: string;
}

export interface OutputPlan {
  /** One for each input, in the same order. */
  readonly recordings: readonly RecordingPlan[];
  readonly indexPath: string;
  readonly indexStagingPath: string;
}

/** File systems allow 255 bytes, and a character takes up to four. */
const MAX_STEM_CHARACTERS = 55;

/**
 * Creates `directory`, and names every output so that none replaces an input, another output or a user's SigMF metadata.
 * A companion is an input with no outputs of its own.
 */
export async function prepareOutputs(
  directory: string,
  inputPaths: readonly string[],
  companionPaths: readonly string[] = [],
): Promise<OutputPlan> {
  try {
    await mkdir(directory, { recursive: true });
    await access(directory, constants.W_OK);
  } catch (error) {
    throw explainWriteFailure(error, directory);
  }
  const inputs = new Set(await Promise.all([...inputPaths, ...companionPaths].map(identityOf)));
  inputs.delete(undefined);
  const holdsInputFrames = inputs.has(await identityOf(directory));
  const isKept = async (path: string): Promise<boolean> => {
    const identity = await identityOf(path);
    if (identity === undefined) return false;
    if (inputs.has(identity) || (holdsInputFrames && path.endsWith(SUFFIXES.picture))) return true;
    return path.endsWith(SUFFIXES.sigmf) && !(await (await import('../sources/iq/write-sigmf.js')).isReplaceable(path));
  };

  const taken = new Set<string>();
  const lastCopy = new Map<string, number>();
  const claim = async (wanted: string, suffixes: readonly string[]): Promise<string> => {
    for (let copy = (lastCopy.get(wanted + suffixes[0]) ?? 0) + 1; ; copy++) {
      const base = join(directory, copy === 1 ? wanted : `${wanted}-${copy}`);
      // macOS and Windows take names that differ only in case or in how accents are encoded for one.
      const key = (base + suffixes[0]).normalize().toLowerCase();
      if (taken.has(key)) continue;
      if ((await Promise.all(suffixes.map((suffix) => isKept(base + suffix)))).includes(true)) continue;
      taken.add(key);
      lastCopy.set(wanted + suffixes[0], copy);
      return base;
    }
  };

  const staging = join(directory, `.lapwing-partial-${randomBytes(4).toString('hex')}`);
  const recordings: RecordingPlan[] = [];
  for (const [place, source] of inputPaths.entries()) {
    const base = await claim(stemOf(source), Object.values(SUFFIXES));
    const paths = Object.fromEntries(Object.entries(SUFFIXES).map(([kind, suffix]) => [kind, base + suffix]));
    recordings.push({ source, paths: paths as RecordingPlan['paths'], stagingDirectory: `${staging}-${place}` });
  }
  return { recordings, indexPath: `${await claim('index', ['.html'])}.html`, indexStagingPath: `${staging}-index` };
}

function stemOf(source: string): string {
  if (source === '-') return 'stdin';
  return [...parse(resolve(source)).name].slice(0, MAX_STEM_CHARACTERS).join('') || 'recording';
}

/** The same for every path and link to one file. A missing input is left for its reader to report. */
async function identityOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && `${stats.dev}:${stats.ino}`;
}
