import type { Frame } from '../../core/frame.js';
import { rangeWithoutTails } from '../../dsp/grey-scale.js';

/** A frame that a screen can show. */
export interface Picture extends Frame {
  readonly pixels: Uint8Array;
}

const SAMPLES = 4096;
const TAIL_SHARE = 0.01;
/** Room beyond each tail, as a share of the range, so that a small target still stands out from the scene. */
const HEADROOM = 0.25;
/** A narrower range would show sensor noise at full contrast. */
const MIN_LEVELS = 64;
const SETTLING_SECONDS = 0.5;

/** Maps 16-bit frames to 8 bits by percentiles, which dead pixels do not move, and follows the scene without flicker. */
export class DisplayRange {
  private current: { low: number; high: number; timeSeconds: number } | undefined;

  apply(frame: Frame): Picture {
    const { pixels, timeSeconds } = frame;
    if (pixels instanceof Uint8Array) return { ...frame, pixels };

    const target = robustRange(pixels);
    const before = this.current ?? { ...target, timeSeconds };
    // After a cut or a recalibration the old range would show only black or white.
    const jumped = Math.abs(target.low - before.low) + Math.abs(target.high - before.high) > before.high - before.low;
    const weight = jumped ? 1 : 1 - Math.exp((before.timeSeconds - timeSeconds) / SETTLING_SECONDS);
    const low = before.low + weight * (target.low - before.low);
    const high = before.high + weight * (target.high - before.high);
    this.current = { low, high, timeSeconds };

    const gain = 255 / (high - low);
    const scaled = new Uint8ClampedArray(pixels.length);
    for (let i = 0; i < pixels.length; i++) scaled[i] = (pixels[i]! - low) * gain;
    return { ...frame, pixels: new Uint8Array(scaled.buffer) };
  }
}

export function robustRange(pixels: Uint16Array): { low: number; high: number } {
  const { low, high } = rangeWithoutTails(pixels, SAMPLES, TAIL_SHARE);
  const half = Math.max(MIN_LEVELS, (high - low) * (1 + 2 * HEADROOM)) / 2;
  return { low: (low + high) / 2 - half, high: (low + high) / 2 + half };
}
