// OFDM waveforms: Wi-Fi's, and those with LTE's 15 kHz spacing.
import { Random } from '../../../core/random.js';
import { complexFft, fftLength } from '../../../dsp/fft.js';
import type { Draws } from './draws.js';
import { several, type Waveform } from './transmission.js';

/** Writes a symbol's carriers, from the lowest up, into zeroed I, Q pairs. */
export type Filling = (carriers: Float32Array, random: Random) => void;

interface OfdmSymbol {
  /** In samples. */
  readonly length: number;
  readonly prefix: number;
  /** Odd: the middle one stays empty. */
  readonly carriers: number;
  readonly filling: Filling;
}

/** Square QAM with `side` levels an axis and unit power, on the carriers that `isUsed` allows. */
export function qam(side: number, isUsed: (carrier: number, count: number) => boolean = () => true): Filling {
  const scale = Math.sqrt(1.5 / (side * side - 1));
  return (carriers, random) => {
    for (let at = 0; at < carriers.length; at += 2) {
      if (!isUsed(at / 2, carriers.length / 2)) continue;
      const point = random.integer(side * side);
      carriers[at] = (2 * (point % side) - side + 1) * scale;
      carriers[at + 1] = (2 * Math.floor(point / side) - side + 1) * scale;
    }
  };
}

/** Over all the carriers, or over the middle `length` of them. */
export function zadoffChu(root: number, length?: number): Filling {
  return (carriers) => {
    const count = length ?? carriers.length / 2;
    const first = carriers.length / 2 - count;
    for (let n = 0; n < count; n++) {
      const angle = (-Math.PI * ((root * n * (n + 1)) % (2 * count))) / count;
      carriers[first + 2 * n] = Math.cos(angle);
      carriers[first + 2 * n + 1] = Math.sin(angle);
    }
  };
}

function ofdm(draws: Draws, rateHz: number, symbols: readonly OfdmSymbol[]): Waveform {
  const random = draws.fork();
  const count = symbols.reduce((total, { length, prefix }) => total + length + prefix, 0);
  const make = (): Float32Array => {
    const samples = new Float32Array(2 * count);
    let at = 0;
    for (const { length, prefix, carriers, filling } of symbols) {
      const values = new Float32Array(2 * carriers);
      filling(values, random);
      const body = samples.subarray(at + 2 * prefix, at + 2 * (prefix + length));
      body.set(values.subarray(carriers + 1), 2);
      body.set(values.subarray(0, carriers - 1), 2 * length - (carriers - 1));
      complexFft(body, length, 'inverse');
      const scale = 1 / Math.sqrt(carriers);
      for (let n = 0; n < body.length; n++) body[n]! *= scale;
      samples.set(body.subarray(2 * (length - prefix)), at);
      at += 2 * (prefix + length);
    }
    return samples;
  };
  return { rateHz, seconds: count / rateHz, make };
}

/** Symbols of 1/15 ms with a prefix of 4.7 µs, or of 5.2 µs where `hasLongPrefix`. */
export function lteLike(
  draws: Draws,
  carriers: number,
  fillings: readonly Filling[],
  hasLongPrefix: (symbol: number) => boolean = (symbol) => symbol % 7 === 0,
): Waveform {
  const length = 128 * Math.ceil(fftLength(1.5 * carriers) / 128);
  const prefixOf = (symbol: number): number => (length / 128) * (hasLongPrefix(symbol) ? 10 : 9);
  const symbols = fillings.map((filling, symbol) => ({ length, prefix: prefixOf(symbol), carriers, filling }));
  return ofdm(draws, 15e3 * length, symbols);
}

/** OFDM of no standard in particular, with carriers 30 to 200 kHz apart. */
export function otherOfdm(draws: Draws, bandwidthHz: number, seconds: number): Waveform {
  const spacingHz = draws.logUniform(30e3, 200e3);
  const carriers = 2 * Math.ceil(bandwidthHz / spacingHz / 2) + 1;
  const length = fftLength(1.5 * carriers);
  const symbol = { length, prefix: length / draws.pick([4, 8, 16]), carriers, filling: qam(4) };
  return ofdm(
    draws,
    spacingHz * length,
    several(Math.ceil(seconds * spacingHz), () => symbol),
  );
}

export interface WifiFormat {
  readonly standard: 'g' | 'n' | 'ax';
  /** In channels of 20 MHz: 1, 2 or 4. */
  readonly width: number;
  readonly guardSeconds: number;
}

/** The short and long training fields and the header, then data symbols of 3.2 µs, or of 12.8 µs for 802.11ax. */
export function wifiPacket(draws: Draws, { standard, width, guardSeconds }: WifiFormat, seconds: number): Waveform {
  const rateHz = 40e6 * width;
  const length = 128 * width;
  const legacy = { length, prefix: length / 4, carriers: 64 * width - 11 };
  const fromChannelCentre = (carrier: number): number => Math.abs((carrier % 64) - 26);
  const isLegacy = (carrier: number): boolean => fromChannelCentre(carrier) > 0 && fromChannelCentre(carrier) <= 26;
  const everyFourth = qam(2, (carrier) => isLegacy(carrier) && fromChannelCentre(carrier) % 4 === 0);
  const fixed =
    (filling: Filling, gain: number): Filling =>
    (carriers): void => {
      filling(carriers, new Random(0));
      for (let at = 0; at < carriers.length; at++) carriers[at]! *= gain;
    };
  const [short, long] = [fixed(everyFourth, 2), fixed(qam(2, isLegacy), 1)];
  const preamble = [
    { ...legacy, filling: short },
    { ...legacy, filling: short },
    { ...legacy, prefix: length / 2, filling: long },
    { ...legacy, prefix: 0, filling: long },
    ...several({ g: 1, n: 5, ax: 5 }[standard], () => ({ ...legacy, filling: qam(2, isLegacy) })),
  ];
  const data = {
    length: standard === 'ax' ? 4 * length : length,
    prefix: Math.round(guardSeconds * rateHz),
    carriers: { g: legacy.carriers, n: width === 1 ? 57 : legacy.carriers, ax: 256 * width - 11 }[standard],
    filling: standard === 'g' ? qam(draws.pick([2, 4, 8]), isLegacy) : qam(draws.pick([2, 4, 8])),
  };
  const count = Math.max(1, Math.round(((seconds - 4e-6 * preamble.length) * rateHz) / (data.length + data.prefix)));
  return ofdm(draws, rateHz, [...preamble, ...several(count, () => data)]);
}
