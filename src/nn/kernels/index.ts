// AssemblyScript. Arrays are byte offsets into memory, and `bytes` is a multiple of 16.

export function sumOfSquares(values: usize, bytes: usize): f64 {
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const low = f64x2.promote_low_f32x4(v128.load64_zero(values + at));
    const high = f64x2.promote_low_f32x4(v128.load64_zero(values + at, 8));
    total = f64x2.add(total, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** One AdamW update. The caller folds the bias corrections into `stepSize` and `epsilon`. */
export function adam(
  weights: usize,
  gradients: usize,
  means: usize,
  squares: usize,
  bytes: usize,
  gradientScale: f32,
  beta1: f32,
  beta2: f32,
  stepSize: f32,
  epsilon: f32,
  shrink: f32,
): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const gradient = times(v128.load(gradients + at), gradientScale);
    const mean = f32x4.add(times(v128.load(means + at), beta1), times(gradient, 1 - beta1));
    const square = f32x4.add(times(v128.load(squares + at), beta2), times(f32x4.mul(gradient, gradient), 1 - beta2));
    const change = f32x4.div(times(mean, stepSize), f32x4.add(f32x4.sqrt(square), f32x4.splat(epsilon)));
    v128.store(means + at, mean);
    v128.store(squares + at, square);
    v128.store(weights + at, f32x4.sub(times(v128.load(weights + at), shrink), change));
  }
}

function times(values: v128, factor: f32): v128 {
  return f32x4.mul(values, f32x4.splat(factor));
}
