import loadPffft from '@echogarden/pffft-wasm/simd';

const pffft = await loadPffft();

const REAL = 0;
const DIRECTION = { forward: 0, inverse: 1 };
/** One for each length in use, kept for the life of the thread. */
const plans = new Map<number, { setup: number; data: number; work: number }>();

/**
 * Transforms each run of `length` numbers in place. A spectrum is the real parts at 0 Hz and at half the rate, then the
 * real and imaginary part of each bin between. Forward then inverse multiplies by `length`, which must be a multiple of
 * 32 with no prime factor above 5.
 */
export function realFft(values: Float32Array, length: number, direction: keyof typeof DIRECTION): void {
  if (!plans.has(length)) {
    const allocate = (): number => pffft._pffft_aligned_malloc(length * 4);
    plans.set(length, { setup: pffft._pffft_new_setup(length, REAL), data: allocate(), work: allocate() });
  }
  const { setup, data, work } = plans.get(length)!;
  const inside = pffft.HEAPF32.subarray(data / 4, data / 4 + length);
  for (let start = 0; start < values.length; start += length) {
    inside.set(values.subarray(start, start + length));
    pffft._pffft_transform_ordered(setup, data, data, work, DIRECTION[direction]);
    values.set(inside, start);
  }
}
