// Keeps a stream's clock in step with the real one: it holds back what comes early, and drops what is late.
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.js';

/** A `stream` cannot be held back, but can be opened afresh. A `pipe` may be live, or may be a file poured in. */
export type Supply = 'recording' | 'pipe' | 'stream';

export interface Clock {
  /** Never steps. */
  seconds(): number;
  sleep(seconds: number): Promise<void>;
}

export function realClock(signal: AbortSignal): Clock {
  return { seconds: () => performance.now() / 1000, sleep: (seconds) => sleep(1000 * seconds, undefined, { signal }) };
}

export const LATE_SECONDS = { frames: 0.5, samples: 0.75 };
/** Cameras that start together cost more at first than later, and catch up by themselves. */
const GRACE = { seconds: 8, lateSeconds: 1.5 };
/** What comes in a burst after a wait is late through no fault of ours, and gets a while to be worked through. */
const BURST = { waitSeconds: 0.25, seconds: 1 };
/** Samples are dropped in one run, since each break costs their detector more than its length. */
const CAUGHT_UP_SECONDS = 0.15;
/** However late they are, some frames are looked at. */
const LATE_FRAME_SECONDS = 0.25;
const FEWEST_FRAMES_A_SECOND = 5;
const MOST_BEHIND_SECONDS = 3;
/** How far a source may run ahead before it is held back. A live one does so as it starts. */
const HEAD_START_SECONDS: Readonly<Record<Supply, number>> = { recording: 0, pipe: 2.5, stream: Infinity };
/** Covers any crystal, and 29.97 frames a second stamped as 30. */
const DRIFT = 0.002;
const STEADY_SECONDS = 0.03;
const WARM_UP_COUNT = 3;
const JUDGED_SECONDS = 3;

interface Second {
  readonly startSeconds: number;
  leastLag: number;
  taken: number;
  dropped: number;
}

export class Pace {
  supply: Supply = 'stream';
  readCount = 0;
  droppedCount = 0;
  /** So much is being dropped that a drone could pass unseen. */
  isOverloaded = false;
  /** The real clock less the stream's, for what arrives with no delay. */
  private offset = 0;
  private firstSeconds: number | undefined;
  private askedSeconds: number | undefined;
  private burst = { lag: 0, endSeconds: 0 };
  private headStartUsed = 0;
  /** Delay that has been put down to the stream's clock, though it may be a backlog out of sight. */
  private excused = 0;
  private isDropping = false;
  /** When the work on the last one that was taken had ended. */
  private restingSeconds: number | undefined;
  private seconds: Second[] = [];

  constructor(
    private readonly unit: keyof typeof LATE_SECONDS,
    private readonly clock: Clock,
  ) {}

  /** How long ago that moment of the stream was. */
  ageOf(streamSeconds: number): number {
    return this.clock.seconds() - this.offset - streamSeconds;
  }

  /** For a reader to call as it starts to wait for more. */
  ask(): void {
    this.askedSeconds = this.clock.seconds();
  }

  /** Whether to use what is complete at this time of the stream. A source that knows its backlog says so. */
  async admit(streamSeconds: number, backlogSeconds?: number): Promise<boolean> {
    const isWarmingUp = this.readCount < WARM_UP_COUNT;
    if (this.readCount === 0 || (isWarmingUp && this.ageOf(streamSeconds) > 0))
      this.offset += this.ageOf(streamSeconds);
    if (backlogSeconds === undefined) await this.waitFor(streamSeconds);
    else this.offset += this.ageOf(streamSeconds) - backlogSeconds;
    const [lag, now] = [this.ageOf(streamSeconds), this.clock.seconds()];
    this.firstSeconds ??= now;
    if (now - (this.askedSeconds ?? now) > BURST.waitSeconds) {
      this.burst = { lag: Math.min(lag + BURST.waitSeconds, MOST_BEHIND_SECONDS), endSeconds: now + BURST.seconds };
    }
    const isTaken = this.takes(lag, now);
    if (isTaken) this.restingSeconds = undefined;
    else this.droppedCount++;
    this.readCount++;
    this.tally(lag, now, isTaken);
    return isTaken;
  }

  private async waitFor(streamSeconds: number): Promise<void> {
    const early = -this.ageOf(streamSeconds);
    if (early <= 0) return;
    const isJump = early > MOST_BEHIND_SECONDS && this.supply === 'pipe';
    const allowed = isJump ? early : Math.min(early, Math.max(0, HEAD_START_SECONDS[this.supply] - this.headStartUsed));
    this.offset -= allowed;
    this.excused = Math.max(0, this.excused - allowed);
    if (!isJump) this.headStartUsed += allowed;
    if (early > allowed) await this.clock.sleep(early - allowed);
  }

  private lateSeconds(now: number): number {
    const hasGrace = this.unit === 'frames' && now - this.firstSeconds! < GRACE.seconds;
    return hasGrace ? GRACE.lateSeconds : LATE_SECONDS[this.unit];
  }

  private takes(lag: number, now: number): boolean {
    this.restingSeconds ??= now;
    if (now < this.burst.endSeconds && lag < this.burst.lag) return true;
    if (this.unit === 'frames') return lag < this.lateSeconds(now) || now - this.restingSeconds >= LATE_FRAME_SECONDS;
    this.isDropping = lag > (this.isDropping ? CAUGHT_UP_SECONDS : this.lateSeconds(now));
    return !this.isDropping;
  }

  private tally(lag: number, now: number, isTaken: boolean): void {
    let second = this.seconds.at(-1);
    if (!second || now - second.startSeconds >= 1) {
      if (this.seconds.length === JUDGED_SECONDS) this.judge(lag, now);
      second = { startSeconds: now, leastLag: Infinity, taken: 0, dropped: 0 };
      this.seconds = [...this.seconds.slice(1 - JUDGED_SECONDS), second];
    }
    second.leastLag = Math.min(second.leastLag, lag);
    second[isTaken ? 'taken' : 'dropped']++;
  }

  private judge(lag: number, now: number): void {
    const [first, earlier, last] = this.seconds as [Second, Second, Second];
    const total = (key: 'taken' | 'dropped'): number => first[key] + earlier[key] + last[key];
    const isSparse = this.unit === 'samples' || total('taken') < FEWEST_FRAMES_A_SECOND * (now - first.startSeconds);
    this.isOverloaded = isSparse && total('dropped') > total('taken');
    if (total('dropped') === 0) {
      this.offset += Math.min(DRIFT, Math.max(0, last.leastLag));
      // A pipe's clock may also be the faster one.
      if (this.supply === 'pipe') this.headStartUsed = Math.max(0, this.headStartUsed - 2 * DRIFT);
    }
    const isCatchingUp = last.leastLag < earlier.leastLag - STEADY_SECONDS;
    if (Math.min(earlier.leastLag, last.leastLag, lag) < this.lateSeconds(now) || isCatchingUp) return;
    const isFarBehind = this.excused + last.leastLag > MOST_BEHIND_SECONDS;
    if (isFarBehind && this.supply === 'stream') {
      throw new InputError(
        'it falls behind: this machine cannot decode it in time, or its timestamps are wrong (try clock: arrival)',
      );
    }
    // A delay that dropping does not shorten is a step in the stream's clock.
    if (isFarBehind || last.leastLag < earlier.leastLag + STEADY_SECONDS) this.excuse(last.leastLag);
  }

  private excuse(delay: number): void {
    this.offset += delay;
    if (this.supply === 'stream') this.excused += delay;
    if (this.supply === 'pipe') this.headStartUsed -= delay;
    for (const second of this.seconds) second.leastLag -= delay;
  }
}
