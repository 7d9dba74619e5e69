// The orthonormal Daubechies wavelet transform with four vanishing moments, on complex values that wrap around.
const LOW_PASS = [
  0.2303778133088965, 0.7148465705529157, 0.6308807679298589, -0.027983769416859854, -0.18703481171909309,
  0.030841381835560764, 0.0328830116668852, -0.010597401785069032,
];
const HIGH_PASS = LOW_PASS.toReversed().map((tap, place) => (place % 2 ? -tap : tap));

/**
 * Transforms complex values (real, imaginary, and so on) in place. Their count is a power of two. Coefficients run from
 * the coarsest to the finest.
 */
export function waveletTransform(values: Float32Array, direction: 'forward' | 'inverse'): void {
  const count = values.length / 2;
  if (!Number.isInteger(Math.log2(count))) throw new RangeError('a wavelet transform takes a power of two of values');
  const levels: Float32Array[] = [];
  for (let size = count; size > LOW_PASS.length; size /= 2) levels.push(values.subarray(0, 2 * size));
  if (direction === 'forward') for (const level of levels) split(level);
  else for (const level of levels.toReversed()) join(level);
}

function split(values: Float32Array): void {
  const [input, half, wrap] = [values.slice(), values.length / 2, values.length - 1];
  for (let to = 0; to < half; to++) {
    const first = 2 * to - (to & 1);
    let [smooth, detail] = [0, 0];
    for (let tap = 0; tap < LOW_PASS.length; tap++) {
      const value = input[(first + 2 * tap) & wrap]!;
      smooth += LOW_PASS[tap]! * value;
      detail += HIGH_PASS[tap]! * value;
    }
    values[to] = smooth;
    values[half + to] = detail;
  }
}

function join(values: Float32Array): void {
  const [input, half, wrap] = [values.slice(), values.length / 2, values.length - 1];
  values.fill(0);
  for (let from = 0; from < half; from++) {
    const first = 2 * from - (from & 1);
    for (let tap = 0; tap < LOW_PASS.length; tap++) {
      values[(first + 2 * tap) & wrap]! += LOW_PASS[tap]! * input[from]! + HIGH_PASS[tap]! * input[half + from]!;
    }
  }
}
