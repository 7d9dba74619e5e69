// Shares out the patch network's time. A candidate that was clutter is looked at again ever more rarely,
// so that a busy skyline does not crowd out a faint newcomer.
import { distanceBetween, type Point } from '../core/box.js';
import type { Candidate } from './candidates.js';
import type { View } from './scene.js';

/** For a 320x256 picture. */
const LOOKS_PER_SECOND = 45;
const LOOKS_IN_HAND = 10;
const FIRST_WAIT_SECONDS = 0.15;
const LONGEST_WAIT_SECONDS = 1.2;
/** Known clutter that becomes this many times more salient may have something in front of it. */
const FLARE = 1.8;

interface Clutter {
  /** In the scene. */
  readonly position: Point;
  readonly candidate: Candidate;
  readonly seenSeconds: number;
  readonly waitSeconds: number;
}

export class Scout {
  private clutter: Clutter[] = [];
  private looks: number;
  private lastSeconds: number | undefined;

  /** A larger picture gets `effort` times the looks. */
  constructor(private readonly effort: number) {
    this.looks = LOOKS_IN_HAND * effort;
  }

  /** The candidates worth a look now, strongest first. */
  choose(candidates: readonly Candidate[], view: View): Candidate[] {
    const { timeSeconds } = view;
    const earned = (timeSeconds - (this.lastSeconds ?? timeSeconds)) * LOOKS_PER_SECOND * this.effort;
    this.looks = Math.min(LOOKS_IN_HAND * this.effort, this.looks + earned);
    this.lastSeconds = timeSeconds;
    this.clutter = this.clutter.filter(({ seenSeconds }) => timeSeconds - seenSeconds < 2 * LONGEST_WAIT_SECONDS);
    const chosen: Candidate[] = [];
    for (const candidate of candidates) {
      if (this.looks < 1) break;
      const known = this.clutter[this.indexOf(candidate, view)];
      const isDue =
        !known ||
        timeSeconds >= known.seenSeconds + known.waitSeconds ||
        candidate.saliency > FLARE * known.candidate.saliency;
      if (!isDue) continue;
      chosen.push(candidate);
      this.looks--;
    }
    return chosen;
  }

  reject(candidate: Candidate, view: View): void {
    const index = this.indexOf(candidate, view);
    const waitSeconds =
      index < 0 ? FIRST_WAIT_SECONDS : Math.min(LONGEST_WAIT_SECONDS, 2 * this.clutter[index]!.waitSeconds);
    this.clutter[index < 0 ? this.clutter.length : index] = {
      position: inScene(candidate, view),
      candidate,
      seenSeconds: view.timeSeconds,
      waitSeconds,
    };
  }

  private indexOf(candidate: Candidate, view: View): number {
    const position = inScene(candidate, view);
    const reach = 2 + 1.5 * (1 << candidate.level);
    return this.clutter.findIndex(
      (known) =>
        known.candidate.polarity === candidate.polarity &&
        Math.abs(known.candidate.level - candidate.level) <= 1 &&
        distanceBetween(known.position, position) < reach,
    );
  }
}

export function inScene(point: Point, { offset }: View): Point {
  return { x: point.x - offset.x, y: point.y - offset.y };
}
