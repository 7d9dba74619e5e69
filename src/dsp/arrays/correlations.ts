// Each pair's generalised cross-correlation, against the difference in path to its two elements.
import type { Vector } from '../../core/angles.js';

/** The phases between channels at one wavelength, as `leadsOf` gives them. */
export interface Look {
  readonly wavelengthMetres: number;
  readonly leads: Float64Array;
}

const STEPS_PER_WAVELENGTH = 12;

export class Correlations {
  private constructor(
    /** From each pair's second element to its first. */
    private readonly baselines: readonly Vector[],
    private readonly stepMetres: number,
    /** A path difference of 0 is in the middle of each. */
    private readonly tables: readonly Float64Array[],
  ) {}

  static of(baselines: readonly Vector[], looks: readonly Look[], shortestMetres: number): Correlations {
    const stepMetres = shortestMetres / STEPS_PER_WAVELENGTH;
    const tables = baselines.map((baseline, pair) => {
      const middle = Math.ceil(Math.hypot(...baseline) / stepMetres) + 3;
      const table = new Float64Array(2 * middle + 1);
      for (const { wavelengthMetres, leads } of looks) {
        const real = leads[2 * pair]!;
        const imaginary = leads[2 * pair + 1]!;
        if (real === 0 && imaginary === 0) continue;
        const turn = (2 * Math.PI * stepMetres) / wavelengthMetres;
        const valueAt = (at: number): number =>
          real * Math.cos(turn * (at - middle)) + imaginary * Math.sin(turn * (at - middle));
        // A sinusoid's next value follows from its last two.
        const factor = 2 * Math.cos(turn);
        for (let at = 0, last = valueAt(-1), value = valueAt(0); at < table.length; at++) {
          table[at]! += value;
          const next = factor * value - last;
          last = value;
          value = next;
        }
      }
      return table;
    });
    return new Correlations(baselines, stepMetres, tables);
  }

  plus(other: Correlations, weight: 1 | -1): Correlations {
    const tables = this.tables.map((table) => table.slice());
    for (const [pair, table] of tables.entries()) {
      const added = other.tables[pair]!;
      for (let at = 0; at < table.length; at++) table[at]! += weight * added[at]!;
    }
    return new Correlations(this.baselines, this.stepMetres, tables);
  }

  /** The response of the array when it is steered this way. */
  powerToward(direction: Vector): number {
    let power = 0;
    for (let pair = 0; pair < this.tables.length; pair++) power += this.valueAt(pair, this.stepsOf(pair, direction));
    return power;
  }

  /** How far each pair's own peak lies from where this direction puts it. A pair that hears nothing gives 0. */
  misfitsMetres(direction: Vector): number[] {
    let bend = 0;
    const slopes = this.tables.map((_, pair) => {
      const [before, here, after] = [-1, 0, 1].map((by) => this.valueAt(pair, this.stepsOf(pair, direction) + by));
      bend += (2 * here! - before! - after!) / this.tables.length;
      return (after! - before!) / 2;
    });
    return slopes.map((slope) => (this.stepMetres * slope) / bend);
  }

  private stepsOf(pair: number, direction: Vector): number {
    const baseline = this.baselines[pair]!;
    return (baseline[0] * direction[0] + baseline[1] * direction[1] + baseline[2] * direction[2]) / this.stepMetres;
  }

  /** By Catmull and Rom's cubic. */
  private valueAt(pair: number, steps: number): number {
    const table = this.tables[pair]!;
    const place = steps + (table.length - 1) / 2;
    const at = Math.floor(place);
    const share = place - at;
    const a = table[at - 1]!;
    const b = table[at]!;
    const c = table[at + 1]!;
    const d = table[at + 2]!;
    return b + 0.5 * share * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)));
  }
}
