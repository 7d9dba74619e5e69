import { addProduct, between, square, sumLanes } from './lanes';

function interpolate(corner: usize, stride: i32, right: v128, down: v128): v128 {
  const top = between(v128.load(corner), v128.load(corner, 4), right);
  const bottom = between(v128.load(corner + stride), v128.load(corner + stride, 4), right);
  return between(top, bottom, down);
}

/**
 * Lucas-Kanade sums of one block, about their means, so that a change of brightness is not motion.
 * `earlier` is read a fraction of a pixel to the right and down. `width` is a multiple of 4.
 * Writes the covariances xx, xy, yy, xt, yt, tt to `result`.
 */
export function flowMoments(
  current: usize,
  earlier: usize,
  stride: i32,
  width: i32,
  height: i32,
  right: f32,
  down: f32,
  result: usize,
): void {
  const half = f32x4.splat(0.5);
  let x = f32x4.splat(0);
  let y = x;
  let t = x;
  let xx = x;
  let xy = x;
  let yy = x;
  let xt = x;
  let yt = x;
  let tt = x;
  for (let row = 0; row < height; row++) {
    for (let at = row * stride; at < row * stride + (width << 2); at += 16) {
      const here = current + at;
      const dx = f32x4.mul(f32x4.sub(v128.load(here, 4), v128.load(here - 4)), half);
      const dy = f32x4.mul(f32x4.sub(v128.load(here + stride), v128.load(here - stride)), half);
      const dt = f32x4.sub(
        inline.always(interpolate(earlier + at, stride, f32x4.splat(right), f32x4.splat(down))),
        v128.load(here),
      );
      x = f32x4.add(x, dx);
      y = f32x4.add(y, dy);
      t = f32x4.add(t, dt);
      xx = addProduct(xx, dx, dx);
      xy = addProduct(xy, dx, dy);
      yy = addProduct(yy, dy, dy);
      xt = addProduct(xt, dx, dt);
      yt = addProduct(yt, dy, dt);
      tt = addProduct(tt, dt, dt);
    }
  }
  const share: f32 = 1 / <f32>(width * height);
  const meanX = sumLanes(x) * share;
  const meanY = sumLanes(y) * share;
  const meanT = sumLanes(t) * share;
  store<f32>(result, sumLanes(xx) * share - meanX * meanX, 0);
  store<f32>(result, sumLanes(xy) * share - meanX * meanY, 4);
  store<f32>(result, sumLanes(yy) * share - meanY * meanY, 8);
  store<f32>(result, sumLanes(xt) * share - meanX * meanT, 12);
  store<f32>(result, sumLanes(yt) * share - meanY * meanT, 16);
  store<f32>(result, sumLanes(tt) * share - meanT * meanT, 20);
}

/** saliency *= 1 + min(weight * |current - earlier|, most). Returns the root mean square of the difference. */
export function boostByDifference(
  current: usize,
  earlier: usize,
  stride: i32,
  width: i32,
  height: i32,
  right: f32,
  down: f32,
  saliency: usize,
  weight: f32,
  most: f32,
): f32 {
  const toRight = f32x4.splat(right);
  const toBelow = f32x4.splat(down);
  const weights = f32x4.splat(weight);
  const cap = f32x4.splat(most);
  let squares = f32x4.splat(0);
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      const difference = f32x4.abs(
        f32x4.sub(v128.load(current + at), inline.always(interpolate(earlier + at, stride, toRight, toBelow))),
      );
      const contrast = v128.load(saliency + at);
      squares = f32x4.add(squares, square(difference));
      v128.store(saliency + at, addProduct(contrast, contrast, f32x4.pmin(f32x4.mul(difference, weights), cap)));
    }
  }
  return Mathf.sqrt(sumLanes(squares) / <f32>max(1, width * height));
}

/** The root mean square of the difference, or infinity as soon as one pixel differs by more than the limit. */
export function smallChange(current: usize, earlier: usize, stride: i32, width: i32, height: i32, limit: f32): f32 {
  let squares = f32x4.splat(0);
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      const change = square(f32x4.sub(v128.load(current + at), v128.load(earlier + at)));
      if (v128.any_true(f32x4.gt(change, f32x4.splat(limit * limit)))) return Infinity;
      squares = f32x4.add(squares, change);
    }
  }
  return Mathf.sqrt(sumLanes(squares) / <f32>(width * height));
}
