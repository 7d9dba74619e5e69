// The power of the whole band, microsecond by microsecond. Wi-Fi's pauses are shorter than a row of the spectrogram.
import { quantile } from '../core/numbers.js';
import type { Span } from '../dsp/cells.js';
import { energyOf } from './correlation.js';

const WINDOW = 64;
const SECTIONS = 8;
const MOST_WINDOWS_IN_SECTION = 100;
/** The quietest of that many windows of noise lies near this share of its mean power. */
const QUIETEST_OF_NOISE = 0.7;
/** A pause between packets is at least 10 µs long. */
const SHORTEST_PAUSE_SECONDS = 6e-6;
const PAUSE_RATIO = 12;

const powerAt = (samples: Float32Array, first: number): number =>
  energyOf(samples, 2 * first, 2 * (first + WINDOW)) / WINDOW;

/** The noise is in every sample, so its power is at most this. It takes pauses in three places, since one may be a dropout. */
export function quietestPower(samples: Float32Array): number {
  const length = Math.floor(samples.length / 2 / SECTIONS);
  const stride = Math.max(WINDOW, Math.floor(length / MOST_WINDOWS_IN_SECTION));
  const lowest = new Float32Array(SECTIONS).fill(Infinity);
  for (let section = 0; section < SECTIONS; section++) {
    for (let first = section * length; first + WINDOW <= (section + 1) * length; first += stride) {
      lowest[section] = Math.min(lowest[section]!, powerAt(samples, first));
    }
  }
  return lowest.sort()[2]! / QUIETEST_OF_NOISE;
}

/** The stretches of samples between pauses. A burst that does not stand out of the whole band's power has none. */
export function packetsIn(samples: Float32Array, rateHz: number): Span[] {
  const powers = new Float32Array(Math.floor(samples.length / 2 / WINDOW)).map((_, index) =>
    powerAt(samples, index * WINDOW),
  );
  const threshold = quantile(powers, 0.6) / PAUSE_RATIO;
  const packets: [number, number][] = [];
  for (const [index, power] of powers.entries()) {
    if (power < threshold) continue;
    const last = packets.at(-1);
    if (last && index * WINDOW - last[1] < SHORTEST_PAUSE_SECONDS * rateHz) last[1] = (index + 1) * WINDOW;
    else packets.push([index * WINDOW, (index + 1) * WINDOW]);
  }
  // What is shorter than a pause is the tail of a neighbour.
  return packets.filter(([first, end]) => end - first > 2 * SHORTEST_PAUSE_SECONDS * rateHz);
}
