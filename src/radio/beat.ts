// Whether bursts start on a clock. A hopper is heard only when it visits the band, so most beats may be missing.
import { quantile } from '../core/numbers.js';
import { type Burst, blurSecondsOf } from './burst.js';

export interface Beat {
  readonly periodSeconds: number;
  /** The log of how much likelier the gaps are on this beat than at random. */
  readonly evidence: number;
}

export interface Gaps {
  readonly seconds: readonly number[];
  /** How well a gap is known. */
  readonly errorSeconds: number;
}

/** Bluetooth of every kind keeps to slots of this length. */
export const BLUETOOTH_SLOT_SECONDS = 625e-6;
const MOST_SLOTS = 100;
const SHORTEST_PERIOD_SECONDS = 0.7e-3;
const MOST_BEATS_IN_SHORT_GAP = 10;
/** The share of gaps that may be off the beat: a stranger's burst, or one whose start was hidden. */
const STRAY_SHARE = 0.2;

export function gapsOf(bursts: readonly Burst[]): Gaps {
  const timed = bursts.filter((burst) => !burst.isSteady).sort((a, b) => a.startSeconds - b.startSeconds);
  const seconds = timed.flatMap((burst, index) => {
    const before = timed[index - 1];
    return before?.capture === burst.capture && burst.startSeconds >= before.endSeconds
      ? burst.startSeconds - before.startSeconds
      : [];
  });
  return { seconds, errorSeconds: 10e-6 + Math.SQRT2 * quantile(bursts.map(blurSecondsOf), 0.5) };
}

export function evidenceFor({ seconds, errorSeconds }: Gaps, periodSeconds: number): number {
  // A beat that is hardly longer than the error fits any gaps at all.
  if (periodSeconds < 4 * errorSeconds) return 0;
  const height = ((1 - STRAY_SHARE) * periodSeconds) / (errorSeconds * Math.sqrt(2 * Math.PI));
  let evidence = 0;
  for (const gap of seconds) {
    const miss = (gap - Math.max(1, Math.round(gap / periodSeconds)) * periodSeconds) / errorSeconds;
    evidence +=
      Math.abs(miss) > 5 ? Math.log(STRAY_SHARE) : Math.log(STRAY_SHARE + height * Math.exp(-0.5 * miss * miss));
  }
  return evidence;
}

export function beatOf(gaps: Gaps): Beat | undefined {
  const sorted = gaps.seconds.toSorted((a, b) => a - b);
  let best: Beat | undefined;
  for (const gap of new Set([0, 0.15, 0.35, 0.6].map((share) => sorted[Math.floor(share * sorted.length)] ?? 0))) {
    for (let beats = 1; beats <= MOST_BEATS_IN_SHORT_GAP && gap / beats > SHORTEST_PERIOD_SECONDS; beats++) {
      const periodSeconds = refined(gap / beats, beats, sorted, gaps.errorSeconds);
      // The gap that suggested the period fits it for nothing, so its part is taken back.
      const evidence = evidenceFor(gaps, periodSeconds) - Math.log(periodSeconds / gaps.errorSeconds);
      if (evidence > (best?.evidence ?? 0)) best = { periodSeconds, evidence };
    }
  }
  return best;
}

/** The evidence for whichever whole number of Bluetooth's slots suits the gaps best. */
export function evidenceForSlots(gaps: Gaps): number {
  let best = 0;
  for (let slots = 1; slots <= MOST_SLOTS; slots++)
    best = Math.max(best, evidenceFor(gaps, slots * BLUETOOTH_SLOT_SECONDS));
  return best;
}

/** A least-squares fit that takes in ever longer gaps as the period gets surer. */
function refined(guessSeconds: number, guessBeats: number, sorted: readonly number[], errorSeconds: number): number {
  let period = guessSeconds;
  let weight = guessBeats ** 2;
  for (const gap of sorted) {
    const beats = Math.round(gap / period);
    if ((gap - beats * period) ** 2 > 9 * errorSeconds ** 2 * (1 + beats ** 2 / weight)) continue;
    period = (period * weight + gap * beats) / (weight + beats ** 2);
    weight += beats ** 2;
  }
  return period;
}
