import { clampLanes, maxLane } from './lanes';

/** The largest |value - level| in a rectangle whose width is a multiple of 4. */
export function largestDeparture(corner: usize, stride: i32, width: i32, height: i32, level: f32): f32 {
  let largest = f32x4.splat(0);
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      largest = f32x4.pmax(largest, f32x4.abs(f32x4.sub(v128.load(corner + at), f32x4.splat(level))));
    }
  }
  return maxLane(largest);
}

/** Writes (value - level) * gain, held within the limit, as a packed square. */
export function copyScaled(
  corner: usize,
  stride: i32,
  side: i32,
  level: f32,
  gain: f32,
  limit: f32,
  result: usize,
): void {
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side << 2; x += 16) {
      const scaled = f32x4.mul(f32x4.sub(v128.load(corner + y * stride + x), f32x4.splat(level)), f32x4.splat(gain));
      v128.store(result + ((y * side) << 2) + x, clampLanes(scaled, -limit, limit));
    }
  }
}
