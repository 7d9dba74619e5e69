// What a track is: every look that the patch network had at it, weighed together with how it moves.
import { CAMERA_CLASSES } from '../core/evidence.js';
import { clamp, logit, sigmoid, softmax } from '../core/numbers.js';
import type { Session } from '../nn/model.js';
import type { Recipe } from './recipes.js';
import type { Judgement } from './subject.js';
import type { Track } from './track.js';
import { trackFeatures } from './track-features.js';
import type { Look } from './whole-frame/close-look.js';

export type TrackSession = Session<'motionLogits' | 'targetLogits'>;

/** Old evidence fades, so that a dot that comes close enough to show its shape can change class. */
const MEMORY_SECONDS = 10;
/** Motion is judged again when the track has grown by this share, so often at first and rarely later. */
const REVIEW_GROWTH = 0.15;
const APPEARANCE_WEIGHT = 1;
const MOTION_WEIGHT = 1;
/** Motion counts half for a blob of this many pixels: its shape is then clear, and its motion unlike a far target's. */
const RESOLVED_AREA = 60;

/** With close looks, the weights of the three opinions on the class, and those of the log-odds of a target. */
const CLASS_WEIGHTS = { appearance: 0.3, motion: 1.2, look: 0.7 };
const TARGET_WEIGHTS = { bias: -2.5, tracked: 0.8, look: 0.7 };
/** Short, so that a track that has slid off its target soon loses its score. */
const LOOK_MEMORY_SECONDS = 0.5;
const SUREST_LOOK = 5;

class FadingMean {
  private readonly totals: number[] = [];
  private weight = 0;
  private timeSeconds = 0;

  constructor(private readonly memorySeconds = MEMORY_SECONDS) {}

  add(values: ArrayLike<number>, weight: number, timeSeconds: number): void {
    const kept = Math.exp((this.timeSeconds - timeSeconds) / this.memorySeconds);
    for (let index = 0; index < values.length; index++)
      this.totals[index] = kept * (this.totals[index] ?? 0) + weight * values[index]!;
    this.weight = kept * this.weight + weight;
    this.timeSeconds = timeSeconds;
  }

  at(index: number): number {
    return this.weight > 0 ? this.totals[index]! / this.weight : 0;
  }
}

export class Verdict implements Judgement {
  /** By the tracker's own networks alone. */
  trackedCredibility: number | undefined;
  private looks: Record<'classes' | 'presence', FadingMean> | undefined;
  private readonly appearance = new FadingMean();
  private readonly motion = new FadingMean();
  private reviewDueSeconds = 0;

  constructor(
    private readonly track: Track,
    private readonly classifyBy: Recipe['classifyBy'],
    private readonly awaitsLook: boolean,
  ) {}

  get credibility(): number | undefined {
    if (!this.looks || this.trackedCredibility === undefined)
      return this.awaitsLook ? undefined : this.trackedCredibility;
    const { bias, tracked, look } = TARGET_WEIGHTS;
    return sigmoid(bias + tracked * logit(this.trackedCredibility) + look * this.looks.presence.at(0));
  }

  get classProbabilities(): number[] {
    const motionWeight =
      this.classifyBy === 'history-and-motion' ? MOTION_WEIGHT / (1 + this.track.last.blob.area / RESOLVED_AREA) : 0;
    const { looks } = this;
    return softmax(
      CAMERA_CLASSES.map((_, index) => {
        const [appearance, motion] = [this.appearance.at(index), motionWeight * this.motion.at(index)];
        if (!looks) return APPEARANCE_WEIGHT * appearance + motion;
        return (
          CLASS_WEIGHTS.appearance * appearance +
          CLASS_WEIGHTS.motion * motion +
          CLASS_WEIGHTS.look * looks.classes.at(index)
        );
      }),
    );
  }

  addLook({ classLogits, presence }: Look, timeSeconds: number): void {
    this.looks ??= { classes: new FadingMean(), presence: new FadingMean(LOOK_MEMORY_SECONDS) };
    this.looks.classes.add(classLogits, presence, timeSeconds);
    this.looks.presence.add([clamp(logit(presence), -SUREST_LOOK, SUREST_LOOK)], 1, timeSeconds);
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
    this.trackedCredibility = sigmoid(targetLogits[0]!);
  }
}
