// An object that the whole-frame network follows, because it is too near for the patch network to make sense of.
import { centreOf, distanceBetween, type Point } from '../../core/box.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { mean, softmax } from '../../core/numbers.js';
import type { View } from '../scene.js';
import type { Glimpse } from '../sighting.js';
import type { Judgement, Trail } from '../subject.js';
import { KEPT_SECONDS } from '../track.js';
import type { Opinion } from './opinions.js';

const COAST_SECONDS = 1.2;
const JUDGED_GLIMPSES = 4;
/** How far it can get, in its own lengths: at once, since boxes wander, and in a second. */
const [SLACK_LENGTHS, LENGTHS_PER_SECOND] = [0.5, 4];
const MOST_SIZE_RATIO = 2.5;

export class NearTrack implements Trail, Judgement {
  readonly sightings: Glimpse[] = [];

  get last(): Glimpse {
    return this.sightings.at(-1)!;
  }

  get credibility(): number | undefined {
    return this.sightings.length > 1 ? mean(this.recent.map(({ presence }) => presence)) : undefined;
  }

  get classProbabilities(): number[] {
    return softmax(CAMERA_CLASSES.map((_, name) => mean(this.recent.map(({ classLogits }) => classLogits[name]!))));
  }

  private get recent(): Glimpse[] {
    return this.sightings.slice(-JUDGED_GLIMPSES);
  }

  isLostAt(timeSeconds: number): boolean {
    return timeSeconds - this.last.timeSeconds > COAST_SECONDS;
  }

  /** As a share of how far it can have got. Over 1, the opinion is of something else. */
  distanceTo({ box }: Opinion, timeSeconds: number): number {
    const [length, ownLength] = [box, this.last.box].map(({ width, height }) => Math.max(width, height)) as [
      number,
      number,
    ];
    if (Math.max(length / ownLength, ownLength / length) > MOST_SIZE_RATIO) return Infinity;
    const reach = ownLength * (SLACK_LENGTHS + LENGTHS_PER_SECOND * (timeSeconds - this.last.timeSeconds));
    return distanceBetween(centreOf(box), centreOf(this.last.box)) / reach;
  }

  extend(opinion: Opinion, { timeSeconds, offset }: View): void {
    const centre: Point = centreOf(opinion.box);
    this.sightings.push({ ...opinion, timeSeconds, offset, blob: { centre } });
    while (timeSeconds - this.sightings[0]!.timeSeconds > KEPT_SECONDS) this.sightings.shift();
  }
}
