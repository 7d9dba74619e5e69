import { InputError } from '../core/errors.js';
import { Ffmpeg, fileArgument } from './ffmpeg.js';
import { writeWhole } from './write-whole.js';

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Pipes raw content through FFmpeg to a file, which appears only once it is whole. */
export function encode(
  path: string,
  options: { readonly input: readonly string[]; readonly output: readonly string[] },
  content: Chunks,
): Promise<void> {
  return writeWhole(path, async (partial) => {
    const failure = await feedFfmpeg(
      [...options.input, '-i', 'pipe:0', ...options.output, fileArgument(partial)],
      content,
    );
    if (failure) throw new InputError(`${path}: cannot be written (${failure.replace(fileArgument(partial), path)})`);
  });
}

/** Runs an FFmpeg that writes a file, with `content` as its standard input. Returns its own reason if it failed. */
export async function feedFfmpeg(args: readonly string[], content: Chunks): Promise<string | undefined> {
  // Without -xerror, FFmpeg 5 exits with 0 when the disk fills as it ends a file.
  const ffmpeg = new Ffmpeg(['-y', '-xerror', ...args]);
  // A broken pipe means that FFmpeg failed, and it gives the better reason.
  const input = ffmpeg.child.stdin.on('error', () => {});
  try {
    // Waiting for each write lets the caller reuse its memory.
    for await (const bytes of content) if (await new Promise((written) => input.write(bytes, written))) break;
    input.end();
    return await ffmpeg.failure();
  } finally {
    await ffmpeg.stop();
  }
}
