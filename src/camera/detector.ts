// The camera detector: timed frames in; detections, drone evidence and health out. It has no I/O and no clock.
import type { Box } from '../core/box.js';
import { InputError } from '../core/errors.js';
import {
  CAMERA_CLASSES,
  DEFAULT_MIN_SCORE,
  type Detection,
  type DroneEvidence,
  type Health,
} from '../core/evidence.js';
import type { Frame } from '../core/frame.js';
import type { CameraModel } from './model.js';
import { PictureHealth } from './picture-health.js';
import { type Recipe, recipeNamed } from './recipes.js';
import { Subject } from './subject.js';
import type { Track } from './track.js';
import { Tracker } from './tracker.js';

export { type CameraModel, loadCameraModel } from './model.js';

export interface CameraOptions {
  readonly minScore?: number | undefined;
  readonly recipe?: string | undefined;
}

export interface CameraOutput {
  /** In frame order, each up to a second after its frame. */
  readonly detections: Detection[];
  /** About the frame just given. */
  readonly evidence: DroneEvidence[];
  readonly health: Health[];
}

/** A detection waits this long, so that its class and box can draw on the frames after it. */
const HINDSIGHT_SECONDS = 1;
/** No track of a recording shorter than this can be judged by its motion. */
const SNAPSHOT_SECONDS = 0.35;
const SNAPSHOT_ALARM_SCORE = 0.9;
const SMALLEST_SIDE = 16;

export class CameraDetector {
  private readonly recipe: Recipe;
  private readonly minScore: number;
  private readonly health: PictureHealth;
  private readonly subjects = new Map<Track, Subject>();
  /** Numbers are given out as tracks are first reported, so those that users see count from 1. */
  private readonly numbers = new WeakMap<Subject, number>();
  private numbered = 0;
  private readonly waiting: { readonly index: number; readonly timeSeconds: number; readonly picture: Box }[] = [];
  private tracker: Tracker | undefined;
  private firstSeconds: number | undefined;

  constructor(
    private readonly model: CameraModel,
    options: CameraOptions = {},
  ) {
    this.health = new PictureHealth(model.sensor);
    this.recipe = recipeNamed(options.recipe);
    this.minScore = options.minScore ?? DEFAULT_MIN_SCORE;
  }

  async push(frame: Frame): Promise<CameraOutput> {
    const { sensor } = this.model;
    const { index, timeSeconds, width, height } = frame;
    if (Math.min(width, height) < SMALLEST_SIDE) {
      throw new InputError(`a picture of ${width}x${height} is too small: each side needs ${SMALLEST_SIDE} pixels`);
    }
    const detections = this.report(timeSeconds - HINDSIGHT_SECONDS, false);
    if (this.tracker?.size.width !== width || this.tracker.size.height !== height) {
      this.tracker = new Tracker(this.model, this.recipe, { width, height });
    }
    this.firstSeconds ??= timeSeconds;
    this.waiting.push({ index, timeSeconds, picture: { x: 0, y: 0, width, height } });
    const { views, sighted } = await this.tracker.advance(frame);
    const evidence: DroneEvidence[] = [];
    for (const track of sighted) {
      if (!this.subjects.has(track)) this.subjects.set(track, new Subject(track, this.recipe.classifyBy, sensor));
      const subject = this.subjects.get(track)!;
      await subject.verdict.update(this.model.trackSession);
      const score = subject.alarmScore();
      if (score !== undefined)
        evidence.push({
          sensor,
          sinceSeconds: subject.firstSeconds,
          timeSeconds,
          score,
          track: this.numberOf(subject),
        });
    }
    for (const track of this.subjects.keys()) {
      if (track.last.timeSeconds < this.waiting[0]!.timeSeconds && !this.tracker.tracks.includes(track))
        this.subjects.delete(track);
    }
    return { detections, evidence, health: this.health.advance(views) };
  }

  finish(): CameraOutput {
    const { sensor } = this.model;
    const [sinceSeconds, timeSeconds] = [this.firstSeconds ?? 0, this.waiting.at(-1)?.timeSeconds ?? 0];
    const isSnapshot = timeSeconds - sinceSeconds < SNAPSHOT_SECONDS;
    const evidence: DroneEvidence[] = [];
    for (const subject of isSnapshot ? this.subjects.values() : []) {
      const { last } = subject.track;
      const score = subject.appearanceAt(last.timeSeconds, last.box, true)!.scores[CAMERA_CLASSES.indexOf('drone')]!;
      if (score >= SNAPSHOT_ALARM_SCORE)
        evidence.push({ sensor, sinceSeconds, timeSeconds, score, track: this.numberOf(subject) });
    }
    this.tracker?.close();
    this.tracker = undefined;
    return { detections: this.report(Infinity, isSnapshot), evidence, health: this.health.finish() };
  }

  private report(beforeSeconds: number, isSnapshot: boolean): Detection[] {
    const detections: Detection[] = [];
    while (this.waiting[0] && this.waiting[0].timeSeconds < beforeSeconds) {
      const { index: frame, timeSeconds, picture } = this.waiting.shift()!;
      for (const subject of this.subjects.values()) {
        const appearance = subject.appearanceAt(timeSeconds, picture, isSnapshot);
        if (!appearance) continue;
        const best = appearance.scores.indexOf(Math.max(...appearance.scores));
        appearance.scores.forEach((score, index) => {
          if (score < this.minScore || score === 0) return;
          const track = this.numberOf(subject);
          detections.push({
            type: 'detection',
            sensor: this.model.sensor,
            frame,
            timeSeconds,
            track,
            class: CAMERA_CLASSES[index]!,
            score,
            box: appearance.box,
            runnerUp: index !== best,
          });
        });
      }
    }
    return detections;
  }

  private numberOf(subject: Subject): number {
    if (!this.numbers.has(subject)) this.numbers.set(subject, ++this.numbered);
    return this.numbers.get(subject)!;
  }
}
