// Tells radio recordings apart by their first bytes. Nothing heavy is imported: `detect` asks this of every file.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { halvesOf } from './drone-rf-name.js';
import { readRange } from './stored-samples.js';
import { indexTar, isTar } from './tar-index.js';
import { isWav, readWavHeader } from './wav-header.js';

export type Container = 'json' | 'tar' | 'wav' | 'hdf5' | 'drone-rf text' | 'text' | 'compressed' | 'none';

const HDF5_SIGNATURE = '\x89HDF\r\n\x1a\n';
/** Of gzip, xz and zip. */
const COMPRESSED_SIGNATURES = ['\x1f\x8b\x08', '\xfd7zXZ', 'PK\x03\x04'];
/** Ultrasound recorders reach 768 kHz. */
const HIGHEST_SOUND_RATE_HZ = 768_000;

const headOf = (path: string): Promise<Buffer> => readRange(path, { startByte: 0, byteCount: 4096 });

export async function containerOf(path: string): Promise<Container> {
  const head = await headOf(path);
  const holds = (signature: string, at = 0): boolean =>
    head.toString('latin1', at, at + signature.length) === signature;
  if (isWav(head)) return 'wav';
  if (isTar(head)) return 'tar';
  // MATLAB puts 512 bytes of its own first.
  if (holds(HDF5_SIGNATURE) || holds(HDF5_SIGNATURE, 512)) return 'hdf5';
  if (COMPRESSED_SIGNATURES.some((signature) => holds(signature))) return 'compressed';
  const text = new TextDecoder().decode(head);
  if (/^\s*\{\s*"/.test(text) && /"(global"|core:)/.test(text)) return 'json';
  // DroneRF's own: one long row of whole numbers, each with six decimals.
  if (/^(-?\d+\.0{6},){200}/.test(text)) return 'drone-rf text';
  // Quiet unsigned bytes can all be printable, but they are not digits.
  return /^[\s!-~]*$/.test(text) && text.replace(/[^\d.,;\s-]/g, '').length > text.length / 2 ? 'text' : 'none';
}

/** The metadata file beside a `.sigmf-data` file, if there is one. */
export function metadataBeside(path: string): string | undefined {
  const partner = path.replace(/\.sigmf-data$/i, '.sigmf-meta');
  return partner !== path && existsSync(partner) ? partner : undefined;
}

/** One name for the files of one recording (SigMF's two, or a DroneRF pair), so that a batch reads it once. */
export function mainFileOf(path: string): string {
  return metadataBeside(path) ?? (/\.csv$/i.test(path) ? halvesOf(path)[0]! : path);
}

/** Whether a file shows by itself that it is a radio recording. Headerless I/Q and pipes cannot. */
export async function looksLikeIq(path: string): Promise<boolean> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return false;
    if (metadataBeside(path)) return true;
    const container = await containerOf(path);
    if (container === 'tar')
      return [...(await indexTar(path, stats.size)).keys()].some((name) => /\.sigmf-/.test(name));
    // Samples come in one long row. Label files are numbers too, in short ones.
    if (container === 'text') return /^[^\r\n]{2000}/.test((await headOf(path)).toString());
    if (container !== 'wav') return container !== 'none' && container !== 'compressed';
    const { channels, rateHz, fromReceiver } = await readWavHeader(path, stats.size);
    return channels === 2 && (fromReceiver || rateHz > HIGHEST_SOUND_RATE_HZ);
  } catch {
    // The reader that is tried instead will say what is wrong.
    return false;
  }
}
