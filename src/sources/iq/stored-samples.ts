// Samples that lie in a file or pipe as plain numbers: the part that SigMF, WAV and headerless I/Q share.
import { open } from 'node:fs/promises';
import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import { ByteReader } from '../byte-reader.js';
import { decodeValues, hasWrongSign, refuseNonNumbers, type SampleType, sampleBytes } from './sample-types.js';
import { CHUNK_SAMPLES } from './source.js';

export interface ByteRange {
  readonly startByte: number;
  readonly byteCount: number;
}

/** Samples with no break among them. */
export interface Capture extends ByteRange, Pick<IqChunk, 'timeSeconds' | 'centreHz' | 'continues'> {}

export interface StoredSamples {
  /** For messages. */
  readonly name: string;
  readonly type: SampleType;
  /** The option or field that gave the type, for a message if the samples contradict it. */
  readonly typeOrigin: string | undefined;
  readonly channels: number;
  readonly rateHz: number;
  readonly captures: readonly Capture[];
}

/** Gives the count of bytes filled, which falls short only at the end. */
type Fill = (target: Uint8Array, position: number) => Promise<number>;

export function wholeSamples(name: string, byteCount: number, type: SampleType, channels: number): number {
  const size = sampleBytes(type) * channels;
  const over = byteCount % size;
  if (over > 0) throw new InputError(`${name}: the last ${type.name} sample is cut off (${over} of ${size} bytes)`);
  if (byteCount <= 0) throw new InputError(`${name}: it holds no samples`);
  return byteCount / size;
}

export async function readRange(path: string, { startByte, byteCount }: ByteRange): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(byteCount), 0, byteCount, startByte);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export async function* chunksOfFile(path: string, stored: StoredSamples): AsyncGenerator<IqChunk> {
  const file = await open(path);
  try {
    yield* chunksOf(stored, async (target, position) => {
      const { bytesRead } = await file.read(target, 0, target.length, position);
      if (bytesRead < target.length) throw new InputError(`${path}: the file shrank while it was being read`);
      return bytesRead;
    });
  } finally {
    await file.close();
  }
}

export async function* chunksOfStream(
  stream: AsyncIterable<Uint8Array>,
  stored: StoredSamples,
): AsyncGenerator<IqChunk> {
  const pieces = stream[Symbol.asyncIterator]();
  const reader = new ByteReader(pieces);
  let byteCount = 0;
  try {
    yield* chunksOf(stored, async (target) => {
      const filled = await reader.fillSome(target);
      byteCount += filled;
      return filled;
    });
  } finally {
    await pieces.return?.();
  }
  wholeSamples(stored.name, byteCount, stored.type, stored.channels);
}

async function* chunksOf(stored: StoredSamples, fill: Fill): AsyncGenerator<IqChunk> {
  const { type, channels, rateHz } = stored;
  const rowBytes = sampleBytes(type) * channels;
  const rowValues = rowBytes / type.valueBytes;
  const mostRows = Math.floor(CHUNK_SAMPLES / channels);
  const bytes = new Uint8Array(mostRows * rowBytes);
  const decoded = new Float32Array(mostRows * rowValues);
  const picked = type.isComplex && channels === 1 ? undefined : new Float32Array(2 * mostRows);
  let firstSample = 0;
  for (const { startByte, byteCount, centreHz, ...capture } of stored.captures) {
    for (let done = 0; done * rowBytes < byteCount; ) {
      const wanted = bytes.subarray(0, Math.min(bytes.length, byteCount - done * rowBytes));
      const rows = Math.floor((await fill(wanted, startByte + done * rowBytes)) / rowBytes);
      if (rows === 0) return;
      const values = decoded.subarray(0, rows * rowValues);
      decodeValues(type, bytes, values);
      if (type.kind === 'f') refuseNonNumbers(stored.name, values, (at) => firstSample + Math.floor(at / rowValues));
      if (firstSample === 0) refuseWrongSign(stored, values);
      const [timeSeconds, continues] = [capture.timeSeconds + done / rateHz, done > 0 || capture.continues];
      for (let channel = 0; channel < channels; channel++) {
        const samples = picked ? pickChannel(values, stored, channel, picked.subarray(0, 2 * rows)) : values;
        yield { timeSeconds, rateHz, centreHz, channel, firstSample, continues, samples };
      }
      done += rows;
      firstSample += rows;
    }
  }
}

function refuseWrongSign({ name, type, typeOrigin }: StoredSamples, values: Float32Array): void {
  if (!typeOrigin || !hasWrongSign(type, values)) return;
  const [seems, kind] = type.kind === 'i' ? ['unsigned', 'u'] : ['signed', 'i'];
  const likely = type.name[0] + kind + type.name.slice(2);
  throw new InputError(`${name}: ${typeOrigin} says ${type.name}, but the samples look ${seems}; try ${likely}`);
}

function pickChannel(values: Float32Array, stored: StoredSamples, channel: number, into: Float32Array): Float32Array {
  const { isComplex } = stored.type;
  const width = isComplex ? 2 : 1;
  for (let to = 0, from = channel * width; to < into.length; to += 2, from += stored.channels * width) {
    into[to] = values[from]!;
    into[to + 1] = isComplex ? values[from + 1]! : 0;
  }
  return into;
}
