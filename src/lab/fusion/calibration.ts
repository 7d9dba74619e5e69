// Makes the fused score mean what it says, and measures whether it does.
import { logit, mean, sigmoid, sum } from '../../core/numbers.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { FusionModel } from '../../fusion/model.js';
import { momentsOf } from './moments.js';

export interface Outcome {
  readonly score: number;
  readonly isDrone: boolean;
}

export interface Peak {
  startSeconds: number;
  endSeconds: number;
  score: number;
  isAlarming: boolean;
}

/** Platt's scaling of log-odds. */
export interface Calibration {
  readonly slope: number;
  readonly offset: number;
}

export interface Reliability {
  /** Those that hold a case. */
  readonly bins: readonly { readonly meanScore: number; readonly droneShare: number; readonly count: number }[];
  /** The mean gap between the two, weighted by count. */
  readonly calibrationError: number | undefined;
}

const STRETCH_SECONDS = 10;
const BIN_EDGES = [0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.97, Infinity];
const NEWTON_STEPS = 50;
/** Pulls towards no change, so that few cases, or cases that never overlap, cannot give certainty. */
const PRIOR_WEIGHT = 1;

/** An incident shows its highest score, so that is what is calibrated: one for each stretch, from its first suspicion. */
export async function peakScores(model: FusionModel, steps: readonly SensorStep[]): Promise<Peak[]> {
  const peaks: Peak[] = [];
  for (const moment of momentsOf(steps)) {
    const { timeSeconds, isAlarming } = moment;
    const { score } = await model.judge(moment);
    const peak = { startSeconds: timeSeconds, endSeconds: timeSeconds, score, isAlarming };
    const last = peaks.at(-1);
    if (!last || timeSeconds - last.startSeconds > STRETCH_SECONDS) peaks.push(peak);
    else {
      last.endSeconds = timeSeconds;
      last.score = Math.max(score, last.score);
      last.isAlarming ||= isAlarming;
    }
  }
  return peaks;
}

export function fitCalibration(cases: readonly Outcome[]): Calibration {
  // From even odds, where the loss is steepest, Newton's steps do not overshoot.
  let [slope, offset] = [0, 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [bySlope, byOffset] = [PRIOR_WEIGHT * (slope - 1), PRIOR_WEIGHT * offset];
    let [xx, x1, ones] = [PRIOR_WEIGHT, 0, PRIOR_WEIGHT];
    for (const { score, isDrone } of cases) {
      const logOdds = logit(score);
      const chance = sigmoid(slope * logOdds + offset);
      const [error, curvature] = [chance - Number(isDrone), chance * (1 - chance)];
      bySlope += error * logOdds;
      byOffset += error;
      xx += curvature * logOdds ** 2;
      x1 += curvature * logOdds;
      ones += curvature;
    }
    const determinant = xx * ones - x1 ** 2;
    slope -= (ones * bySlope - x1 * byOffset) / determinant;
    offset -= (xx * byOffset - x1 * bySlope) / determinant;
  }
  return { slope, offset };
}

export function reliabilityOf(outcomes: readonly Outcome[]): Reliability {
  const bins = BIN_EDGES.slice(1)
    .map((top, at) => outcomes.filter(({ score }) => score >= BIN_EDGES[at]! && score < top))
    .filter((cases) => cases.length > 0)
    .map((cases) => ({
      meanScore: mean(cases.map(({ score }) => score)),
      droneShare: mean(cases.map(({ isDrone }) => Number(isDrone))),
      count: cases.length,
    }));
  const gaps = bins.map(
    ({ meanScore, droneShare, count }) => (count * Math.abs(meanScore - droneShare)) / outcomes.length,
  );
  return { bins, calibrationError: bins.length > 0 ? sum(gaps) : undefined };
}
