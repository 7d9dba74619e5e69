import { addProduct, clampLanes } from './lanes';

export function widen8(source: usize, target: usize, stride: i32, width: i32, height: i32): void {
  for (let y = 0; y < height; y++) {
    const from = source + y * width;
    const to = target + y * stride;
    for (let x = 0; x < width; x += 8) {
      const shorts = v128.load8x8_u(from + x);
      v128.store(to + (x << 2), f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(shorts)));
      v128.store(to + (x << 2), f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(shorts)), 16);
    }
  }
}

/** Outliers keep a full range of headroom on each side; more would swamp the f32 sums of squares. */
export function widen16(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  gain: f32,
  offset: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 4) {
      const counts = f32x4.convert_i32x4_s(v128.load16x4_u(source + ((y * width + x) << 1)));
      const levels = addProduct(f32x4.splat(offset), counts, f32x4.splat(gain));
      v128.store(target + y * stride + (x << 2), clampLanes(levels, -256, 512));
    }
  }
}

/** Means of 2x2 blocks. `width` and `height` are the target's. */
export function halve(source: usize, sourceStride: i32, target: usize, stride: i32, width: i32, height: i32): void {
  for (let y = 0; y < height; y++) {
    const top = source + 2 * y * sourceStride;
    const bottom = top + sourceStride;
    for (let x = 0; x < width << 2; x += 16) {
      const left = f32x4.add(v128.load(top + 2 * x), v128.load(bottom + 2 * x));
      const right = f32x4.add(v128.load(top + 2 * x, 16), v128.load(bottom + 2 * x, 16));
      const sums = f32x4.add(v128.shuffle<f32>(left, right, 0, 2, 4, 6), v128.shuffle<f32>(left, right, 1, 3, 5, 7));
      v128.store(target + y * stride + x, f32x4.mul(sums, f32x4.splat(0.25)));
    }
  }
}

/** Fills the margin with the nearest edge pixel. */
export function extendEdges(plane: usize, stride: i32, width: i32, height: i32, margin: i32): void {
  const rightBytes = stride - ((width + margin) << 2);
  for (let y = 0; y < height; y++) {
    const row = plane + y * stride;
    const end = row + (width << 2);
    const first = v128.load32_splat(row);
    const last = v128.load32_splat(end - 4);
    for (let x = 16; x <= margin << 2; x += 16) v128.store(row - x, first);
    for (let x = 0; x < rightBytes; x += 16) v128.store(end + min(x, rightBytes - 16), last);
  }
  const top = plane - (margin << 2);
  const bottom = top + (height - 1) * stride;
  for (let y = 1; y <= margin; y++) {
    memory.copy(top - y * stride, top, stride);
    memory.copy(bottom + y * stride, bottom, stride);
  }
}
