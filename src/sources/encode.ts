import { InputError } from '../core/errors.js';
import { Ffmpeg, fileArgument } from './ffmpeg.js';
import { writeWhole } from './write-whole.js';

/** Pipes raw content through FFmpeg to a file, which appears only once it is whole. */
export function encode(
  path: string,
  options: { readonly input: readonly string[]; readonly output: readonly string[] },
  content: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  return writeWhole(path, async (partial) => {
    const ffmpeg = new Ffmpeg([...options.input, '-i', 'pipe:0', ...options.output, fileArgument(partial)]);
    // A broken pipe means that FFmpeg failed, and it gives the better reason.
    const input = ffmpeg.child.stdin.on('error', () => {});
    try {
      // Waiting for each write lets the caller reuse its memory.
      for await (const bytes of content) if (await new Promise((written) => input.write(bytes, written))) break;
      input.end();
      const failure = await ffmpeg.failure();
      if (failure) throw new InputError(`${path}: cannot be written (${failure.replace(fileArgument(partial), path)})`);
    } finally {
      await ffmpeg.stop();
    }
  });
}
