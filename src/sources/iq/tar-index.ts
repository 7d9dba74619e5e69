// Finds a tar archive's files without reading them, so that samples can be streamed from where they lie.
import { InputError } from '../../core/errors.js';
import { type ByteRange, readRange } from './stored-samples.js';

const BLOCK_BYTES = 512;
const MAX_ENTRIES = 1000;
const MAX_EXTENSION_BYTES = 2 ** 16;

export function isTar(head: Buffer): boolean {
  return head.toString('latin1', 257, 262) === 'ustar';
}

const textOf = (bytes: Buffer): string => bytes.toString().split('\0', 1)[0]!;

/** The plain files, by their path in the archive. */
export async function indexTar(path: string, fileBytes: number): Promise<Map<string, ByteRange>> {
  const files = new Map<string, ByteRange>();
  // A long name or a large size comes in an entry of its own, before the file's.
  let extended: { name?: string; size?: string } = {};
  for (let at = 0, entries = 0; at < fileBytes; entries++) {
    if (entries > MAX_ENTRIES) throw new InputError(`${path}: the archive has over ${MAX_ENTRIES} entries`);
    const header = await readRange(path, { startByte: at, byteCount: BLOCK_BYTES });
    if (header[0] === 0) break;
    const startByte = at + BLOCK_BYTES;
    const byteCount = isTar(header) ? Number(extended.size ?? sizeIn(header)) : Number.NaN;
    if (!(byteCount >= 0 && startByte + byteCount <= fileBytes)) {
      throw new InputError(`${path}: the archive is cut off or damaged`);
    }
    const kind = header.toString('latin1', 156, 157);
    if (kind === 'x' || kind === 'L') {
      const text = textOf(await readRange(path, { startByte, byteCount: Math.min(byteCount, MAX_EXTENSION_BYTES) }));
      const field = (key: string): string | undefined => new RegExp(`^\\d+ ${key}=(.*)$`, 'm').exec(text)?.[1];
      extended = kind === 'L' ? { name: text } : { name: field('path'), size: field('size') };
    } else {
      const folder = header[262] === 0 ? textOf(header.subarray(345, 500)) : '';
      const name = extended.name ?? (folder && `${folder}/`) + textOf(header.subarray(0, 100));
      if (kind === '0' || kind === '\0') files.set(name, { startByte, byteCount });
      extended = {};
    }
    at = startByte + Math.ceil(byteCount / BLOCK_BYTES) * BLOCK_BYTES;
  }
  return files;
}

/** Octal text, or binary if the first bit is set. */
function sizeIn(header: Buffer): number {
  return header[124]! & 0x80 ? header.readUIntBE(130, 6) : Number.parseInt(header.toString('latin1', 124, 136), 8);
}
