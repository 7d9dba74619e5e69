// What a track is: every look that the patch network had at it, weighed together with how it moves.
import { CAMERA_CLASSES } from '../core/evidence.js';
import { clamp, logit, sigmoid, softmax } from '../core/numbers.js';
import type { Session } from '../nn/model.js';
import { type CloseUps, trustIn } from './close-up.js';
import type { Recipe } from './recipes.js';
import type { Views } from './scene.js';
import type { Judgement } from './subject.js';
import type { Track } from './track.js';
import { trackFeatures } from './track-features.js';
import type { Look } from './whole-frame/close-look.js';

export type TrackSession = Session<'motionLogits' | 'targetLogits'>;

/** Old evidence fades, so that a dot that comes close enough to show its shape can change class. */
const MEMORY_SECONDS = 10;
/** Motion is judged again when the track has grown by this share, so often at first and rarely later. */
const REVIEW_GROWTH = 0.15;
/** Motion counts half for a blob of this many pixels: its shape is then clear, and its motion unlike a far target's. */
const RESOLVED_AREA = 60;

/**
 * The weights of the opinions on the class, by which network gives the second opinion. `droneDoubt` comes off a dot's
 * log-odds of a drone: the close-up network has seen so many kinds of drone that it leans that way when it sees little.
 */
const CLASS_WEIGHTS = {
  none: { appearance: 1, motion: 1, second: 0, droneDoubt: 0 },
  closeUp: { appearance: 0.3, motion: 0.9, second: 0.85, droneDoubt: 0.9 },
  closeLook: { appearance: 0.3, motion: 1.2, second: 0.7, droneDoubt: 0 },
};
/** Under this, a track is not worth a second opinion. */
export const LEAST_CREDIBILITY = 0.1;
/** With close looks, the weights of the log-odds of a target. */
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
  private weights = CLASS_WEIGHTS.none;
  private lookedPresence: FadingMean | undefined;
  private readonly secondOpinion = new FadingMean();
  private readonly appearance = new FadingMean();
  private readonly motion = new FadingMean();
  private reviewDueSeconds = 0;

  constructor(
    private readonly track: Track,
    private readonly classifyBy: Recipe['classifyBy'],
    private readonly awaitsLook: boolean,
    private readonly closeUps: CloseUps | undefined,
  ) {}

  get credibility(): number | undefined {
    if (!this.lookedPresence || this.trackedCredibility === undefined)
      return this.awaitsLook ? undefined : this.trackedCredibility;
    const { bias, tracked, look } = TARGET_WEIGHTS;
    return sigmoid(bias + tracked * logit(this.trackedCredibility) + look * this.lookedPresence.at(0));
  }

  get classProbabilities(): number[] {
    const trust = this.weights === CLASS_WEIGHTS.closeUp ? trustIn(this.track.last.box) : 1;
    const [seconded, alone] = [this.classLogits(this.weights), this.classLogits(CLASS_WEIGHTS.none)];
    return softmax(seconded.map((logit, index) => trust * logit + (1 - trust) * alone[index]!));
  }

  private classLogits({ appearance, motion, second, droneDoubt }: typeof CLASS_WEIGHTS.none): number[] {
    const dotness = 1 / (1 + this.track.last.blob.area / RESOLVED_AREA);
    const motionWeight = this.classifyBy === 'history-and-motion' ? motion * dotness : 0;
    return CAMERA_CLASSES.map(
      (name, index) =>
        appearance * this.appearance.at(index) +
        motionWeight * this.motion.at(index) +
        second * this.secondOpinion.at(index) -
        (name === 'drone' ? droneDoubt * dotness : 0),
    );
  }

  addLook({ classLogits, presence }: Look, timeSeconds: number): void {
    this.weights = CLASS_WEIGHTS.closeLook;
    this.secondOpinion.add(classLogits, presence, timeSeconds);
    this.lookedPresence ??= new FadingMean(LOOK_MEMORY_SECONDS);
    this.lookedPresence.add([clamp(logit(presence), -SUREST_LOOK, SUREST_LOOK)], 1, timeSeconds);
  }

  /** Call once for each new sighting of the track. */
  async update(session: TrackSession, views: Views): Promise<void> {
    const { last } = this.track;
    this.appearance.add(last.classLogits, last.presence, last.timeSeconds);
    if (last.timeSeconds >= this.reviewDueSeconds) await this.review(session);
    const closeUp = await this.closeUps?.advance(views, last, (this.trackedCredibility ?? 0) >= LEAST_CREDIBILITY);
    if (!closeUp) return;
    this.weights = CLASS_WEIGHTS.closeUp;
    this.secondOpinion.add(closeUp.classLogits, last.presence * closeUp.seconds, last.timeSeconds);
  }

  private async review(session: TrackSession): Promise<void> {
    const { timeSeconds } = this.track.last;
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
