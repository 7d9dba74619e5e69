// Sifting for empirical mode decomposition. A signal is passed over in tiles that stay in the fastest cache.
import { drawEnvelope, fitEnvelopes, mirrorKnots } from './envelopes';
import { addProduct } from './lanes';

const TILE: i32 = 1024;
const MOST_EXCESS: i32 = 48;
const UPPER = memory.data((TILE + MOST_EXCESS + 16) * 4, 16);
const LOWER = memory.data((TILE + MOST_EXCESS + 16) * 4, 16);
/** The sample before the tile is kept just ahead of it. */
const MODE = memory.data((TILE + 4) * 4, 16) + 16;
const MIRRORED_BYTES: usize = 16;
const FEWEST_EXTREMA: i32 = 5;
/** Neighbouring extrema that differ by less than this share of their size are rounding, or a level stretch. */
const ROUNDING: f32 = 4e-7;

let wasRising: u64 = 0;

function risingBits(at: usize): u64 {
  const first = f32x4.gt(v128.load(at, 4), v128.load(at));
  const second = f32x4.gt(v128.load(at, 20), v128.load(at, 16));
  const third = f32x4.gt(v128.load(at, 36), v128.load(at, 32));
  const fourth = f32x4.gt(v128.load(at, 52), v128.load(at, 48));
  const lanes = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth));
  return <u64>i8x16.bitmask(lanes);
}

/** Appends the tile's extrema at `knot`, and gives the place after them. */
function findExtrema(signal: usize, first: i32, count: i32, firstKnot: usize, knot: usize, row: usize): usize {
  let carry = wasRising;
  let previous = load<f32>(knot + row - 4);
  for (let start = 0; start < count; start += 64) {
    const at = MODE - 4 + <usize>start * 4;
    const rising =
      risingBits(at) | (risingBits(at + 64) << 16) | (risingBits(at + 128) << 32) | (risingBits(at + 192) << 48);
    let turns = rising ^ ((rising << 1) | carry);
    carry = rising >> 63;
    if (first + start === 0) turns &= ~(<u64>3);
    if (count - start < 64) turns &= ((<u64>1) << (count - start)) - 1;
    const rounding = ROUNDING * (abs(load<f32>(at, 4)) + abs(load<f32>(signal + <usize>(first + start) * 4)));
    for (; turns !== 0; turns &= turns - 1) {
      const bit = <i32>ctz(turns);
      const place = first + start + bit - 1;
      const value = load<f32>(at + <usize>bit * 4);
      if (abs(value - previous) <= rounding && knot > firstKnot) {
        knot -= 4;
        previous = load<f32>(knot + row - 4);
      } else {
        store<f32>(knot, <f32>place);
        store<f32>(knot + row, value);
        knot += 4;
        previous = value;
      }
    }
  }
  wasRising = carry;
  store<f32>(MODE - 4, load<f32>(MODE + <usize>(TILE - 1) * 4));
  return knot;
}

function takeOffMean(signal: usize, trend: usize, count: i32): void {
  const half = f32x4.splat(0.5);
  for (let at: usize = 0; at < <usize>count * 4; at += 32) {
    const early = addProduct(v128.load(trend + at), half, f32x4.add(v128.load(at, UPPER), v128.load(at, LOWER)));
    const mean = f32x4.add(v128.load(at, UPPER + 16), v128.load(at, LOWER + 16));
    const late = addProduct(v128.load(trend + at, 16), half, mean);
    v128.store(trend + at, early);
    v128.store(trend + at, late, 16);
    v128.store(at, f32x4.sub(v128.load(signal + at), early), MODE);
    v128.store(at, f32x4.sub(v128.load(signal + at, 16), late), MODE + 16);
  }
}

/**
 * Sifts the fastest mode out of `signal`, and leaves all that is slower in `trend`. Gives 0 if there is no mode left.
 * The trend is built as a sum of smooth envelopes: found by subtraction, its rounding would pass for extrema.
 * `trend` has room for 8 numbers more. `work` is eight rows of `row` bytes, each with room for `length` + 32 numbers and zeros in the 64 bytes before it.
 */
export function siftMode(signal: usize, trend: usize, length: i32, sifts: i32, work: usize, row: usize): i32 {
  const firstKnot = work + MIRRORED_BYTES;
  const last = <usize>(length - 1) * 4;
  memory.fill(trend, 0, last + 4);
  let least = 0;
  for (let sift = 0; sift <= sifts; sift++) {
    let knot = firstKnot;
    let upper = work;
    let lower = work + 4;
    for (let first = 0; first < length; first += TILE) {
      const count = min(TILE, length - first);
      if (sift === 0) memory.copy(MODE, signal + <usize>first * 4, <usize>count * 4);
      else {
        upper = drawEnvelope(upper, row, first, first + count, least, UPPER);
        lower = drawEnvelope(lower, row, first, first + count, least, LOWER);
        takeOffMean(signal + <usize>first * 4, trend + <usize>first * 4, count);
      }
      if (sift < sifts) knot = findExtrema(signal, first, count, firstKnot, knot, row);
    }
    const extrema = <i32>(knot - firstKnot) / 4;
    if (extrema < FEWEST_EXTREMA) return sift;
    mirrorKnots(firstKnot, 4, row, 0, load<f32>(signal) - load<f32>(trend));
    mirrorKnots(knot - 4, -4, row, <f32>(length - 1), load<f32>(signal + last) - load<f32>(trend + last));
    fitEnvelopes(work, row, extrema + 8);
    const longPiece = <i32>((2.7 * <f32>length) / <f32>extrema);
    least = longPiece <= MOST_EXCESS ? longPiece : 0;
  }
  return sifts;
}

/** `out` = `a` + `weight` * `b`. It may be either of them. */
export function addWeighted(a: usize, b: usize, weight: f32, out: usize, length: i32): void {
  const factor = f32x4.splat(weight);
  for (let at: usize = 0; at < <usize>length * 4; at += 16) {
    v128.store(out + at, addProduct(v128.load(a + at), factor, v128.load(b + at)));
  }
}
