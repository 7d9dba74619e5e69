// A track as it is reported: its detections, with hindsight, and its evidence for an alarm, without.
import { type Box, boxAround, centreOf, intersect } from '../core/box.js';
import type { CameraSensor } from '../core/evidence.js';
import { softmax } from '../core/numbers.js';
import { barAt } from '../core/sensitivity.js';
import { DRONE } from './network-shapes.js';
import { levelForBox } from './patch.js';
import type { Recipe } from './recipes.js';
import { type Glimpse, travelBetween } from './sighting.js';

/** A shorter gap is filled in; in a longer one the target is taken to be hidden. */
const BRIDGED_SECONDS = 0.35;
/** How far each way in time these are averaged, as far as the track has been seen. */
const PRESENCE_SECONDS = 0.5;
const SIZE_SECONDS = 1.5;
/** A drone score must stay over one of these bars for that long, on a track at least `ALARM_AGE_SECONDS` old. */
const ALARM_BARS = [
  { score: 0.9, seconds: 0.25, mustHaveMoved: true },
  { score: 0.8, seconds: 2.5, mustHaveMoved: true },
  // A fixture that passes for a drone would alarm all day, and even a hovering drone drifts.
  { score: 0.98, seconds: 3, mustHaveMoved: false },
];

export const ALARM_AGE_SECONDS = 0.7;
/** Once a track has alarmed, it is evidence for as long as it scores this. */
const HOLDING_SCORE = 0.5;

export interface Appearance {
  readonly box: Box;
  /** In the order of `CAMERA_CLASSES`. */
  readonly scores: readonly number[];
}

export interface Trail {
  /** Oldest first. */
  readonly sightings: readonly Glimpse[];
  readonly last: Glimpse;
}

export interface Judgement {
  /** The probability that it is no clutter; unknown until there is enough to judge by. */
  readonly credibility: number | undefined;
  /** In the order of `CAMERA_CLASSES`, given that it is a target. */
  readonly classProbabilities: number[];
}

export class Subject {
  private readonly overBarSince: (number | undefined)[] = [];
  private readonly first: Glimpse;

  hasMoved = false;
  private readonly metBars = new Set<(typeof ALARM_BARS)[number]>();

  constructor(
    readonly track: Trail,
    private readonly verdict: Judgement,
    private readonly classifyBy: Recipe['classifyBy'],
    private readonly sensor: CameraSensor,
    private readonly sensitivity: number | undefined,
  ) {
    this.first = track.last;
  }

  get firstSeconds(): number {
    return this.first.timeSeconds;
  }

  /** As of the last sighting, in the order of `CAMERA_CLASSES`. */
  get scores(): number[] {
    const credibility = this.verdict.credibility ?? 0;
    return this.classesAt(this.track.last).map((probability) => probability * credibility);
  }

  /**
   * The drone score, if it warrants an alarm. Call for each new sighting, with `scores` after the verdict's update and
   * the time of the frame before the sighting's.
   */
  alarmScore(scores: readonly number[], previousFrameSeconds: number): number | undefined {
    const { timeSeconds, presence, box } = this.track.last;
    const score = scores[DRONE]!;
    const isClear = presence >= 0.5;
    // The centre of a large blob shifts with its box, so a pixel proves nothing there.
    const movedPixels = levelForBox(box, this.sensor) === 0 ? 1 : box.width / 2;
    this.hasMoved ||= isClear && travelBetween(this.first, this.track.last) >= movedPixels;
    const seenSeconds = (this.track.sightings.at(-2) ?? this.first).timeSeconds;
    // However slow the camera, a target that is in every frame has not been hidden.
    const isUnbroken = timeSeconds - seenSeconds <= BRIDGED_SECONDS || seenSeconds >= previousFrameSeconds;
    for (const [index, bar] of ALARM_BARS.entries()) {
      const isOver = isUnbroken && score >= barAt(this.sensitivity, bar.score);
      const since = isOver ? (this.overBarSince[index] ?? timeSeconds) : undefined;
      this.overBarSince[index] = since;
      if (
        since !== undefined &&
        timeSeconds - since >= bar.seconds &&
        timeSeconds - this.firstSeconds >= ALARM_AGE_SECONDS
      )
        this.metBars.add(bar);
    }
    const hasAlarmed = [...this.metBars].some(({ mustHaveMoved }) => this.hasMoved || !mustHaveMoved);
    return hasAlarmed && score >= HOLDING_SCORE && isClear ? score : undefined;
  }

  /** `isSnapshot`: the recording is too short for any track to be judged, so the patch network alone decides. */
  appearanceAt(timeSeconds: number, picture: Box, isSnapshot: boolean): Appearance | undefined {
    const { sightings } = this.track;
    const index = sightings.findLastIndex((sighting) => sighting.timeSeconds <= timeSeconds);
    const before = sightings[index];
    const after = before?.timeSeconds === timeSeconds ? before : sightings[index + 1];
    if (!before || !after || after.timeSeconds - before.timeSeconds > BRIDGED_SECONDS) return undefined;
    const { presence, width, height } = smoothedAt(sightings, timeSeconds);
    // A credible track that has slid onto clutter loses its score there at once.
    const credibility = isSnapshot ? presence : (this.verdict.credibility ?? 0) * Math.min(1, 0.5 + presence);
    const share = after === before ? 0 : (timeSeconds - before.timeSeconds) / (after.timeSeconds - before.timeSeconds);
    const [from, to] = [centreOf(before.box), centreOf(after.box)];
    const centre = { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    const box = intersect(boxAround(centre, width, height), picture);
    if (box.width === 0 || box.height === 0) return undefined;
    return { box, scores: this.classesAt(before).map((probability) => probability * credibility) };
  }

  private classesAt(sighting: Glimpse): number[] {
    return this.classifyBy === 'frame' ? softmax(sighting.classLogits) : this.verdict.classProbabilities;
  }
}

/** The mean presence about a moment, and the geometric mean size, with surer sightings counting more. */
function smoothedAt(
  sightings: readonly Glimpse[],
  timeSeconds: number,
): Record<'presence' | 'width' | 'height', number> {
  let [count, presences, weights, logWidths, logHeights] = [0, 0, 0, 0, 0];
  for (let index = sightings.length - 1; index >= 0; index--) {
    const { timeSeconds: seenSeconds, presence, box } = sightings[index]!;
    const apartSeconds = Math.abs(seenSeconds - timeSeconds);
    if (apartSeconds > SIZE_SECONDS) continue;
    weights += presence;
    logWidths += presence * Math.log(box.width);
    logHeights += presence * Math.log(box.height);
    if (apartSeconds > PRESENCE_SECONDS) continue;
    count++;
    presences += presence;
  }
  return { presence: presences / count, width: Math.exp(logWidths / weights), height: Math.exp(logHeights / weights) };
}
