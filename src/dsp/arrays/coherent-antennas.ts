// A burst's direction from its phase across the antennas of a coherent receiver.
import { radiansOf, type Vector } from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import { mean } from '../../core/numbers.js';
import type { BurstSpectra } from './burst-samples.js';
import { leadsOf, pairsOf } from './spectra.js';
import { SteeredArray } from './steering.js';

export interface Antenna {
  readonly placeMetres: Vector;
  /** What its channel adds: a phase at the tuning, and a delay, which tilts the phase across the band. */
  readonly phaseDegrees: number;
  readonly delayNanoseconds: number;
}

export const LIGHT_METRES_PER_SECOND = 299_792_458;
/** Echoes turn each part of a band differently, so the parts' disagreement shows them. */
const PART_COUNT = 8;
const CALIBRATED_TO_DEGREES = 2;

export class CoherentAntennas {
  private readonly array: SteeredArray;

  constructor(private readonly antennas: readonly Antenna[]) {
    this.array = new SteeredArray(antennas.map((antenna) => antenna.placeMetres));
  }

  directionOf({ spectra, bins }: BurstSpectra, centreHz: number): Direction | undefined {
    const edgeOf = (part: number): number => Math.round((part * bins.length) / PART_COUNT);
    const parts = Array.from({ length: PART_COUNT }, (_, part) => bins.slice(edgeOf(part), edgeOf(part + 1)));
    const looks = parts
      .filter((part) => part.length > 0)
      .map((part) => {
        const offsetHz = mean(part.map((each) => each.offsetHz));
        const band = part.map(({ bin }) => bin);
        const leads = this.calibrated(leadsOf(spectra, band), offsetHz);
        return [{ wavelengthMetres: LIGHT_METRES_PER_SECOND / (centreHz + offsetHz), leads }];
      });
    return this.array.directionOf(looks, (CALIBRATED_TO_DEGREES / 360) * (LIGHT_METRES_PER_SECOND / centreHz));
  }

  private calibrated(leads: Float64Array, offsetHz: number): Float64Array {
    const added = this.antennas.map(({ phaseDegrees, delayNanoseconds }) =>
      radiansOf(phaseDegrees - 360 * offsetHz * delayNanoseconds * 1e-9),
    );
    for (const [pair, [first, second]] of pairsOf(added.length).entries()) {
      const [real, imaginary, turn] = [leads[2 * pair]!, leads[2 * pair + 1]!, added[second]! - added[first]!];
      leads[2 * pair] = real * Math.cos(turn) - imaginary * Math.sin(turn);
      leads[2 * pair + 1] = real * Math.sin(turn) + imaginary * Math.cos(turn);
    }
    return leads;
  }
}
