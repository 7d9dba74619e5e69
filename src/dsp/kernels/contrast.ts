import { addProduct, square } from './lanes';

// Moves a window's column sums, and sums of squares, down by one row.
function slideColumns(sums: usize, squares: usize, entering: usize, leaving: usize, bytes: i32): void {
  for (let x = 0; x < bytes; x += 16) {
    const added = v128.load(entering + x);
    const removed = v128.load(leaving + x);
    const change = f32x4.sub(added, removed);
    v128.store(sums + x, f32x4.add(v128.load(sums + x), change));
    v128.store(squares + x, addProduct(v128.load(squares + x), change, f32x4.add(added, removed)));
  }
}

function areaOfWindow(radius: i32): f32 {
  const side: i32 = 2 * radius + 1;
  return <f32>side * <f32>side;
}

function sumAcross(centre: usize, radius: i32): v128 {
  let total = v128.load(centre);
  for (let step = 4; step <= radius << 2; step += 4) {
    total = f32x4.add(total, f32x4.add(v128.load(centre - step), v128.load(centre + step)));
  }
  return total;
}

function contrastOf(inner: v128, ring: v128, ringSquares: v128, perInner: v128, perRing: v128, floor: v128): v128 {
  const ringMean = f32x4.mul(ring, perRing);
  const variance = f32x4.pmax(f32x4.sub(f32x4.mul(ringSquares, perRing), square(ringMean)), f32x4.splat(0));
  const difference = f32x4.abs(f32x4.sub(f32x4.mul(inner, perInner), ringMean));
  return f32x4.div(difference, f32x4.add(f32x4.sqrt(variance), floor));
}

// These two read three whole vectors from `first` on and sum about the middle one: shuffles beat unaligned loads.
function sumOfThree(first: usize): v128 {
  const middle = v128.load(first, 16);
  const before = v128.shuffle<f32>(v128.load(first), middle, 3, 4, 5, 6);
  return f32x4.add(middle, f32x4.add(before, v128.shuffle<f32>(middle, v128.load(first, 32), 1, 2, 3, 4)));
}

function sumOfNine(first: usize): v128 {
  const middle = v128.load(first, 16);
  const right = v128.load(first, 32);
  const before = f32x4.add(v128.load(first), middle);
  const after = f32x4.add(middle, right);
  return f32x4.add(
    f32x4.add(f32x4.add(before, right), v128.shuffle<f32>(before, after, 1, 2, 3, 4)),
    f32x4.add(v128.shuffle<f32>(before, after, 2, 3, 4, 5), v128.shuffle<f32>(before, after, 3, 4, 5, 6)),
  );
}

/**
 * |mean of the inner window - mean of the ring around it| / (deviation of the ring + epsilon).
 * `scratch` holds five rows.
 */
export function dualWindowContrast(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  innerRadius: i32,
  outerRadius: i32,
  epsilon: f32,
  scratch: usize,
): void {
  const innerSums = scratch;
  const innerSquares = scratch + stride;
  const outerSums = scratch + 2 * stride;
  const outerSquares = scratch + 3 * stride;
  const zeros = scratch + 4 * stride;
  const lead = outerRadius << 2;
  const left = source - lead;
  const bytes = (((width + 3) & ~3) + 2 * outerRadius) << 2;
  const innerArea = areaOfWindow(innerRadius);
  const perInner = f32x4.splat(1 / innerArea);
  const perRing = f32x4.splat(1 / (areaOfWindow(outerRadius) - innerArea));
  const floor = f32x4.splat(epsilon);

  memory.fill(scratch, 0, 5 * stride);
  for (let y = -innerRadius - 1; y < innerRadius; y++)
    slideColumns(innerSums, innerSquares, left + y * stride, zeros, bytes);
  for (let y = -outerRadius - 1; y < outerRadius; y++)
    slideColumns(outerSums, outerSquares, left + y * stride, zeros, bytes);

  for (let y = 0; y < height; y++) {
    const row = left + y * stride;
    slideColumns(innerSums, innerSquares, row + innerRadius * stride, row - (innerRadius + 1) * stride, bytes);
    slideColumns(outerSums, outerSquares, row + outerRadius * stride, row - (outerRadius + 1) * stride, bytes);
    const out = target + y * stride;
    if (innerRadius === 1 && outerRadius === 4) {
      for (let x = 0; x < width << 2; x += 16) {
        const inner = inline.always(sumOfThree(innerSums + x));
        const ring = f32x4.sub(inline.always(sumOfNine(outerSums + x)), inner);
        const ringSquares = f32x4.sub(
          inline.always(sumOfNine(outerSquares + x)),
          inline.always(sumOfThree(innerSquares + x)),
        );
        v128.store(out + x, inline.always(contrastOf(inner, ring, ringSquares, perInner, perRing, floor)));
      }
      continue;
    }
    for (let x = 0; x < width << 2; x += 16) {
      const at = lead + x;
      const inner = inline.always(sumAcross(innerSums + at, innerRadius));
      const ring = f32x4.sub(inline.always(sumAcross(outerSums + at, outerRadius)), inner);
      const ringSquares = f32x4.sub(
        inline.always(sumAcross(outerSquares + at, outerRadius)),
        inline.always(sumAcross(innerSquares + at, innerRadius)),
      );
      v128.store(out + x, inline.always(contrastOf(inner, ring, ringSquares, perInner, perRing, floor)));
    }
  }
}

/** target = keep * target + weight * source */
export function blend(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  keep: f32,
  weight: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      const kept = f32x4.mul(v128.load(target + at), f32x4.splat(keep));
      v128.store(target + at, addProduct(kept, v128.load(source + at), f32x4.splat(weight)));
    }
  }
}

/** Copies the source to the target where the guide is over the threshold. */
export function replaceWhereAbove(
  source: usize,
  target: usize,
  stride: i32,
  width: i32,
  height: i32,
  guide: usize,
  threshold: f32,
): void {
  for (let y = 0; y < height; y++) {
    for (let at = y * stride; at < y * stride + (width << 2); at += 16) {
      const above = f32x4.gt(v128.load(guide + at), f32x4.splat(threshold));
      v128.store(target + at, v128.bitselect(v128.load(source + at), v128.load(target + at), above));
    }
  }
}
