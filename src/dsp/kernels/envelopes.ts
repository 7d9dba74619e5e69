// The two cubic splines through a signal's maxima and minima. Maxima and minima alternate, so one list of knots holds
// both splines, with a knot's neighbours two places (8 bytes) away, and each vector works on both at once.
import { addProduct } from './lanes';

// The work area is rows of `row` bytes. The first two hold the places and values of the knots.
// Two sets of three rows hold the equations for the slopes, and then each piece's start and coefficients.
const FIRST_SET: usize = 2;
const SECOND_SET: usize = 5;
const STARTS: usize = 2;
const CONSTANTS: usize = 3;
const SLOPES: usize = 4;
const SQUARES: usize = 5;
const CUBES: usize = 6;
const STEPS = memory.data<f32>([0, 1, 2, 3, 4, 8], 16);

/**
 * Adds four knots beyond one end by mirroring, as Rilling, Flandrin and Gonçalves (2003) do. `knot` is the extremum
 * nearest that end, and `inward` is 4 or -4 bytes.
 */
export function mirrorKnots(knot: usize, inward: i32, row: usize, endPlace: f32, endValue: f32): void {
  const place = load<f32>(knot);
  const second = load<f32>(knot + inward + row);
  const endIsInside = (endValue - second) * (load<f32>(knot + row) - second) > 0;
  const reachesEnd = abs(load<f32>(knot + 3 * inward) - place) >= abs(place - endPlace);
  const axis = endIsInside && reachesEnd ? place : endPlace;
  for (let step = 1; step <= 4; step++) {
    const source = !endIsInside ? step - 2 : reachesEnd ? step : step & 1 ? step : step - 2;
    const from = knot + source * inward;
    store<f32>(knot - step * inward, source < 0 ? endPlace : 2 * axis - load<f32>(from));
    store<f32>(knot - step * inward + row, source < 0 ? endValue : load<f32>(from + row));
  }
}

/** Each knot's equation is lower * previous slope + slope + upper * next slope = right. */
function writeEquations(work: usize, row: usize, bytes: usize): void {
  const half = f32x4.splat(0.5);
  const three = f32x4.splat(3);
  for (let at = work; at < work + bytes; at += 16) {
    const before = f32x4.sub(v128.load(at), v128.load(at - 8));
    const after = f32x4.sub(v128.load(at, 8), v128.load(at));
    const value = v128.load(at + row);
    const scale = f32x4.div(half, f32x4.add(before, after));
    const lower = f32x4.mul(after, scale);
    const upper = f32x4.mul(before, scale);
    const slopeBefore = f32x4.div(f32x4.sub(value, v128.load(at + row - 8)), before);
    const slopeAfter = f32x4.div(f32x4.sub(v128.load(at + row, 8), value), after);
    v128.store(at + FIRST_SET * row, lower);
    v128.store(at + (FIRST_SET + 1) * row, upper);
    v128.store(
      at + (FIRST_SET + 2) * row,
      f32x4.mul(three, addProduct(f32x4.mul(lower, slopeBefore), upper, slopeAfter)),
    );
  }
}

/** The outer two pieces are one cubic ("not a knot"). `inward` is 8 or -8 bytes. */
function writeEndEquation(knot: usize, inward: i32, row: usize): void {
  const outer = load<f32>(knot + inward) - load<f32>(knot);
  const inner = load<f32>(knot + 2 * inward) - load<f32>(knot + inward);
  const outerSlope = (load<f32>(knot + row + inward) - load<f32>(knot + row)) / outer;
  const innerSlope = (load<f32>(knot + row + 2 * inward) - load<f32>(knot + row + inward)) / inner;
  const both = outer + inner;
  const equation = knot + FIRST_SET * row;
  store<f32>(equation, inward > 0 ? 0 : both / inner);
  store<f32>(equation + row, inward > 0 ? both / inner : 0);
  store<f32>(equation + 2 * row, ((outer + 2 * both) * outerSlope + (outer * outer * innerSlope) / inner) / both);
}

/** One step of parallel cyclic reduction: each equation comes to tie slopes twice as far apart, far more weakly. */
function reduce(from: usize, to: usize, row: usize, bytes: usize, reach: usize): void {
  const one = f32x4.splat(1);
  for (const end = from + bytes; from < end; from += 16, to += 16) {
    const before = from - reach;
    const after = from + reach;
    const lower = v128.load(from);
    const upper = v128.load(from + row);
    const coupling = addProduct(f32x4.mul(lower, v128.load(before + row)), upper, v128.load(after));
    const scale = f32x4.div(one, f32x4.sub(coupling, one));
    const pull = addProduct(f32x4.mul(lower, v128.load(before + 2 * row)), upper, v128.load(after + 2 * row));
    v128.store(to, f32x4.mul(f32x4.mul(lower, v128.load(before)), scale));
    v128.store(to + row, f32x4.mul(f32x4.mul(upper, v128.load(after + row)), scale));
    v128.store(to + 2 * row, f32x4.mul(f32x4.sub(pull, v128.load(from + 2 * row)), scale));
  }
}

/** Turns the knots into cubic pieces. The knots' own rows are then free for the next sift. */
export function fitEnvelopes(work: usize, row: usize, knots: i32): void {
  const bytes = <usize>knots * 4;
  writeEquations(work, row, bytes);
  for (let knot: usize = 0; knot < 8; knot += 4) {
    writeEndEquation(work + knot, 8, row);
    writeEndEquation(work + bytes - 4 - knot, -8, row);
  }
  for (let cleared = FIRST_SET; cleared < SECOND_SET + 3; cleared++) memory.fill(work + cleared * row + bytes, 0, 96);
  // The ties start at a half and fall to a billionth in four steps, which is below the rounding of 32 bits.
  for (let reach: usize = 8; reach <= 32; reach *= 4) {
    reduce(work + FIRST_SET * row, work + SECOND_SET * row, row, bytes, reach);
    reduce(work + SECOND_SET * row, work + FIRST_SET * row, row, bytes, reach * 2);
  }
  const one = f32x4.splat(1);
  for (let at = work; at < work + bytes - 8; at += 16) {
    const perSample = f32x4.div(one, f32x4.sub(v128.load(at, 8), v128.load(at)));
    const chord = f32x4.mul(f32x4.sub(v128.load(at + row, 8), v128.load(at + row)), perSample);
    const short = f32x4.sub(chord, v128.load(at + SLOPES * row));
    const bend = f32x4.sub(f32x4.sub(v128.load(at + SLOPES * row, 8), chord), short);
    v128.store(at + STARTS * row, i32x4.trunc_sat_f32x4_s(v128.load(at)));
    v128.store(at + CONSTANTS * row, v128.load(at + row));
    v128.store(at + SQUARES * row, f32x4.mul(f32x4.sub(short, bend), perSample));
    v128.store(at + CUBES * row, f32x4.mul(f32x4.mul(bend, perSample), perSample));
  }
  store<i32>(work + STARTS * row + bytes - 8, i32.MAX_VALUE);
  store<i32>(work + STARTS * row + bytes - 4, i32.MAX_VALUE);
}

/**
 * Draws one envelope over the samples from `first` to `end`, beginning with `piece`, and gives the piece to go on with.
 * Every piece draws at least `least` samples and the next one draws over the excess: loops of one length run faster.
 */
export function drawEnvelope(piece: usize, row: usize, first: i32, end: i32, least: i32, out: usize): usize {
  // Loaded, since the engine rebuilds a vector constant at every use.
  const counting = v128.load(STEPS);
  const four = v128.load32_splat(STEPS, 16);
  const eight = v128.load32_splat(STEPS, 20);
  let from = first;
  let offset = f32x4.add(f32x4.splat(<f32>(first - load<i32>(piece + STARTS * row))), counting);
  while (true) {
    const next = load<i32>(piece + STARTS * row, 8);
    const constant = v128.load32_splat(piece + CONSTANTS * row);
    const slope = v128.load32_splat(piece + SLOPES * row);
    const square = v128.load32_splat(piece + SQUARES * row);
    const cube = v128.load32_splat(piece + CUBES * row);
    let at = out + <usize>(from - first) * 4;
    const stop = at + <usize>max(min(next, end) - from, least) * 4;
    do {
      const later = f32x4.add(offset, four);
      v128.store(at, addProduct(constant, offset, addProduct(slope, offset, addProduct(square, offset, cube))));
      v128.store(at, addProduct(constant, later, addProduct(slope, later, addProduct(square, later, cube))), 16);
      offset = f32x4.add(offset, eight);
      at += 32;
    } while (at < stop);
    if (next >= end) return piece;
    piece += 8;
    from = next;
    offset = counting;
    if (next < first) {
      from = first;
      offset = f32x4.add(f32x4.splat(<f32>(first - next)), counting);
    }
  }
}
