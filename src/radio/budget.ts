// Decides which bursts get a close look. On a busy band, the common sizes are sampled and the rare ones always examined.
import type { Burst } from './burst.js';
import { examinedCount } from './modulation.js';

/** Work is counted in samples transformed. Each sample received earns this much. */
const EARNED_PER_SAMPLE = 0.16;
/** Enough for every burst of a short recording. */
const MOST_SAVED = 2.5e6;
/** Bursts of DroneID's size come seldom, and one is enough for an alarm, so their work counts for less. */
const DRONEID_WEIGHT = 0.15;
const OVERHEAD = 1500;
const MEMORY_SECONDS = 0.5;

export class Budget {
  private saved = MOST_SAVED;
  /** The work lately spent on each size of burst. */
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
      const isDroneIdSized = seconds > 0.45e-3 && seconds < 0.76e-3 && bandwidthHz > 4e6 && bandwidthHz < 11.5e6;
      // Scraps of larger things come in every size, and all count as one.
      const isScrap = burst.outline.flanks[1] > 0.4 || (burst.outline.hiddenFlankShare > 0.3 && burst.snrDb < 6);
      const usualSize = isScrap ? 1 : 64 * Math.round(Math.log2(bandwidthHz)) + Math.round(Math.log2(seconds));
      const size = isDroneIdSized ? 0 : usualSize;
      due.set(size, (due.get(size) ?? 0) + work);
      return { burst, work, size, turn: due.get(size)! * (isDroneIdSized ? DRONEID_WEIGHT : 1) };
    });
    const chosen: Burst[] = [];
    for (const { burst, work, size } of queue.sort((a, b) => a.turn - b.turn)) {
      // The more a size has had, the more it must leave for the others.
      if (this.saved < 2 * (this.spent.get(size) ?? 0) * (size === 0 ? DRONEID_WEIGHT : 1)) continue;
      this.saved -= work;
      this.spent.set(size, (this.spent.get(size) ?? 0) + work);
      chosen.push(burst);
    }
    return chosen;
  }
}
