import loadPffft from '@echogarden/pffft-wasm/simd';

const pffft = await loadPffft();

const KIND = { real: 0, complex: 1 };
const DIRECTION = { forward: 0, inverse: 1 };
type Direction = keyof typeof DIRECTION;
/** Short runs are copied in and out together, as many as stay in the nearest cache. */
const BATCH_NUMBERS = 4096;

/** One for each length in use, kept for the life of the thread. */
const setups = { real: new Map<number, number>(), complex: new Map<number, number>() };
let room = { numbers: 0, data: 0, work: 0 };

/**
 * Transforms each run of `length` numbers in place. A spectrum is the real parts at 0 Hz and at half the rate, then the
 * real and imaginary part of each bin between. Forward then inverse multiplies by `length`, which must be a multiple of
 * 32 with no prime factor above 5.
 */
export function realFft(values: Float32Array, length: number, direction: Direction): void {
  transform(values, length, 'real', direction);
}

/**
 * Transforms each run of `length` complex values (real, imaginary, and so on) in place. A spectrum starts at 0 Hz, and
 * its second half holds the negative frequencies. Forward then inverse multiplies by `length`, which must be a multiple
 * of 16 with no prime factor above 5.
 */
export function complexFft(values: Float32Array, length: number, direction: Direction): void {
  transform(values, length, 'complex', direction);
}

/** A length for either transform that holds `count` values. They come from a short list, so that few set-ups are kept. */
export function fftLength(count: number): number {
  const power = 2 ** Math.ceil(Math.log2(Math.max(count, 64)));
  return power >= 128 && count <= 0.75 * power ? 0.75 * power : power;
}

function transform(values: Float32Array, length: number, kind: keyof typeof KIND, direction: Direction): void {
  if (!setups[kind].has(length)) setups[kind].set(length, pffft._pffft_new_setup(length, KIND[kind]));
  const setup = setups[kind].get(length)!;
  const run = kind === 'real' ? length : 2 * length;
  const batch = run * Math.ceil(BATCH_NUMBERS / run);
  if (batch > room.numbers) {
    for (const pointer of [room.data, room.work]) pffft._pffft_aligned_free(pointer);
    const allocate = (): number => pffft._pffft_aligned_malloc(batch * 4);
    room = { numbers: batch, data: allocate(), work: allocate() };
  }
  const { data, work } = room;
  const way = DIRECTION[direction];
  for (let start = 0; start < values.length; start += batch) {
    const part = values.subarray(start, start + batch);
    pffft.HEAPF32.set(part, data / 4);
    for (let at = data; at < data + part.byteLength; at += run * 4) {
      pffft._pffft_transform_ordered(setup, at, at, work, way);
    }
    part.set(pffft.HEAPF32.subarray(data / 4, data / 4 + part.length));
  }
}
