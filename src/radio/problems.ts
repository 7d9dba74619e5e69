import type { Health, RadioProblem } from '../core/evidence.js';

const SAMPLES_CHECKED = 2000;
/** Of the values at the two extremes. A full-scale sine wave has 13% there. */
const OVERLOADED_SHARE = 0.3;
/** A swing under this is a few steps of a converter whose gain is low, and no sign of clipping. */
const SMALLEST_CLIPPED_SWING = 0.05;
/** A loud neighbour can clip a block or two without making the receiver deaf. */
const SHORTEST_PROBLEM_SECONDS = 0.5;

export function problemOf(samples: Float32Array): RadioProblem | undefined {
  if (isConstant(samples)) return samples[0] === 0 && samples[1] === 0 ? 'no-signal' : 'stuck';
  // An odd stride visits I and Q alike.
  const stride = Math.floor(samples.length / SAMPLES_CHECKED) | 1;
  let [lowest, highest, count, extremes] = [Infinity, -Infinity, 0, 0];
  for (let at = 0; at < samples.length; at += stride, count++) {
    lowest = Math.min(lowest, samples[at]!);
    highest = Math.max(highest, samples[at]!);
  }
  const near = 0.01 * (highest - lowest);
  for (let at = 0; at < samples.length; at += stride) {
    if (samples[at]! < lowest + near || samples[at]! > highest - near) extremes++;
  }
  return highest - lowest > SMALLEST_CLIPPED_SWING && extremes > OVERLOADED_SHARE * count ? 'overloaded' : undefined;
}

function isConstant(samples: Float32Array): boolean {
  for (let at = 2; at < samples.length; at++) if (samples[at] !== samples[at - 2]) return false;
  return true;
}

/** Joins blocks with the same problem into health records. */
export class ProblemLog {
  private open: Health | undefined;
  private hasWorked = false;

  /** A fault that has lasted long enough to count, and is still going on. */
  get lasting(): Health['problem'] | undefined {
    const { open } = this;
    return open && open.endSeconds - open.startSeconds >= SHORTEST_PROBLEM_SECONDS ? open.problem : undefined;
  }

  note(problem: RadioProblem | undefined, startSeconds: number, endSeconds: number): Health[] {
    this.hasWorked ||= problem === undefined;
    const ended = problem === this.open?.problem ? [] : this.finish();
    const since = this.open?.startSeconds ?? startSeconds;
    this.open = problem && { type: 'health', sensor: 'rf', problem, startSeconds: since, endSeconds };
    return ended;
  }

  /** However short a recording is, one that never worked says so. */
  finish(): Health[] {
    const { open } = this;
    this.open = undefined;
    if (!open) return [];
    const isDead = open.problem === 'no-signal' || open.problem === 'stuck';
    return isDead || !this.hasWorked || open.endSeconds - open.startSeconds >= SHORTEST_PROBLEM_SECONDS ? [open] : [];
  }
}
