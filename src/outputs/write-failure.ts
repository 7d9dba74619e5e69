import { getSystemErrorMap } from 'node:util';
import { InputError } from '../core/errors.js';

/** Turns a refusal by the file system into one line that names `path`. Any other error is returned as it is. */
export function explainWriteFailure(error: unknown, path: string): unknown {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return cause ? new InputError(`${path}: cannot write here: ${cause}`, { cause: error }) : error;
}
