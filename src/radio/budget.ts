// Decides which bursts get a close look. On a busy band, the common sizes are sampled and the rare ones always examined.
import type { Burst } from './burst.js';
import { examinedCount } from './modulation.js';

/** Work is counted in samples transformed. Each sample received earns this much. */
const EARNED_PER_SAMPLE = 0.16;
/** Enough for every burst of a short recording. */
const MOST_SAVED = 2.5e6;
/** One or two bursts of these sizes can raise an alarm, so their work counts for less: DroneID's, a part of it, and its controller's. */
const WANTED = [
  { seconds: [0.52e-3, 0.72e-3], bandwidthHz: [8.2e6, 9.7e6], weight: 0.05 },
  { seconds: [0.3e-3, 0.8e-3], bandwidthHz: [2.5e6, 11.5e6], weight: 0.3 },
  { seconds: [0.43e-3, 0.58e-3], bandwidthHz: [0.85e6, 2.5e6], weight: 0.4 },
] as const;
/** Bursts of one shape but not of one strength come from different emitters, and a loud one must not starve a faint one. */
const LOUD_DB = 8;
const OVERHEAD = 1500;
const MEMORY_SECONDS = 0.5;

const isIn = (value: number, [low, high]: readonly [number, number]): boolean => value > low && value < high;

export class Budget {
  private saved = MOST_SAVED;
  /** The work lately spent on each size and strength of burst. */
  private readonly spent = new Map<number, number>();

  earn(sampleCount: number, rateHz: number): void {
    this.saved = Math.min(MOST_SAVED, this.saved + EARNED_PER_SAMPLE * sampleCount);
    const kept = Math.exp(-sampleCount / rateHz / MEMORY_SECONDS);
    for (const [size, work] of this.spent) this.spent.set(size, work * kept);
  }

  choose(bursts: readonly Burst[], rateHz: number): Burst[] {
    const due = new Map(this.spent);
    const queue = bursts.map((burst) => {
      const [seconds, bandwidthHz] = [burst.sampleCount / rateHz, burst.highOffsetHz - burst.lowOffsetHz];
      const count = examinedCount(burst.sampleCount, rateHz, bandwidthHz);
      const work = OVERHEAD + count * (1 + (5 * Math.min(bandwidthHz, 12e6)) / rateHz);
      const wanted = WANTED.findIndex((size) => isIn(seconds, size.seconds) && isIn(bandwidthHz, size.bandwidthHz));
      // Scraps of larger things come in every size, and all count as one.
      const isScrap = burst.outline.flanks[1] > 0.4 || (burst.outline.hiddenFlankShare > 0.3 && burst.snrDb < 6);
      const usualSize = isScrap
        ? WANTED.length
        : 64 * Math.round(Math.log2(bandwidthHz)) + Math.round(Math.log2(seconds));
      const size = 2 * (wanted < 0 ? usualSize : wanted) + Number(burst.snrDb > LOUD_DB);
      const weight = WANTED[wanted]?.weight ?? 1;
      due.set(size, (due.get(size) ?? 0) + work);
      return { burst, work, size, weight, turn: due.get(size)! * weight };
    });
    const chosen: Burst[] = [];
    for (const { burst, work, size, weight } of queue.sort((a, b) => a.turn - b.turn)) {
      // The more a size has had, the more it must leave for the others.
      if (this.saved < 2 * (this.spent.get(size) ?? 0) * weight) continue;
      this.saved -= work;
      this.spent.set(size, (this.spent.get(size) ?? 0) + work);
      chosen.push(burst);
    }
    return chosen;
  }
}
