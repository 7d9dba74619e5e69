// Tells from a still's first bytes who may read it. sharp would also take SVG, which can name other files.
import { open, stat } from 'node:fs/promises';
import { InputError } from '../core/errors.js';

/** sharp reads neither BMP nor Netpbm. Their formats are named to FFmpeg, or it takes a % in the path for a pattern. */
const SIGNATURES = {
  sharp: /^(\x89PNG|\xff\xd8|II[*+]|MM.[*+]|RIFF|GIF8|....ftyp)/s,
  bmp_pipe: /^BM/,
  pgm_pipe: /^P[25]/,
  ppm_pipe: /^P[36]/,
};
type Reader = keyof typeof SIGNATURES;

export async function readerOf(path: string): Promise<Reader> {
  const head = await headOf(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${path}: cannot be read (${code})`);
  });
  if (head === undefined) throw new InputError(`${path}: a picture must be a file, not a pipe or a folder`);
  const reader = (Object.keys(SIGNATURES) as Reader[]).find((name) => SIGNATURES[name].test(head));
  if (reader) return reader;
  throw new InputError(`${path}: ${head ? 'not a picture that can be read' : 'the file is empty'}`);
}

async function headOf(path: string): Promise<string | undefined> {
  // Opening a pipe would wait for its writer, where nothing can interrupt it.
  if (!(await stat(path)).isFile()) return undefined;
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(8));
    return buffer.toString('latin1', 0, bytesRead);
  } finally {
    await file.close();
  }
}
