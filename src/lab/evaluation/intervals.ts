import { quantile } from '../../core/numbers.js';
import { Random } from '../../core/random.js';

export type Interval = readonly [low: number, high: number];

/**
 * 95% percentile intervals from drawing whole recordings with replacement: neighbouring frames are far
 * too alike to count as separate trials. A single recording gives none. Seeded, so runs repeat.
 */
export function resampledIntervals<Recording, Figure extends string>(
  recordings: readonly Recording[],
  resamples: number,
  measure: (drawn: readonly Recording[]) => Record<Figure, number | undefined>,
): Partial<Record<Figure, Interval>> {
  const draws = new Map<Figure, number[]>();
  const random = new Random(1);
  for (let round = 0; round < resamples && recordings.length > 1; round++) {
    const figures = measure(recordings.map(() => random.pick(recordings)));
    for (const [figure, value] of Object.entries(figures) as [Figure, number | undefined][]) {
      if (!draws.has(figure)) draws.set(figure, []);
      if (value !== undefined) draws.get(figure)!.push(value);
    }
  }
  const intervals: Partial<Record<Figure, Interval>> = {};
  for (const [figure, values] of draws) {
    if (values.length > 0) intervals[figure] = [quantile(values, 0.025), quantile(values, 0.975)];
  }
  return intervals;
}

/** The highest mean that still gives so few chance events 5% of the time. For none it is 3. */
export function poissonUpperBound(count: number): number {
  const chanceOfSoFew = (mean: number): number => {
    let [logTerm, total] = [-mean, 0];
    for (let events = 1; events <= count + 1; logTerm += Math.log(mean / events++)) total += Math.exp(logTerm);
    return total;
  };
  let [low, high] = [count, 2 * count + 4];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (chanceOfSoFew(middle) > 0.05) low = middle;
    else high = middle;
  }
  return high;
}
