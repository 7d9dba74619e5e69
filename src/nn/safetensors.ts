// Reads the floating-point tensors of a safetensors file: a 64-bit length, that much JSON, then the numbers.
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import { type Shape, sizeOf } from './graph.js';

const LENGTH_BYTES = 8;
const MOST_HEADER_BYTES = 2 ** 24;
const NO_LIST = 'its header is no list of tensors';

export interface Tensor {
  readonly shape: Shape;
  readonly data: Float32Array;
}

const count = z.number().int().nonnegative();
const entry = z.object({
  dtype: z.string(),
  shape: z.array(z.unknown()).max(8).pipe(z.array(count)),
  data_offsets: z.tuple([count, count]),
});

const FLOATS: Readonly<Record<string, { bytes: number; read: (bytes: ArrayBuffer) => Float32Array }>> = {
  F64: { bytes: 8, read: (bytes) => Float32Array.from(new Float64Array(bytes)) },
  F32: { bytes: 4, read: (bytes) => new Float32Array(bytes) },
  F16: { bytes: 2, read: (bytes) => Float32Array.from(new Uint16Array(bytes), fromHalf) },
  BF16: {
    bytes: 2,
    read: (bytes) => new Float32Array(Uint32Array.from(new Uint16Array(bytes), (top) => top << 16).buffer),
  },
};

/** Tensors of integers, such as batch counters, are left out. `source` names the bytes in error messages. */
export function parseSafetensors(file: Uint8Array, source: string): Map<string, Tensor> {
  const refuse = (cause: string): InputError =>
    new InputError(`${source}: not a safetensors file, or cut off (${cause})`);
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  const length = bytes.length < LENGTH_BYTES ? Infinity : Number(bytes.readBigUInt64LE());
  if (length > Math.min(MOST_HEADER_BYTES, bytes.length - LENGTH_BYTES)) throw refuse('its header does not fit');
  const body = file.subarray(LENGTH_BYTES + length);
  const header = parseJson(
    bytes.toString('utf8', LENGTH_BYTES, LENGTH_BYTES + length),
    `${source}: its safetensors header`,
  );
  if (typeof header !== 'object' || header === null) throw refuse(NO_LIST);
  const tensors = new Map<string, Tensor>();
  let unread = body.length;
  for (const [name, listed] of Object.entries(header)) {
    if (name === '__metadata__') continue;
    const { data } = entry.safeParse(listed);
    if (!data) throw refuse(NO_LIST);
    const { dtype, shape, data_offsets: offsets } = data;
    const [start, end] = offsets;
    if (!Object.hasOwn(FLOATS, dtype)) continue;
    const type = FLOATS[dtype]!;
    // Tensors that shared bytes could make a small file fill the memory.
    unread -= end - start;
    if (end > body.length || unread < 0 || end - start !== sizeOf(shape) * type.bytes)
      throw refuse(`${name} does not fit`);
    tensors.set(name, { shape, data: type.read(new Uint8Array(body.subarray(start, end)).buffer) });
  }
  return tensors;
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? 2 ** (exponent - 15) * (1 + fraction)
        : 2 ** -14 * fraction;
  return bits >> 15 ? -size : size;
}
