/** The least (or greatest) value within `radius` steps of `stepBytes`: 4 goes along rows, the stride along columns. */
export function extremeAlong(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  radius: i32,
  stepBytes: i32,
  greatest: bool,
): void {
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      let extreme = v128.load(source + at);
      for (let step = -radius; step <= radius; step++) {
        const other = v128.load(source + at + step * stepBytes);
        extreme = greatest ? f32x4.pmax(extreme, other) : f32x4.pmin(extreme, other);
      }
      v128.store(target + at, extreme);
    }
  }
}
