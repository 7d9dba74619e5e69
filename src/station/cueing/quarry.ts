// The thing being followed: where it has been seen, where that leads, and whether it is a drone after all.

import { type Aim, unitVectorOf, type Vector } from '../../core/angles.js';
import type { Box } from '../../core/box.js';
import { dot, mean } from '../../core/numbers.js';
import { directionInPicture, type PictureSize, type Pose } from '../../fusion/bearings/camera.js';
import type { SensorReport } from '../types.js';
import { aimOf, degreesBetween } from './directions.js';

/** Something in one picture that is worth turning to. */
export interface Glimpse {
  readonly direction: Aim;
  readonly isEvidence: boolean;
  /** If not, it is some aircraft. A first opinion often takes a drone in straight flight for an airplane. */
  readonly isDroneLike: boolean;
}

/** With a bearing behind it, a cue needs less than an alarm does. */
const LEAST_SCORES = { drone: 0.3, aircraft: 0.5 };
/** It is given up when it has looked like no drone for this long. */
const DOUBT_SECONDS = 2.5;
/** Long enough to span the blind moment after a turn. */
const MEMORY_SECONDS = 1;
/** In seconds squared. It holds the speed near zero until the sightings span about a tenth of a second. */
const SPEED_DAMPING = 0.002;
/** How far from where it is expected it may turn up, in fields of view. */
const GATE = { share: 0.08, sharePerSecond: 0.2 };

/** The likeliest first. */
export function glimpsesOf(report: SensorReport, pose: Pose, picture: PictureSize): Glimpse[] {
  const glimpse = (box: Box | undefined, isEvidence: boolean, isDroneLike: boolean): Glimpse[] => {
    if (!box) return [];
    const { azimuthDegrees, elevationDegrees } = directionInPicture(pose, picture, box);
    return [{ direction: { azimuthDegrees, elevationDegrees: elevationDegrees! }, isEvidence, isDroneLike }];
  };
  const cues = report.cues.toSorted((a, b) => b.scores.drone - a.scores.drone);
  return [
    ...report.evidence.flatMap(({ box }) => glimpse(box, true, true)),
    ...cues.flatMap(({ box, scores }) => {
      const { drone, bird = 0, airplane = 0, helicopter = 0 } = scores;
      const isDroneLike = drone >= Math.max(LEAST_SCORES.drone, bird);
      return isDroneLike || drone + airplane + helicopter >= LEAST_SCORES.aircraft
        ? glimpse(box, false, isDroneLike)
        : [];
    }),
  ];
}

export class Quarry {
  private sightings: { timeSeconds: number; vector: Vector }[] = [];
  private droneLikeSeconds = -Infinity;

  constructor(
    private readonly firstSeconds: number,
    first: Glimpse,
    private readonly fieldOfViewDegrees: number,
  ) {
    this.see(firstSeconds, first);
  }

  get seenSeconds(): number {
    return this.sightings.at(-1)!.timeSeconds;
  }

  get isDisproved(): boolean {
    return this.seenSeconds - Math.max(this.firstSeconds, this.droneLikeSeconds) > DOUBT_SECONDS;
  }

  seemsDrone(timeSeconds: number): boolean {
    return timeSeconds - this.droneLikeSeconds < MEMORY_SECONDS;
  }

  /** The glimpse that is this thing, if any is. */
  recognise(glimpses: readonly Glimpse[], timeSeconds: number): Glimpse | undefined {
    const expected = this.directionAt(timeSeconds);
    const offDegrees = ({ direction }: Glimpse): number => degreesBetween(direction, expected);
    const gateDegrees = this.fieldOfViewDegrees * (GATE.share + GATE.sharePerSecond * (timeSeconds - this.seenSeconds));
    return glimpses.filter((one) => offDegrees(one) < gateDegrees).sort((a, b) => offDegrees(a) - offDegrees(b))[0];
  }

  see(timeSeconds: number, { direction, isDroneLike }: Glimpse): void {
    const recent = this.sightings.filter((sighting) => timeSeconds - sighting.timeSeconds < MEMORY_SECONDS);
    this.sightings = [...recent, { timeSeconds, vector: unitVectorOf(direction) }];
    if (isDroneLike) this.droneLikeSeconds = timeSeconds;
  }

  /** By a straight line through the sightings. */
  directionAt(timeSeconds: number): Aim {
    const offsets = this.sightings.map((sighting) => sighting.timeSeconds - timeSeconds);
    const middle = mean(offsets);
    const times = offsets.map((offset) => offset - middle);
    const along = (axis: 0 | 1 | 2): number => {
      const values = this.sightings.map(({ vector }) => vector[axis]);
      return mean(values) - (middle * dot(times, values)) / (dot(times, times) + SPEED_DAMPING);
    };
    return aimOf([along(0), along(1), along(2)]);
  }
}
