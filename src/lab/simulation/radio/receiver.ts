// A receiver's filter, its noise and its faults.
import { Random } from '../../../core/random.js';
import { complexFft } from '../../../dsp/fft.js';
import type { Draws } from './draws.js';
import { several } from './transmission.js';

/** Butterworth responses, with the corner as a share of the rate, and ripple in the passband. */
const FILTERS = {
  flat: { corner: 0.5, order: 40, ripple: 0 },
  steep: { corner: 0.44, order: 14, ripple: 0.03 },
  narrow: { corner: 0.375, order: 8, ripple: 0 },
  drooping: { corner: 0.43, order: 3, ripple: 0 },
  uneven: { corner: 0.56, order: 10, ripple: 0.2 },
};
export type Filter = keyof typeof FILTERS;
/** Further than this share of the rate from the tuning, nothing is heard. Between a half and this, it is aliased. */
export const FARTHEST_HEARD = 0.6;

export interface Receiver {
  readonly filter: Filter;
  /** The noise's power, in dB under full scale. Strong signals clip. */
  readonly noiseDbfs: number;
  readonly bits: number;
  /** The DC spike, in I and Q, over the noise's amplitude. */
  readonly offset: readonly [number, number];
  readonly tuningErrorPpm: number;
  readonly imbalanceDb: number;
  readonly skewDegrees: number;
  /** Places are shares of the rate, and levels are over the noise in 10 kHz. */
  readonly spurs: readonly { readonly place: number; readonly snrDb: number }[];
  /** The gain goes up by this much and back again, at random times. */
  readonly gainSteps: { readonly sizeDb: number; readonly meanSeconds: number } | undefined;
}

export const CLEAN_RECEIVER: Receiver = {
  filter: 'flat',
  noiseDbfs: -45,
  bits: 16,
  offset: [0, 0],
  tuningErrorPpm: 0,
  imbalanceDb: 0,
  skewDegrees: 0,
  spurs: [],
  gainSteps: undefined,
};

export function drawReceiver(draws: Draws): Receiver {
  const bits = draws.pick([8, 8, 12, 16]);
  const spike = draws.chance(0.7) ? draws.logParameter(0.03, 2) : 0;
  return {
    filter: draws.pick(Object.keys(FILTERS) as Filter[]),
    noiseDbfs: draws.parameter(bits === 8 ? -40 : -58, -20),
    bits,
    offset: [spike * draws.normal(), spike * draws.normal()],
    tuningErrorPpm: draws.parameter(-30, 30),
    imbalanceDb: draws.parameter(-0.6, 0.6),
    skewDegrees: draws.parameter(-4, 4),
    spurs: several(draws.pick([0, 0, 1, 3]), () => ({ place: draws.uniform(-0.5, 0.5), snrDb: draws.uniform(5, 35) })),
    gainSteps: draws.chance(0.15)
      ? { sizeDb: draws.parameter(-10, 10), meanSeconds: draws.logParameter(0.1, 3) }
      : undefined,
  };
}

/** The filter's gain in amplitude, at a frequency given as a share of the rate. */
export function filterGain(filter: Filter, place: number): number {
  const { corner, order, ripple } = FILTERS[filter];
  return (
    (1 + ripple * Math.sin(15 * place + 1) * Math.cos(4 * place)) /
    Math.sqrt(1 + Math.abs(place / corner) ** (2 * order))
  );
}

const BANK_SAMPLES = 2 ** 19;
/** The converter's own noise, which the filter does not shape. */
const UNFILTERED_SHARE = 0.01;
const banks = new Map<Filter, Float32Array>();

/** Filtered Gaussian noise with the density of white noise of unit power. */
export function noiseBank(filter: Filter): Float32Array {
  if (!banks.has(filter)) {
    const random = new Random(FILTERS[filter].order);
    const bank = new Float32Array(2 * BANK_SAMPLES);
    for (let bin = 0; bin < BANK_SAMPLES; bin++) {
      const passed = filterGain(filter, bin / BANK_SAMPLES - Math.round(bin / BANK_SAMPLES)) ** 2;
      const deviation = Math.sqrt((passed * (1 - UNFILTERED_SHARE) + UNFILTERED_SHARE) / 2 / BANK_SAMPLES);
      bank[2 * bin] = random.normal(0, deviation);
      bank[2 * bin + 1] = random.normal(0, deviation);
    }
    complexFft(bank, BANK_SAMPLES, 'inverse');
    banks.set(filter, bank);
  }
  return banks.get(filter)!;
}
