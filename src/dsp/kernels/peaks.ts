// A plateau gives one peak: a pixel must beat the neighbours before it and equal or beat those after it.
function isPeak(pixel: usize, stride: i32, x: i32, y: i32, width: i32, height: i32): bool {
  const value = load<f32>(pixel);
  for (let dy = y > 0 ? -1 : 0; dy <= (y < height - 1 ? 1 : 0); dy++) {
    for (let dx = x > 0 ? -1 : 0; dx <= (x < width - 1 ? 1 : 0); dx++) {
      const offset = dy * stride + dx * 4;
      const other = load<f32>(pixel + offset);
      if (offset < 0 ? other >= value : other > value) return false;
    }
  }
  return true;
}

/** Writes up to `most` local maxima over the threshold to `result` as (value, x, y), strongest first. Returns how many. */
export function strongestPeaks(
  plane: usize,
  stride: i32,
  width: i32,
  height: i32,
  threshold: f32,
  most: i32,
  result: usize,
): i32 {
  let count = 0;
  let bar = threshold;
  for (let y = 0; y < height; y++) {
    const row = plane + y * stride;
    for (let group = 0; group < width; group += 4) {
      let above = i32x4.bitmask(f32x4.gt(v128.load(row + (group << 2)), f32x4.splat(bar)));
      for (; above !== 0; above &= above - 1) {
        const x = group + ctz(above);
        const value = load<f32>(row + (x << 2));
        if (x >= width || value <= bar || !isPeak(row + (x << 2), stride, x, y, width, height)) continue;
        if (count < most) count++;
        let slot = result + (count - 1) * 12;
        for (; slot > result && load<f32>(slot - 12) < value; slot -= 12) memory.copy(slot, slot - 12, 12);
        store<f32>(slot, value);
        store<f32>(slot, <f32>x, 4);
        store<f32>(slot, <f32>y, 8);
        if (count === most) bar = load<f32>(result + (most - 1) * 12);
      }
    }
  }
  return count;
}
