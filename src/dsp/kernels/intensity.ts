import { addProduct, between, clampLanes, square, sumLanes } from './lanes';

const HISTOGRAM = memory.data(1024, 16);

function levelAt(pixel: usize): i32 {
  return min(max(<i32>load<f32>(pixel), 0), 255);
}

/** Histogram equalisation to 0-255. */
export function equalise(source: usize, target: usize, stride: i32, width: i32, height: i32): void {
  memory.fill(HISTOGRAM, 0, 1024);
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 4) {
      const bin = HISTOGRAM + (levelAt(source + at) << 2);
      store<i32>(bin, load<i32>(bin) + 1);
    }
  }
  let below = 0;
  for (let bin = HISTOGRAM; bin < HISTOGRAM + 1024; bin += 4) {
    below += load<i32>(bin);
    store<f32>(bin, (255 * <f32>below) / <f32>(width * height));
  }
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 4) {
      store<f32>(target + at, load<f32>(HISTOGRAM + (levelAt(source + at) << 2)));
    }
  }
}

// 1 / (1 + e^-x), with e^-x as a short series of x / 16, squared four times.
function sigmoid(x: v128): v128 {
  const one = f32x4.splat(1);
  const small = f32x4.mul(clampLanes(x, -12, 12), f32x4.splat(-1 / 16.0));
  let series = addProduct(f32x4.splat(1 / 6.0), small, f32x4.splat(1 / 24.0));
  series = addProduct(one, small, addProduct(one, small, addProduct(f32x4.splat(0.5), small, series)));
  return f32x4.div(one, f32x4.add(one, square(square(square(square(series))))));
}

/** alpha * Sobel magnitude + (1 - alpha) * intensity, with alpha = sigmoid((3x3 variance - midpoint) / softness). */
export function fuseGradient(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  midpoint: f32,
  softness: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      const centre = v128.load(source + at);
      let sum = f32x4.splat(0);
      let squares = sum;
      let across = sum;
      let down = sum;
      for (let dy = -1; dy <= 1; dy++) {
        const row = source + at + dy * stride;
        const left = f32x4.sub(v128.load(row - 4), centre);
        const middle = f32x4.sub(v128.load(row), centre);
        const right = f32x4.sub(v128.load(row + 4), centre);
        const rowSum = f32x4.add(f32x4.add(left, right), middle);
        sum = f32x4.add(sum, rowSum);
        squares = f32x4.add(squares, f32x4.add(f32x4.add(square(left), square(middle)), square(right)));
        across = addProduct(across, f32x4.sub(right, left), f32x4.splat(dy === 0 ? 2 : 1));
        down = addProduct(down, f32x4.add(rowSum, middle), f32x4.splat(<f32>dy));
      }
      const ninth = f32x4.splat(1 / 9.0);
      const variance = f32x4.sub(f32x4.mul(squares, ninth), square(f32x4.mul(sum, ninth)));
      const alpha = sigmoid(f32x4.div(f32x4.sub(variance, f32x4.splat(midpoint)), f32x4.splat(softness)));
      v128.store(target + at, between(centre, f32x4.sqrt(f32x4.add(square(across), square(down))), alpha));
    }
  }
}

const ENTROPY_TERMS = memory.data(82 * 4, 16);
for (let count = 1; count <= 81; count++) {
  const share = <f32>count / 81;
  store<f32>(ENTROPY_TERMS + (count << 2), -share * Mathf.log2(share));
}

// A histogram of 16 bins is one vector of byte counts; a pixel is the vector with 1 in its bin.
function oneCount(pixel: usize): v128 {
  const bins = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return i8x16.neg(i8x16.eq(bins, i8x16.splat(<i8>(levelAt(pixel) >> 4))));
}

/** Entropy in bits of each 9x9 window, over 16 grey bins. `scratch` holds five rows. */
export function localEntropy(source: usize, target: usize, stride: i32, width: i32, height: i32, scratch: usize): void {
  const columns = width + 8;
  memory.fill(scratch, 0, (columns + 1) << 4);
  for (let y = -8; y < height; y++) {
    for (let x = 0; x < columns; x++) {
      const entering = source + (y + 4) * stride + ((x - 4) << 2);
      let counts = i8x16.add(v128.load(scratch + (x << 4)), oneCount(entering));
      if (y > 0) counts = i8x16.sub(counts, oneCount(entering - 9 * stride));
      v128.store(scratch + (x << 4), counts);
    }
    if (y < 0) continue;
    let window = i8x16.splat(0);
    for (let x = 0; x < 8; x++) window = i8x16.add(window, v128.load(scratch + (x << 4)));
    for (let x = 0; x < width; x++) {
      window = i8x16.add(window, v128.load(scratch + ((x + 8) << 4)));
      v128.store(HISTOGRAM, window);
      let bits: f32 = 0;
      for (let used = i8x16.bitmask(i8x16.gt_s(window, i8x16.splat(0))); used !== 0; used &= used - 1) {
        bits += load<f32>(ENTROPY_TERMS + ((<i32>load<u8>(HISTOGRAM + ctz(used))) << 2));
      }
      store<f32>(target + y * stride + (x << 2), bits);
      window = i8x16.sub(window, v128.load(scratch + (x << 4)));
    }
  }
}

/** Writes the mean and the standard deviation to `result`. The last `width % 4` columns are left out. */
export function meanAndDeviation(plane: usize, stride: i32, width: i32, height: i32, result: usize): void {
  let total: f64 = 0;
  let totalSquares: f64 = 0;
  const used = width & ~3;
  for (let y = 0; y < height; y++) {
    let sums = f32x4.splat(0);
    let squares = sums;
    for (let at = y * stride; at < y * stride + (used << 2); at += 16) {
      const values = v128.load(plane + at);
      sums = f32x4.add(sums, values);
      squares = addProduct(squares, values, values);
    }
    total += sumLanes(sums);
    totalSquares += sumLanes(squares);
  }
  const count = <f64>max(1, used * height);
  store<f32>(result, <f32>(total / count));
  store<f32>(result, <f32>Math.sqrt(max(0, totalSquares / count - (total * total) / (count * count))), 4);
}
