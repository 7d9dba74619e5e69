import { quantile } from '../core/numbers.js';
import type { GreyScale } from './pyramid.js';

const SAMPLES = 2000;
const TAIL = 0.005;
/** Stretching further would turn single counts of a flat sky into structure. */
const LEAST_SPAN_COUNTS = 128;

/**
 * Maps 16-bit counts to grey levels by percentiles, so that a narrow range or a dead pixel does no harm.
 * The scale in use is kept while it roughly fits, because a scale that changed every frame would look like motion.
 */
export function fitGreyScale(pixels: Uint16Array, inUse?: GreyScale): GreyScale {
  const { low, high } = rangeWithoutTails(pixels, Math.min(SAMPLES, pixels.length), TAIL);
  const gain = 224 / Math.max(LEAST_SPAN_COUNTS, high - low);
  const middle = (low + high) / 2;
  const fits =
    inUse && Math.abs(Math.log(inUse.gain / gain)) < 0.3 && Math.abs(inUse.gain * middle + inUse.offset - 128) < 40;
  return fits ? inUse : { gain, offset: 128 - gain * middle };
}

/** The counts that leave `tailShare` of a sample of the picture out at each end. */
export function rangeWithoutTails(
  pixels: Uint16Array,
  sampleCount: number,
  tailShare: number,
): { low: number; high: number } {
  // Steps of the golden ratio spread evenly at any width, where a fixed stride could stay in one column.
  const sample = new Uint16Array(sampleCount).map(
    (_, i) => pixels[Math.floor(((i * 0.618_033_988_75) % 1) * pixels.length)]!,
  );
  return { low: quantile(sample, tailShare), high: quantile(sample, 1 - tailShare) };
}
