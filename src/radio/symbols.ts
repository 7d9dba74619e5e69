// The symbol structure of a wide burst. A "strength" is power over what chance gives on average, so noise is near 1.
import { complexFft } from '../dsp/fft.js';
import { energyOf, lagProducts, placeOfLargest, powerSpectrum, quietenOutliers, removeMean } from './correlation.js';

export interface Echo {
  readonly strength: number;
  /** The correlation coefficient. */
  readonly share: number;
}

export interface Symbols {
  /** The cyclic prefixes of Wi-Fi (3.2 µs) and of 802.11ax (12.8 µs). */
  readonly wifi: Echo;
  readonly wifiLong: Echo;
  /** At a delay that no standard uses, where only a narrow or steady signal correlates. */
  readonly control: Echo;
  /** 802.11b's spreading code, which repeats every microsecond with either sign. */
  readonly spreading: Echo;
  /** The cyclic prefix of 15 kHz carriers, summed only where prefixes fall. */
  readonly prefix: Echo;
  /** Zadoff-Chu pilots: in the best symbol, in two that are two apart, in the one between, and in two six apart. */
  readonly pilot: number;
  readonly pilotPair: number;
  readonly betweenPilots: number;
  readonly pilotEnds: number;
  /** A swept carrier could have made that pair. */
  readonly isPairSwept: boolean;
}

interface Pilot {
  readonly strength: number;
  /** As a single sweep would be. */
  readonly isSlow: boolean;
  readonly repeats: boolean;
}

export const SYMBOL_SECONDS = { wifi: 3.2e-6, wifiLong: 12.8e-6, spreading: 1e-6, prefix: 1 / 15e3 };
/** At this rate, a symbol of 15 kHz carriers is a whole number of ticks, and so is its prefix. */
export const TICK_HZ = 1.92e6;
const BODY_TICKS = 128;
const PREFIX_TICKS = 9;
const SYMBOL_TICKS = BODY_TICKS + PREFIX_TICKS;
/** Under this, there is no symbol timing to look for pilots with. */
const FAINTEST_PREFIX = 6;
/**
 * A sweep's phase is quadratic too. But to stand out it must cross 20 carriers or more in a symbol, which makes its tone
 * slower than this, in turns per carrier. Only the first of DroneID's pilots is that slow.
 */
const FASTEST_SWEPT_TONE = 1 / 20;
/** Noise passes this in about one symbol of 500. */
const CHANCE_RIPPLE = 12;
const NO_ECHO: Echo = { strength: 0, share: 0 };

/** `samples` are at `perTick` times `TICK_HZ`, of which the burst fills `bandwidthHz` about 0 Hz. */
export function symbolsOf(samples: Float32Array, perTick: number, bandwidthHz: number, hiddenShare: number): Symbols {
  const rateHz = perTick * TICK_HZ;
  quietenOutliers(samples, Math.max(32, 16 * perTick), 2, hiddenShare);
  const power = energyOf(samples) / (samples.length / 2);
  const echoOf = (magnitude: number, count: number): Echo => {
    const share = magnitude / (count * power) || 0;
    return { share, strength: (share * share * count * bandwidthHz) / rateHz };
  };
  // Wi-Fi shows itself in far fewer samples than the slower symbols need.
  const head = samples.subarray(0, 2 * 4096);
  const echoAt = (seconds: number): Echo => {
    const lag = Math.round(seconds * rateHz);
    const count = head.length / 2 - lag;
    return count < 16 ? NO_ECHO : echoOf(Math.sqrt(energyOf(lagProducts(head, lag, count))), count);
  };
  const { magnitude, count, tick, turns } = foldPrefixes(lagProducts(samples, BODY_TICKS * perTick, perTick));
  const prefix = count === 0 ? NO_ECHO : echoOf(magnitude, count * perTick);
  const found = prefix.strength < FAINTEST_PREFIX ? [] : pilotsIn(samples, perTick, bandwidthHz, tick, turns);
  const pilots = found.map(({ strength }) => strength);
  const pairsAt = (apart: number): Float32Array =>
    Float32Array.from(pilots.slice(apart), (strength, symbol) => Math.min(strength, pilots[symbol]!));
  const pair = placeOfLargest(pairsAt(2));
  const paired = found.filter((_, symbol) => symbol === pair || symbol === pair + 2);
  return {
    wifi: echoAt(SYMBOL_SECONDS.wifi),
    wifiLong: echoAt(SYMBOL_SECONDS.wifiLong),
    control: echoAt(7.3e-6),
    spreading: spreadingOf(head, Math.round(SYMBOL_SECONDS.spreading * rateHz), bandwidthHz / rateHz),
    prefix,
    pilot: Math.max(0, ...pilots),
    pilotPair: pairsAt(2)[pair] ?? 0,
    betweenPilots: pilots[pair + 1] ?? 0,
    pilotEnds: Math.max(0, ...pairsAt(6)),
    isPairSwept: paired.every(({ isSlow }) => isSlow) || paired.some(({ repeats }) => repeats),
  };
}

/** Squaring removes the sign that the data gives each repeat. */
function spreadingOf(samples: Float32Array, lag: number, filledShare: number): Echo {
  const run = Math.ceil(lag / 4);
  const products = lagProducts(samples, lag, run);
  let real = 0;
  let imaginary = 0;
  for (let at = 0; at < products.length; at += 2) {
    real += products[at]! ** 2 - products[at + 1]! ** 2;
    imaginary += 2 * products[at]! * products[at + 1]!;
  }
  const share = Math.hypot(real, imaginary) / energyOf(products) || 0;
  return { share, strength: (share * share * products.length * Math.min(1, run * filledShare)) / 6 };
}

/** Lays the symbols over each other, and finds the tick at which the prefix starts and its phase in turns. */
function foldPrefixes(products: Float32Array): { magnitude: number; count: number; tick: number; turns: number } {
  removeMean(products);
  const folded = new Float32Array(2 * SYMBOL_TICKS);
  for (let at = 0; at < products.length; at++) folded[at % folded.length]! += products[at]!;
  let best = { magnitude: 0, tick: 0, turns: 0 };
  for (let tick = 0; tick < SYMBOL_TICKS; tick++) {
    let real = 0;
    let imaginary = 0;
    for (let at = 2 * tick; at < 2 * (tick + PREFIX_TICKS); at += 2) {
      real += folded[at % folded.length]!;
      imaginary += folded[(at + 1) % folded.length]!;
    }
    const magnitude = Math.sqrt(real * real + imaginary * imaginary);
    if (magnitude > best.magnitude) best = { magnitude, tick, turns: Math.atan2(imaginary, real) / (2 * Math.PI) };
  }
  return { ...best, count: PREFIX_TICKS * Math.ceil((products.length / 2 - best.tick) / SYMBOL_TICKS) };
}

/**
 * A Zadoff-Chu sequence's phase is quadratic across the carriers, so each carrier times its neighbour's conjugate is a
 * pure tone. That holds for any root, in a mirrored spectrum, through echoes, and for a part of the band.
 */
function pilotsIn(samples: Float32Array, perTick: number, bandwidthHz: number, tick: number, turns: number): Pilot[] {
  const length = BODY_TICKS * perTick;
  const half = Math.min(length / 2, Math.round(bandwidthHz / 15e3 / 2));
  const [stepReal, stepImaginary] = [
    Math.cos((2 * Math.PI * turns) / length),
    -Math.sin((2 * Math.PI * turns) / length),
  ];
  const [symbol, carriers] = [new Float32Array(2 * length), new Float32Array(4 * half)];
  const pilots: Pilot[] = [];
  const firstTick = (tick + PREFIX_TICKS / 2) % SYMBOL_TICKS;
  for (
    let start = Math.floor(firstTick * perTick);
    start + length <= samples.length / 2;
    start += SYMBOL_TICKS * perTick
  ) {
    for (let at = 0, real = 1, imaginary = 0; at < 2 * length; at += 2) {
      const i = samples[2 * start + at]!;
      const q = samples[2 * start + at + 1]!;
      symbol[at] = i * real - q * imaginary;
      symbol[at + 1] = i * imaginary + q * real;
      const turned = real * stepReal - imaginary * stepImaginary;
      imaginary = real * stepImaginary + imaginary * stepReal;
      real = turned;
    }
    complexFft(symbol, length, 'forward');
    carriers.set(symbol.subarray(2 * (length - half)));
    carriers.set(symbol.subarray(0, 2 * half), 2 * half);
    const products = lagProducts(carriers, 1, 1);
    // Any click in time gives a tone at 0 Hz.
    removeMean(products);
    const tones = powerSpectrum(products, 1.5);
    const bin = placeOfLargest(tones);
    // A signal that merely repeats itself, as Wi-Fi does, gives the same tone with both signs.
    const strength = Math.max(0, tones[bin]! - 2 * tones.at(-bin)!) / energyOf(products) || 0;
    const isSlow = Math.min(bin, tones.length - bin) < FASTEST_SWEPT_TONE * tones.length;
    const repeats = strength > CHANCE_RIPPLE && rippleOf(carriers) > Math.max(CHANCE_RIPPLE, strength / 3);
    pilots.push({ strength, isSlow, repeats });
  }
  return pilots;
}

/**
 * Sweeps that repeat within a symbol give faster tones, but also a comb across the carriers' power, where a pilot's is
 * level. Echoes make slower ripples, which do not count.
 */
function rippleOf(carriers: Float32Array): number {
  const powers = lagProducts(carriers, 0, 1);
  removeMean(powers);
  const tones = powerSpectrum(powers, 1.5);
  const bin = placeOfLargest(tones, Math.ceil(FASTEST_SWEPT_TONE * tones.length), tones.length >> 1);
  return tones[bin]! / energyOf(powers) || 0;
}
