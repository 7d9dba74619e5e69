// What a track is: every look that the patch network had at it, weighed together with how it moves.
import { CAMERA_CLASSES } from '../core/evidence.js';
import { sigmoid, softmax } from '../core/numbers.js';
import type { Session } from '../nn/model.js';
import type { Recipe } from './recipes.js';
import type { Track } from './track.js';
import { trackFeatures } from './track-features.js';

export type TrackSession = Session<'motionLogits' | 'targetLogits'>;

/** Old evidence fades, so that a dot that comes close enough to show its shape can change class. */
const MEMORY_SECONDS = 10;
/** Motion is judged again when the track has grown by this share, so often at first and rarely later. */
const REVIEW_GROWTH = 0.15;
const APPEARANCE_WEIGHT = 1;
const MOTION_WEIGHT = 1;
/** Motion counts half for a blob of this many pixels: its shape is then clear, and its motion unlike a far target's. */
const RESOLVED_AREA = 60;

class FadingMean {
  private readonly totals = CAMERA_CLASSES.map(() => 0);
  private weight = 0;
  private timeSeconds = 0;

  add(values: ArrayLike<number>, weight: number, timeSeconds: number): void {
    const kept = Math.exp((this.timeSeconds - timeSeconds) / MEMORY_SECONDS);
    for (const index of this.totals.keys()) this.totals[index] = kept * this.totals[index]! + weight * values[index]!;
    this.weight = kept * this.weight + weight;
    this.timeSeconds = timeSeconds;
  }

  at(index: number): number {
    return this.weight > 0 ? this.totals[index]! / this.weight : 0;
  }
}

export class Verdict {
  /** The probability that the track is no clutter; unknown until it is long enough to judge. */
  credibility: number | undefined;
  private readonly appearance = new FadingMean();
  private readonly motion = new FadingMean();
  private reviewDueSeconds = 0;

  constructor(
    private readonly track: Track,
    private readonly classifyBy: Recipe['classifyBy'],
  ) {}

  /** In the order of `CAMERA_CLASSES`, given that it is a target. */
  get classProbabilities(): number[] {
    const motionWeight =
      this.classifyBy === 'history-and-motion' ? MOTION_WEIGHT / (1 + this.track.last.blob.area / RESOLVED_AREA) : 0;
    return softmax(
      CAMERA_CLASSES.map(
        (_, index) => APPEARANCE_WEIGHT * this.appearance.at(index) + motionWeight * this.motion.at(index),
      ),
    );
  }

  /** Call once for each new sighting of the track. */
  async update(session: TrackSession): Promise<void> {
    const { classLogits, presence, timeSeconds } = this.track.last;
    this.appearance.add(classLogits, presence, timeSeconds);
    if (timeSeconds < this.reviewDueSeconds) return;
    const features = trackFeatures(this.track.sightings);
    if (!features) return;
    this.reviewDueSeconds = timeSeconds + REVIEW_GROWTH * features.seconds;
    const { motionLogits, targetLogits } = await session.run({
      motion: Float32Array.from(features.motion),
      credibility: Float32Array.from(features.credibility),
    });
    this.motion.add(motionLogits, features.seconds ** 2, timeSeconds);
    this.credibility = sigmoid(targetLogits[0]!);
  }
}
