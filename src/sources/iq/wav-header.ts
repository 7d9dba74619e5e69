// The chunks of a WAV or RF64 file that say how its I/Q samples lie and where the receiver was tuned.
import { InputError } from '../../core/errors.js';
import { type ByteRange, readRange } from './stored-samples.js';

export interface WavHeader {
  /** 1 for whole numbers, 3 for floating point. */
  readonly encoding: number;
  readonly channels: number;
  readonly rateHz: number;
  readonly bits: number;
  readonly data: ByteRange;
  /** Whether it has the `auxi` chunk that receiver programs add. */
  readonly fromReceiver: boolean;
  readonly centreHz: number | undefined;
}

const MAX_CHUNKS = 256;
const MAX_CHUNK_BYTES = 2 ** 16;
const EXTENSIBLE = 0xfffe;

export function isWav(head: Buffer): boolean {
  return /^(RIFF|RF64|BW64).{4}WAVE/s.test(head.toString('latin1', 0, 12));
}

export async function readWavHeader(path: string, fileBytes: number): Promise<WavHeader> {
  const chunks = new Map<string, Buffer>();
  let data: ByteRange | undefined;
  for (let at = 12, count = 0; at + 8 <= fileBytes && count < MAX_CHUNKS; count++) {
    const head = await readRange(path, { startByte: at, byteCount: 8 });
    const [id, startByte] = [head.toString('latin1', 0, 4), at + 8];
    let byteCount = head.readUInt32LE(4);
    if (id === 'data') {
      byteCount = dataBytes(byteCount, chunks.get('ds64'), fileBytes - startByte);
      data = { startByte, byteCount };
    } else if (['fmt ', 'ds64', 'auxi'].includes(id)) {
      chunks.set(id, await readRange(path, { startByte, byteCount: Math.min(byteCount, MAX_CHUNK_BYTES) }));
    }
    at = startByte + byteCount + (byteCount % 2);
  }
  const [format, auxi] = [chunks.get('fmt '), chunks.get('auxi')];
  if (!data || !format || format.length < 16) throw new InputError(`${path}: the WAV header is cut off or damaged`);
  return {
    encoding: format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE && format.length >= 26 ? 24 : 0),
    channels: format.readUInt16LE(2),
    rateHz: format.readUInt32LE(4),
    bits: format.readUInt16LE(14),
    data,
    fromReceiver: auxi !== undefined,
    centreHz: auxi && centreIn(auxi),
  };
}

/** Recorders that are stopped early, write to a pipe or pass 4 GiB leave no true size: the samples then run to the end. */
function dataBytes(declared: number, ds64: Buffer | undefined, bytesLeft: number): number {
  if (ds64 && ds64.length >= 16) return Number(ds64.readBigUInt64LE(8)) || bytesLeft;
  const isPlaceholder = declared === 0 || (declared >= 0x7fff0000 && declared > bytesLeft);
  return isPlaceholder || bytesLeft >= 2 ** 32 ? bytesLeft : declared;
}

/** SDR Console writes XML, mostly in UTF-16. SpectraVue, HDSDR and SDRuno write two 16-byte times, then the frequency. */
function centreIn(auxi: Buffer): number | undefined {
  const text = auxi.toString('latin1').replaceAll('\0', '');
  if (text.includes('<?xml') || text.includes('<SDR')) {
    return Number(/RadioCenterFreq="([\d.]+)"/.exec(text)?.[1]) || undefined;
  }
  return (auxi.length >= 36 && auxi.readUInt32LE(32)) || undefined;
}
