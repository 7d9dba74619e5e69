// Figures that any sensor's evaluation shares. One that has no cases to be measured on is `undefined`.
import { sum } from '../../core/numbers.js';

export interface Counts {
  readonly hits: number;
  readonly falseAlarms: number;
  readonly misses: number;
}

export interface Rates extends Counts {
  readonly precision: number | undefined;
  readonly recall: number | undefined;
  readonly f1: number | undefined;
}

export function share(part: number, whole: number): number | undefined {
  return whole === 0 ? undefined : part / whole;
}

/** Pools the counts, so every case weighs the same. */
export function ratesOf(parts: Iterable<Counts>): Rates {
  let [hits, falseAlarms, misses] = [0, 0, 0];
  for (const part of parts) {
    hits += part.hits;
    falseAlarms += part.falseAlarms;
    misses += part.misses;
  }
  return {
    hits,
    falseAlarms,
    misses,
    precision: share(hits, hits + falseAlarms),
    recall: share(hits, hits + misses),
    f1: share(2 * hits, 2 * hits + falseAlarms + misses),
  };
}

export function meanOfKnown(values: readonly (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return share(sum(known), known.length);
}
