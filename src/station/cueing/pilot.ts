// Runs one camera for as long as its connection lasts: reads its pose, and passes the director's aim on.

import type { Aim } from '../../core/angles.js';
import type { SensorReport } from '../types.js';
import type { CueingConfig } from './config.js';
import { degreesBetween } from './directions.js';
import { type CameraState, Director } from './director.js';
import type { Head } from './head.js';
import { PoseLog } from './pose-log.js';

export const STEP_SECONDS = 0.1;
/** An idle camera is asked this often, to learn early that it is dead. */
const IDLE_POLL_SECONDS = 1;
/** The tracker copes with this share of the field of view in a step. After more, it takes clouds for arrivals. */
const GENTLE_SHARE = 0.04;
/** A camera that stays put for this long, this far from its aim, is jammed or does not report its pose. */
const [STUCK_SECONDS, STUCK_DEGREES] = [4, 5];
const HOME_RETRY_SECONDS = 9;

export class Pilot {
  private readonly poses = new PoseLog();
  private readonly director: Director;
  private polledSeconds = -Infinity;
  /** When it was last told to move, or seen to. */
  private activeSeconds = -Infinity;
  private order: { aim: Aim; goal: Aim } | undefined;
  private strandedSeconds: number | undefined;
  private isStuck = false;
  private homeFault: string | undefined;
  private sentHomeSeconds = -Infinity;
  /** At first it may be wherever a crash left it. */
  private isAway = true;

  constructor(
    private readonly head: Head,
    private readonly config: CueingConfig,
    private readonly nowSeconds: () => number,
    private readonly skipPictures: (seconds: number) => void,
  ) {
    this.director = new Director(config, this.poses);
  }

  /** A fault that does not stop it from trying. */
  get problem(): string | undefined {
    return this.isStuck ? 'does not turn as it is told, or does not report its position' : this.homeFault;
  }

  hear(report: SensorReport): void {
    this.director.hear(report, this.nowSeconds());
  }

  async step(camera: CameraState): Promise<void> {
    const nowSeconds = this.nowSeconds();
    const isEngaged = this.director.isEngaged(nowSeconds, camera);
    const isActive = isEngaged || nowSeconds - this.activeSeconds < IDLE_POLL_SECONDS + this.config.latencySeconds;
    if (isActive || Math.abs(nowSeconds - this.polledSeconds) >= IDLE_POLL_SECONDS) await this.poll();
    if (!isEngaged) return this.goHome();
    const aim = this.director.aimAt(this.nowSeconds(), camera);
    if (!aim || aim === this.order?.aim) return;
    this.isAway = true;
    this.order = { aim, goal: await this.head.turnTo(aim) };
  }

  async goHome(): Promise<void> {
    const isRetryDue = this.homeFault && Math.abs(this.nowSeconds() - this.sentHomeSeconds) >= HOME_RETRY_SECONDS;
    if (!this.isAway && !isRetryDue) return;
    [this.isAway, this.order, this.strandedSeconds] = [false, undefined, undefined];
    this.activeSeconds = this.sentHomeSeconds = this.nowSeconds();
    // If it is the connection that has failed, the next poll will say so.
    this.homeFault = await this.head.goHome().then(
      () => undefined,
      (error: Error) => `will not go home (${error.message}): give it a home position, or set home in the site file`,
    );
  }

  private async poll(): Promise<void> {
    const { poses, config } = this;
    const askedSeconds = this.nowSeconds();
    const direction = await this.head.direction();
    const [earlierSeconds, nowSeconds] = [this.polledSeconds, (askedSeconds + this.nowSeconds()) / 2];
    this.polledSeconds = nowSeconds;
    poses.add(nowSeconds, direction);
    const takenSeconds = nowSeconds - Math.max(STEP_SECONDS, config.latencySeconds);
    if (poses.turnedDegrees(takenSeconds, takenSeconds + STEP_SECONDS) > GENTLE_SHARE * config.fieldOfViewDegrees) {
      // A little over a step, so that a late step leaves no gap.
      this.skipPictures(1.3 * STEP_SECONDS);
    }
    if (poses.turnedDegrees(earlierSeconds, nowSeconds) > 0.1) {
      [this.isStuck, this.strandedSeconds, this.activeSeconds] = [false, undefined, nowSeconds];
    } else if (this.order && degreesBetween(direction, this.order.goal) > STUCK_DEGREES) {
      this.strandedSeconds ??= nowSeconds;
      this.isStuck ||= nowSeconds - this.strandedSeconds > STUCK_SECONDS;
    }
  }
}
