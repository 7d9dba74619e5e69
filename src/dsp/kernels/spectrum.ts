import { addProduct, square, sumLanes } from './lanes';

/** Lays `frames` overlapping stretches end to end, each multiplied by the window. `length` is a multiple of 8. */
export function windowFrames(samples: usize, window: usize, out: usize, length: i32, hop: i32, frames: i32): void {
  const bytes = <usize>length * 4;
  for (let frame = 0; frame < frames; frame++, samples += <usize>hop * 4, out += bytes) {
    for (let at: usize = 0; at < bytes; at += 32) {
      v128.store(out + at, f32x4.mul(v128.load(samples + at), v128.load(window + at)));
      v128.store(out + at, f32x4.mul(v128.load(samples + at, 16), v128.load(window + at, 16)), 16);
    }
  }
}

/** Overwrites the start of `count` complex values with their powers. `count` is a multiple of 4. */
export function powers(values: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 32) {
    const low = square(v128.load(values + at));
    const high = square(v128.load(values + at, 16));
    const power = f32x4.add(v128.shuffle<f32>(low, high, 0, 2, 4, 6), v128.shuffle<f32>(low, high, 1, 3, 5, 7));
    v128.store(values + (at >> 1), power);
  }
}

/**
 * Sums each spectrum's power into bands, and overwrites the spectra. A spectrum is `length` / 2 complex bins.
 * `filters` holds, for each band, its first bin and its count of vectors; `weights` holds those vectors end to end.
 */
export function bandPowers(
  spectra: usize,
  length: i32,
  frames: i32,
  filters: usize,
  weights: usize,
  bands: i32,
  out: usize,
): void {
  const bytes = <usize>length * 4;
  for (let frame = 0; frame < frames; frame++, spectra += bytes) {
    powers(spectra, length >> 1);
    let weight = weights;
    for (let band = 0; band < bands; band++, out += 4) {
      let bin = spectra + <usize>load<f32>(filters + <usize>band * 8) * 4;
      const end = weight + <usize>load<f32>(filters + <usize>band * 8, 4) * 16;
      let total = f32x4.splat(0);
      for (; weight < end; weight += 16, bin += 16) total = addProduct(total, v128.load(bin), v128.load(weight));
      store<f32>(out, sumLanes(total));
    }
  }
}

/** 10 log10(max(value, floor)) in place, to within 0.0001 dB. */
export function decibels(values: usize, count: i32, floor: f32): void {
  const one = f32x4.splat(1);
  for (const end = values + <usize>count * 4; values < end; values += 16) {
    const value = f32x4.pmax(f32x4.splat(floor), v128.load(values));
    // value = mantissa * 2^exponent with the mantissa within a factor of sqrt(2) of 1, where the atanh series is short.
    const exponent = i32x4.shr_s(i32x4.sub(value, i32x4.splat(0x3f3504f3)), 23);
    const mantissa = i32x4.sub(value, i32x4.shl(exponent, 23));
    const ratio = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
    const squared = square(ratio);
    const series = addProduct(one, squared, addProduct(f32x4.splat(1.0 / 3.0), squared, f32x4.splat(0.2)));
    const whole = f32x4.mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(3.0103));
    v128.store(values, addProduct(whole, f32x4.mul(ratio, series), f32x4.splat(8.68589)));
  }
}
