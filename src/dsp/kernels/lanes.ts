export function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function maxLane(lanes: v128): f32 {
  const pairs = f32x4.pmax(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

export function square(lanes: v128): v128 {
  return f32x4.mul(lanes, lanes);
}

/** `total + a * b` */
export function addProduct(total: v128, a: v128, b: v128): v128 {
  return f32x4.add(total, f32x4.mul(a, b));
}

export function between(from: v128, to: v128, share: v128): v128 {
  return addProduct(from, f32x4.sub(to, from), share);
}

export function clampLanes(lanes: v128, low: f32, high: f32): v128 {
  return f32x4.pmin(f32x4.pmax(lanes, f32x4.splat(low)), f32x4.splat(high));
}
