// AssemblyScript. Rows are handled 16 pixels at a time, so every plane needs that much slack after its end.

/** Gains have this many fraction bits. */
const GAIN_BITS = 13;

function gain(value: f32): v128 {
  return i16x8.splat(<i16>nearest<f32>(value * <f32>(1 << GAIN_BITS)));
}

/** The product, with 4 fraction bits. */
function times(levels: v128, factor: v128): v128 {
  return i16x8.q15mulr_sat_s(i16x8.shl(levels, 19 - GAIN_BITS), factor);
}

function toBytes(low: v128, high: v128): v128 {
  return i8x16.narrow_i16x8_u(i16x8.shr_s(low, 4), i16x8.shr_s(high, 4));
}

/** A linear change of 4:2:0 coding, into other planes. Luma may draw on chroma, but not chroma on luma. */
export function recode(
  from: usize,
  to: usize,
  width: i32,
  height: i32,
  chromaOffset: i32,
  chromaStride: i32,
  black: f32,
  lumaGain: f32,
  lumaPerBlue: f32,
  lumaPerRed: f32,
  bluePerBlue: f32,
  bluePerRed: f32,
  redPerBlue: f32,
  redPerRed: f32,
): void {
  const yy = gain(lumaGain);
  const yb = gain(lumaPerBlue);
  const yr = gain(lumaPerRed);
  const bb = gain(bluePerBlue);
  const br = gain(bluePerRed);
  const rb = gain(redPerBlue);
  const rr = gain(redPerRed);
  const neutral = i16x8.splat(128);
  const roundedNeutral = i16x8.splat(128 * 16 + 8);
  const roundedBlack = i16x8.splat(<i16>nearest<f32>(8 - 16 * black * lumaGain));
  const chromaWidth = (width + 1) >> 1;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += 16) {
      const place = chromaOffset + (y >> 1) * chromaWidth + (x >> 1);
      const blue = i16x8.sub(v128.load8x8_u(from + place), neutral);
      const red = i16x8.sub(v128.load8x8_u(from + place + chromaStride), neutral);
      const lift = i16x8.add(roundedBlack, i16x8.add(times(blue, yb), times(red, yr)));
      const luma = v128.load(from + y * width + x);
      const low = i16x8.add(
        times(i16x8.extend_low_i8x16_u(luma), yy),
        i16x8.shuffle(lift, lift, 0, 0, 1, 1, 2, 2, 3, 3),
      );
      const high = i16x8.add(
        times(i16x8.extend_high_i8x16_u(luma), yy),
        i16x8.shuffle(lift, lift, 4, 4, 5, 5, 6, 6, 7, 7),
      );
      v128.store(to + y * width + x, toBytes(low, high));
      if (y & 1) continue;
      const both = toBytes(
        i16x8.add(roundedNeutral, i16x8.add(times(blue, bb), times(red, br))),
        i16x8.add(roundedNeutral, i16x8.add(times(blue, rb), times(red, rr))),
      );
      v128.store64_lane(to + place, both, 0);
      v128.store64_lane(to + place + chromaStride, both, 1);
    }
  }
}
