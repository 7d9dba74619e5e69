// Where the camera has said that it pointed, so that a delayed picture can be placed in the sky.
import { type Aim, turnDegrees } from '../../core/angles.js';
import { degreesBetween } from './directions.js';

const KEPT_SECONDS = 6;

export class PoseLog {
  private readonly poses: { timeSeconds: number; direction: Aim }[] = [];

  get latest(): Aim {
    return this.poses.at(-1)!.direction;
  }

  add(timeSeconds: number, direction: Aim): void {
    this.poses.push({ timeSeconds, direction });
    while (this.poses.length > 1 && this.poses[1]!.timeSeconds < timeSeconds - KEPT_SECONDS) this.poses.shift();
  }

  at(timeSeconds: number): Aim {
    const index = this.poses.findLastIndex((pose) => pose.timeSeconds <= timeSeconds);
    const [before, after] = [this.poses[index], this.poses[index + 1]];
    if (!before || !after) return (before ?? after)!.direction;
    const share = (timeSeconds - before.timeSeconds) / (after.timeSeconds - before.timeSeconds);
    const [from, to] = [before.direction, after.direction];
    return {
      azimuthDegrees: from.azimuthDegrees + share * turnDegrees(from.azimuthDegrees, to.azimuthDegrees),
      elevationDegrees: from.elevationDegrees + share * (to.elevationDegrees - from.elevationDegrees),
    };
  }

  turnedDegrees(fromSeconds: number, toSeconds: number): number {
    return degreesBetween(this.at(fromSeconds), this.at(toSeconds));
  }
}
