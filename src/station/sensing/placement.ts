import type { Sensor } from '../../core/evidence.js';

/** A thread costs memory, so light sources are not spread thinner than this. */
const LIGHT_PER_THREAD = 3;

/** Groups sources by thread. Heavy ones block theirs for tens of milliseconds, so light ones never share with them. */
export function placeOnThreads<T extends { readonly sensor: Sensor }>(sources: readonly T[], coreCount: number): T[][] {
  const isHeavy = ({ sensor }: T): boolean => sensor === 'visible' || sensor === 'rf';
  const deal = (all: readonly T[], perThread: number): T[][] => {
    const count = Math.min(coreCount, Math.ceil(all.length / perThread));
    return Array.from({ length: count }, (_, thread) => all.filter((_, place) => place % count === thread));
  };
  return [
    ...deal(sources.filter(isHeavy), 1),
    ...deal(
      sources.filter((source) => !isHeavy(source)),
      LIGHT_PER_THREAD,
    ),
  ];
}
