// The method drops "noise-dominated" modes and gives no rule. Dropping the fastest by habit would remove any signal far
// from the receiver's centre, so a mode is dropped only if it never rises above what white noise would put in it.
import { quantile } from '../../core/numbers.js';
import { type EemdOptions, eemd } from '../../dsp/emd.js';

/** Signal and noise are equal at this power over the noise. */
const SIGNAL_DOMINATES = 2;
/** Doubles with each mode, as the mode's band halves, so that every mode's power is as steady. */
const FIRST_STRETCH_SAMPLES = 256;
/** Slower modes have too few stretches to show the noise's level. */
const FLOOR_MODES = 3;

/** White noise's power in a mode, over that in the first. EMD halves the band at each mode (Flandrin and others, 2004). */
const whiteShare = (mode: number): number => (mode === 0 ? 1 : 0.55 * 2 ** -mode);

function stretchPowers(mode: Float32Array, stretchSamples: number): number[] {
  const count = Math.max(1, Math.floor(mode.length / stretchSamples));
  return Array.from({ length: count }, (_, stretch) => {
    const [start, end] = [
      Math.floor((stretch * mode.length) / count),
      Math.floor(((stretch + 1) * mode.length) / count),
    ];
    let energy = 0;
    for (let at = start; at < end; at++) energy += mode[at]! * mode[at]!;
    return energy / (end - start);
  });
}

/** For each mode, fastest first, whether it holds less signal than noise throughout. */
export function noiseDominated(modes: readonly Float32Array[]): boolean[] {
  const levels = modes.map((mode, index) =>
    stretchPowers(mode, FIRST_STRETCH_SAMPLES * 2 ** index).map((power) => power / whiteShare(index)),
  );
  const floor = Math.min(...levels.slice(0, FLOOR_MODES).map((powers) => quantile(powers, 0.1)));
  return levels.map((powers) => powers.every((power) => power < SIGNAL_DOMINATES * floor));
}

/** I and Q are decomposed apart, but lose the same modes: otherwise every signal would gain a mirror image. */
export function denoise(samples: Float32Array, options: EemdOptions): Float32Array {
  const parts = [0, 1].map((offset) => {
    const part = new Float32Array(samples.length / 2).map((_, at) => samples[2 * at + offset]!);
    return eemd(part, { ...options, seed: 2 * options.seed + offset }).modes;
  });
  const [inI, inQ] = parts.map(noiseDominated);
  const cleaned = samples.slice();
  for (const [offset, modes] of parts.entries()) {
    for (const mode of modes.filter((_, index) => inI![index] && inQ![index])) {
      for (let at = 0; at < mode.length; at++) cleaned[2 * at + offset]! -= mode[at]!;
    }
  }
  return cleaned;
}
