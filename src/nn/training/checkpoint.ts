import { readFile } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { writeFile } from 'atomically';
import { InputError } from '../../core/errors.js';

const FORMAT_VERSION = 1;

export interface Checkpoint {
  /** A digest of everything that decides the course of the run. */
  readonly settings: string;
  readonly stepsDone: number;
  readonly state: Uint8Array;
}

export async function writeCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  await writeFile(path, serialize({ version: FORMAT_VERSION, ...checkpoint })).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${path}: cannot write the checkpoint (${error.code})`);
  });
}

/** Copies the saved state into `state` and gives the number of steps done, which is 0 if there is no file yet. */
export async function resume(path: string, settings: string, state: Uint8Array): Promise<number> {
  const unusable = (cause: string): InputError => new InputError(`${path}: ${cause}; delete it or choose another path`);
  let saved: Partial<Checkpoint> & { version?: number };
  try {
    saved = { ...deserialize(await readFile(path)) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 0;
    throw unusable('not a readable checkpoint');
  }
  if (saved.version !== undefined && saved.version > FORMAT_VERSION) {
    throw unusable(`checkpoint format ${saved.version} is newer than ${FORMAT_VERSION}`);
  }
  if (saved.version !== FORMAT_VERSION || saved.stepsDone === undefined) throw unusable('not a readable checkpoint');
  if (saved.settings !== settings || saved.state?.length !== state.length) {
    throw unusable('this checkpoint is from a run with other settings or data');
  }
  state.set(saved.state);
  return saved.stepsDone;
}
