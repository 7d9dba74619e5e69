// Notices frames too far apart to follow a drone: a time-lapse, or a break in a recording.
import type { Health, Sensor } from '../core/evidence.js';
import { isLong } from './picture-health.js';

/** One frame a second, with room for uneven timestamps. */
const LONGEST_STEP_SECONDS = 1.25;

export class FrameGaps {
  /** The unbroken run of long steps that includes the last one. */
  private run: Health | undefined;
  private isRecurring = false;
  private lastSeconds: number | undefined;

  constructor(private readonly sensor: Sensor) {}

  /** A single break is over by the time that it shows. */
  get problem(): Health['problem'] | undefined {
    return this.run && this.isRecurring && isLong(this.run) ? this.run.problem : undefined;
  }

  /** Returns a fault once it is over. */
  advance(timeSeconds: number): Health[] {
    const { sensor, run, lastSeconds = timeSeconds } = this;
    this.lastSeconds = timeSeconds;
    if (timeSeconds - lastSeconds <= LONGEST_STEP_SECONDS) return this.finish();
    const startSeconds = run?.startSeconds ?? lastSeconds;
    this.run = { type: 'health', sensor, problem: 'sparse', startSeconds, endSeconds: timeSeconds };
    this.isRecurring = run !== undefined;
    return [];
  }

  finish(): Health[] {
    const { run } = this;
    this.run = undefined;
    return run && isLong(run) ? [run] : [];
  }
}
