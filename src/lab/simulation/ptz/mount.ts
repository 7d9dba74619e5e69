// A pan-tilt mount that pans without end, starts late, and has limited speed and acceleration.
import { type Aim, compassDegrees, turnDegrees } from '../../../core/angles.js';
import { clamp } from '../../../core/numbers.js';

export interface MountTraits {
  /** From an order to the start of the movement. */
  readonly lagSeconds: number;
  readonly panDegreesPerSecond: number;
  readonly tiltDegreesPerSecond: number;
  /** From rest to full speed. */
  readonly rampSeconds: number;
}

const TICK_SECONDS = 0.002;

class Motor {
  goalDegrees: number;
  private speed = 0;

  constructor(
    public degrees: number,
    private readonly topSpeed: number,
    private readonly rampSeconds: number,
  ) {
    this.goalDegrees = degrees;
  }

  get isMoving(): boolean {
    return this.speed !== 0;
  }

  tick(): void {
    const left = turnDegrees(this.degrees, this.goalDegrees);
    const acceleration = this.topSpeed / this.rampSeconds;
    const change = acceleration * TICK_SECONDS;
    if (Math.abs(left) < 0.02 && Math.abs(this.speed) <= 4 * change) {
      [this.degrees, this.speed] = [this.goalDegrees, 0];
      return;
    }
    const wanted = Math.sign(left) * Math.min(this.topSpeed, 0.9 * Math.sqrt(2 * acceleration * Math.abs(left)));
    this.speed += clamp(wanted - this.speed, -change, change);
    this.degrees += this.speed * TICK_SECONDS;
  }
}

export class Mount {
  private readonly pan: Motor;
  private readonly tilt: Motor;
  private readonly orders: { dueSeconds: number; goal: Aim }[] = [];
  private reachedSeconds: number;

  constructor(
    readonly home: Aim,
    private readonly traits: MountTraits,
    private readonly nowSeconds: () => number,
  ) {
    this.pan = new Motor(home.azimuthDegrees, traits.panDegreesPerSecond, traits.rampSeconds);
    this.tilt = new Motor(home.elevationDegrees, traits.tiltDegreesPerSecond, traits.rampSeconds);
    this.reachedSeconds = nowSeconds();
  }

  get heading(): Aim {
    this.catchUp();
    return { azimuthDegrees: compassDegrees(this.pan.degrees), elevationDegrees: this.tilt.degrees };
  }

  get isMoving(): boolean {
    this.catchUp();
    return this.orders.length > 0 || this.pan.isMoving || this.tilt.isMoving;
  }

  moveTo(goal: Aim): void {
    this.orders.push({ dueSeconds: this.nowSeconds() + this.traits.lagSeconds, goal });
  }

  private catchUp(): void {
    for (
      const untilSeconds = this.nowSeconds();
      this.reachedSeconds < untilSeconds;
      this.reachedSeconds += TICK_SECONDS
    ) {
      while (this.orders[0] && this.orders[0].dueSeconds <= this.reachedSeconds) {
        const { goal } = this.orders.shift()!;
        [this.pan.goalDegrees, this.tilt.goalDegrees] = [goal.azimuthDegrees, goal.elevationDegrees];
      }
      this.pan.tick();
      this.tilt.tick();
    }
  }
}
