import { getSystemErrorMap } from 'node:util';
import { InputError } from '../core/errors.js';

/** FFmpeg's reason for not writing a video. */
export class EncodingError extends Error {}

/** Turns a refusal by the file system or FFmpeg into one line that names `path`. Other errors are returned as they are. */
export function explainWriteFailure(error: unknown, path: string): unknown {
  if (error instanceof EncodingError) return new InputError(`${path}: cannot write the video: ${error.message}`);
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return cause ? new InputError(`${path}: cannot write here: ${cause}`, { cause: error }) : error;
}
