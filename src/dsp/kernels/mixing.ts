// Complex samples are I, Q pairs, two to a vector. These kernels may run one sample past the end.
import { addProduct, clampLanes } from './lanes';

function swapParts(pairs: v128): v128 {
  return v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2);
}

function timesComplex(a: v128, b: v128): v128 {
  const imaginary = f32x4.mul(v128.shuffle<f32>(b, b, 1, 1, 3, 3), f32x4(-1, 1, -1, 1));
  return addProduct(f32x4.mul(a, v128.shuffle<f32>(b, b, 0, 0, 2, 2)), swapParts(a), imaginary);
}

function phasors(gain: f64, first: f64, second: f64): v128 {
  return f32x4(
    <f32>(gain * Math.cos(first)),
    <f32>(gain * Math.sin(first)),
    <f32>(gain * Math.cos(second)),
    <f32>(gain * Math.sin(second)),
  );
}

/** Two halves of the sum over eight taps. `place` has 32 bits of fraction, and the table 512 rows. */
function tapSums(source: usize, taps: usize, place: u64): v128 {
  const from = source + ((<usize>(place >> 32)) << 3);
  const row = taps + ((<usize>(<u32>place >> 23)) << 6);
  return f32x4.add(
    addProduct(f32x4.mul(v128.load(from), v128.load(row)), v128.load(from, 16), v128.load(row, 16)),
    addProduct(f32x4.mul(v128.load(from, 32), v128.load(row, 32)), v128.load(from, 48), v128.load(row, 48)),
  );
}

function pairAt(source: usize, taps: usize, place: u64, stride: u64): v128 {
  const a = inline.always(tapSums(source, taps, place));
  const b = inline.always(tapSums(source, taps, place + stride));
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 1, 4, 5), v128.shuffle<f32>(a, b, 2, 3, 6, 7));
}

/** out[n] += gain e^(i (phase + n turn)) source(3 + position + n step) */
export function addResampled(
  out: usize,
  count: i32,
  source: usize,
  taps: usize,
  position: f64,
  step: f64,
  gain: f64,
  phase: f64,
  turn: f64,
): void {
  let place = <u64>(position * 4294967296.0);
  const stride = <u64>(step * 4294967296.0);
  const advance = phasors(1, 2 * turn, 2 * turn);
  // A source that changes this slowly is a straight line over sixteen samples.
  const isSlow = step < 1.0 / 128;
  // Rounding builds up in the rotation, so it is set afresh now and then.
  for (let done = 0; done < count; done += 1024) {
    let rotation = phasors(gain, phase + done * turn, phase + (done + 1) * turn);
    const end = out + <usize>min(1024, count - done) * 8;
    while (isSlow && out + 128 <= end) {
      let pair = pairAt(source, taps, place, stride);
      place += 16 * stride;
      const slope = f32x4.mul(f32x4.sub(pairAt(source, taps, place, stride), pair), f32x4.splat(0.125));
      for (const stop = out + 128; out < stop; out += 16, pair = f32x4.add(pair, slope)) {
        v128.store(out, f32x4.add(v128.load(out), inline.always(timesComplex(pair, rotation))));
        rotation = inline.always(timesComplex(rotation, advance));
      }
    }
    for (; out < end; out += 16, place += 2 * stride) {
      const pair = inline.always(pairAt(source, taps, place, stride));
      v128.store(out, f32x4.add(v128.load(out), inline.always(timesComplex(pair, rotation))));
      rotation = inline.always(timesComplex(rotation, advance));
    }
  }
}

/** out += gain e^(i phase) source */
export function addTurned(out: usize, count: i32, source: usize, gain: f64, phase: f64): void {
  const rotation = phasors(gain, phase, phase);
  for (const end = out + <usize>count * 8; out < end; out += 16, source += 16) {
    v128.store(out, f32x4.add(v128.load(out), inline.always(timesComplex(v128.load(source), rotation))));
  }
}

/** Scales I and Q, leaks I into Q, adds offsets, then rounds to `levels` steps a side and clips at full scale. */
export function digitise(
  samples: usize,
  count: i32,
  gainI: f32,
  gainQ: f32,
  leak: f32,
  offsetI: f32,
  offsetQ: f32,
  levels: f32,
): void {
  const gains = f32x4(gainI, gainQ, gainI, gainQ);
  const leaks = f32x4(0, leak, 0, leak);
  const offsets = f32x4(offsetI, offsetQ, offsetI, offsetQ);
  const step = f32x4.splat(1 / levels);
  for (const end = samples + <usize>count * 8; samples < end; samples += 16) {
    const pair = v128.load(samples);
    const analogue = addProduct(addProduct(offsets, pair, gains), swapParts(pair), leaks);
    const counts = clampLanes(f32x4.nearest(f32x4.mul(analogue, f32x4.splat(levels))), -levels, levels - 1);
    v128.store(samples, f32x4.mul(counts, step));
  }
}
