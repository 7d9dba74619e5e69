import type { SoundProblem } from '../core/evidence.js';
import { loudnessOf } from '../core/sound.js';

/** -94 dB of full scale: no more than the dither on 16-bit silence. */
const SILENT = 2e-5;
/** Resampling rounds flat tops off, so they are counted from a little below full scale. */
const RAIL = 0.98;
/** A sine at full scale spends 13% of its time past the rail. */
const MOST_AT_RAIL = 0.15;
/** The kurtosis of noise is 3, of a sine 1.5 and of a square wave 1. This finds clipping that was turned down later. */
const LEAST_KURTOSIS = 1.4;

/** Why a drone could go unheard in these samples, if it could. */
export function problemOf(samples: Float32Array): SoundProblem | undefined {
  const loudness = loudnessOf(samples);
  if (loudness < SILENT) return 'silent';
  let offset = 0;
  for (let at = 0; at < samples.length; at++) offset += samples[at]!;
  offset /= samples.length;
  let [atRail, fourthPowers] = [0, 0];
  for (let at = 0; at < samples.length; at++) {
    const squared = (samples[at]! - offset) * (samples[at]! - offset);
    fourthPowers += squared * squared;
    if (Math.abs(samples[at]!) >= RAIL) atRail++;
  }
  const kurtosis = fourthPowers / samples.length / loudness ** 4;
  return atRail / samples.length > MOST_AT_RAIL || kurtosis < LEAST_KURTOSIS ? 'clipping' : undefined;
}
