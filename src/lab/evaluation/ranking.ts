import { mean, sum } from '../../core/numbers.js';
import { IOU_THRESHOLDS } from './matching.js';
import { type Counts, meanOfKnown } from './rates.js';

const RECALL_STEPS = 101;

interface Outcome {
  readonly found: { readonly score: number };
  readonly hitBits: number;
  readonly excusedBits: number;
}

/** How often each recording counts: 0 or 1 selects a subset, and more comes of resampling. */
export type Weights = ArrayLike<number>;

/** One class's matched detections over all recordings, from which COCO's average precision follows. */
export class Ranking {
  private readonly labelCounts: number[];
  private readonly hitCounts: number[];
  private readonly falseAlarmCounts: number[];
  private readonly entries: { score: number; recording: number; hitBits: number; excusedBits: number }[] = [];
  private columns?: { recordings: Uint32Array; hitBits: Uint16Array; excusedBits: Uint16Array };

  constructor(
    recordingCount: number,
    private readonly minScore: number,
  ) {
    this.labelCounts = new Array(recordingCount).fill(0);
    this.hitCounts = [...this.labelCounts];
    this.falseAlarmCounts = [...this.labelCounts];
  }

  /** Equal scores rank in the order in which they were added. */
  addFrame(recording: number, labelCount: number, outcomes: readonly Outcome[]): void {
    this.labelCounts[recording]! += labelCount;
    this.columns = undefined;
    for (const { found, hitBits, excusedBits } of outcomes) {
      this.entries.push({ score: found.score, recording, hitBits, excusedBits });
      if (found.score < this.minScore || excusedBits & 1) continue;
      (hitBits & 1 ? this.hitCounts : this.falseAlarmCounts)[recording]!++;
    }
  }

  /** At IoU 0.5 and the minimum score. */
  counts(recording: number): Counts {
    const hits = this.hitCounts[recording]!;
    return { hits, falseAlarms: this.falseAlarmCounts[recording]!, misses: this.labelCounts[recording]! - hits };
  }

  /** The best precision at a recall of at least 0, 0.01, ... 1; `undefined` where there is nothing to recall. */
  precisionCurve(weights: Weights, iouStep = 0): number[] | undefined {
    const labelCount = sum(this.labelCounts.map((count, recording) => count * weights[recording]!));
    if (labelCount === 0) return undefined;
    this.columns ??= this.sortedColumns();
    const { recordings, hitBits, excusedBits } = this.columns;
    const curve = new Float64Array(RECALL_STEPS);
    const bit = 1 << iouStep;
    let [hits, answers, step] = [0, 0, 0];
    for (let rank = 0; rank < recordings.length; rank++) {
      if (excusedBits[rank]! & bit) continue;
      const weight = weights[recordings[rank]!]!;
      answers += weight;
      if (!(hitBits[rank]! & bit) || weight === 0) continue;
      hits += weight;
      while (step < RECALL_STEPS - 1 && hits / labelCount >= (step + 1) * 0.01) step++;
      if (hits / answers > curve[step]!) curve[step] = hits / answers;
    }
    for (let place = RECALL_STEPS - 2; place >= 0; place--) curve[place] = Math.max(curve[place]!, curve[place + 1]!);
    return [...curve];
  }

  averagePrecision(weights: Weights, iouStep = 0): number | undefined {
    const curve = this.precisionCurve(weights, iouStep);
    return curve && mean(curve);
  }

  averagePrecisionOverIous(weights: Weights): number | undefined {
    return meanOfKnown(IOU_THRESHOLDS.map((_, step) => this.averagePrecision(weights, step)));
  }

  private sortedColumns(): NonNullable<Ranking['columns']> {
    const entries = this.entries.sort((a, b) => b.score - a.score);
    return {
      recordings: new Uint32Array(entries.map((entry) => entry.recording)),
      hitBits: new Uint16Array(entries.map((entry) => entry.hitBits)),
      excusedBits: new Uint16Array(entries.map((entry) => entry.excusedBits)),
    };
  }
}
