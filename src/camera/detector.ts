// The camera detector: timed frames in; detections, drone evidence and health out. It has no I/O and no clock.
import { type Box, isPartOf } from '../core/box.js';
import { InputError } from '../core/errors.js';
import {
  CAMERA_CLASSES,
  type Cue,
  DEFAULT_MIN_SCORE,
  type Detection,
  type DroneEvidence,
  FAINTEST_CUE,
  type Health,
  type Present,
} from '../core/evidence.js';
import { bytesOf, copyOf, type Frame } from '../core/frame.js';
import { sum } from '../core/numbers.js';
import { barAt } from '../core/sensitivity.js';
import { CloseUps } from './close-up.js';
import { FrameGaps } from './frame-gaps.js';
import type { CameraModel } from './model.js';
import { DRONE } from './network-shapes.js';
import { withoutOverlaps } from './overlaps.js';
import { PictureHealth } from './picture-health.js';
import { type Recipe, recipeNamed } from './recipes.js';
import type { Views } from './scene.js';
import { ALARM_AGE_SECONDS, type Appearance, Subject, type Trail } from './subject.js';
import type { Track } from './track.js';
import { FEWEST_STEPS } from './track-features.js';
import { TrackNumbers } from './track-numbers.js';
import { Tracker } from './tracker.js';
import { Verdict } from './verdict.js';
import { ColourPicture } from './whole-frame/colour-picture.js';
import { ColourSight, type Followed } from './whole-frame/colour-sight.js';
import type { ColourNetworks } from './whole-frame/model.js';
import { NearTrack } from './whole-frame/near-track.js';
import { type Opinion, scoresOf } from './whole-frame/opinions.js';
import { examineStill, isSameObject } from './whole-frame/still.js';

export { type CameraModel, loadCameraModel } from './model.js';

export interface CameraOptions {
  readonly minScore?: number | undefined;
  readonly recipe?: string | undefined;
  readonly sensitivity?: number | undefined;
}

export interface CameraOutput extends Present {
  /** In frame order, each up to a second after its frame. */
  readonly detections: Detection[];

  readonly health: Health[];
}

interface Waiting {
  readonly index: number;
  readonly timeSeconds: number;
  /** When its picture was first shown: earlier, if it is a repeat. */
  readonly takenSeconds: number;
  readonly picture: Box;
  /** Kept in case the recording ends here, and its frames must be examined as stills. */
  still: { readonly frame: Frame; readonly proposals: readonly Opinion[] } | undefined;
}

/** A frame that was looked at, with the subjects that it showed. */
interface Looked {
  readonly views: Views;
  readonly subjects: readonly Subject[];
}

/** An object in one frame. `identity` is the same for the same object. */
interface Shown extends Appearance {
  readonly identity: object;
}

/** A detection waits this long, so that its class and box can draw on the frames after it. */
const HINDSIGHT_SECONDS = 1;
/** No track of a recording shorter than this can be judged by its motion. */
const SNAPSHOT_SECONDS = 0.35;
/** A slow camera's track can need this many frames to be judged and then hold its score. */
const ALARM_FRAMES = FEWEST_STEPS + 2;
/** Without motion, a speck's class is hard to tell. */
const SNAPSHOT_ALARM_SCORES = { track: 0.9, speck: 0.95, shape: 0.8 };
const SPECK_PIXELS = 48;
/** The first frame is kept whatever its size. */
const KEPT_STILL_BYTES = 2 ** 26;
const SMALLEST_SIDE = 16;

export class CameraDetector {
  private readonly recipe: Recipe;
  private readonly minScore: number;
  private readonly sensitivity: number | undefined;
  private readonly health: PictureHealth;
  private readonly gaps: FrameGaps;
  private readonly colour: ColourNetworks | undefined;
  private readonly subjects = new Map<Trail, Subject>();
  private readonly verdicts = new WeakMap<Track, Verdict>();
  private readonly numbers = new TrackNumbers();
  private readonly waiting: Waiting[] = [];
  private tracker: Tracker | undefined;
  private sight: ColourSight | undefined;
  private looked: Looked | undefined;
  private firstSeconds: number | undefined;
  private frameCount = 0;

  constructor(
    private readonly model: CameraModel,
    options: CameraOptions = {},
  ) {
    this.health = new PictureHealth(model.sensor);
    this.gaps = new FrameGaps(model.sensor);
    this.recipe = recipeNamed(options.recipe);
    this.minScore = options.minScore ?? DEFAULT_MIN_SCORE;
    this.sensitivity = options.sensitivity;
    this.colour = this.recipe.useColourNetworks ? model.colour : undefined;
  }

  async push(frame: Frame): Promise<CameraOutput> {
    const { index, timeSeconds, width, height } = frame;
    if (Math.min(width, height) < SMALLEST_SIDE) {
      throw new InputError(`a picture of ${width}x${height} is too small: each side needs ${SMALLEST_SIDE} pixels`);
    }
    const detections: Detection[] = [];
    while (this.waiting[0] && this.waiting[0].timeSeconds < timeSeconds - HINDSIGHT_SECONDS) {
      const due = this.waiting.shift()!;
      detections.push(...this.detectionsOf(due, this.trackedIn(due, false)));
    }
    if (this.tracker?.size.width !== width || this.tracker.size.height !== height) {
      this.tracker = new Tracker(this.model, this.recipe, { width, height });
      this.sight = this.colour && new ColourSight(this.colour);
    }
    this.firstSeconds ??= timeSeconds;
    this.frameCount++;
    const { views, sighted, isRepeat } = await this.tracker.advance(frame);
    const still = this.keptStill(frame, sighted);
    if (!isRepeat || !this.looked) this.looked = { views, subjects: await this.judge(frame, views, sighted) };
    const takenSeconds = this.looked.views.current.timeSeconds;
    this.waiting.push({ index, timeSeconds, takenSeconds, picture: { x: 0, y: 0, width, height }, still });
    const { evidence, cues } = this.presentOf(this.looked, timeSeconds);
    const going = new Set<Trail>([...this.tracker.tracks, ...(this.sight?.nearTracks ?? [])]);
    for (const track of this.subjects.keys()) {
      if (track.last.timeSeconds < this.waiting[0]!.takenSeconds && !going.has(track)) this.subjects.delete(track);
    }
    const health = [...this.health.advance(views), ...this.gaps.advance(timeSeconds)];
    return { detections, evidence, cues, health, problem: this.health.problem ?? this.gaps.problem };
  }

  async finish(): Promise<CameraOutput> {
    const { sensor } = this.model;
    this.tracker?.close();
    this.tracker = undefined;
    const [sinceSeconds, timeSeconds] = [this.firstSeconds ?? 0, this.waiting.at(-1)?.timeSeconds ?? 0];
    const isSnapshot = this.isSnapshotAt(timeSeconds);
    const isBrief = timeSeconds - sinceSeconds < ALARM_AGE_SECONDS || this.frameCount < ALARM_FRAMES;
    const detections: Detection[] = [];
    // In a recording too brief for any track to alarm, an object's last showing decides its alarm.
    const lastShown = new Map<object, Shown>();
    for (const frame of this.waiting.splice(0)) {
      const shown = frame.still ? await this.examined(frame.still) : this.trackedIn(frame, isSnapshot);
      detections.push(...this.detectionsOf(frame, shown));
      if (isSnapshot ? frame.still || !this.colour : isBrief) for (const one of shown) lastShown.set(one.identity, one);
    }
    const barFor = ({ width, height }: Box): number =>
      SNAPSHOT_ALARM_SCORES[
        !this.colour || !isSnapshot ? 'track' : Math.max(width, height) < SPECK_PIXELS ? 'speck' : 'shape'
      ];
    const evidence = [...lastShown.values()]
      .filter(({ box, scores }) => scores[DRONE]! >= barAt(this.sensitivity, barFor(box)))
      .map(({ identity, scores }) => ({
        sensor,
        sinceSeconds,
        timeSeconds,
        score: scores[DRONE]!,
        track: this.numbers.of(identity),
      }));
    const health = [...this.health.finish(), ...this.gaps.finish()];
    return { detections, evidence, cues: [], health, problem: undefined };
  }

  private isSnapshotAt(timeSeconds: number): boolean {
    return timeSeconds - (this.firstSeconds ?? 0) < SNAPSHOT_SECONDS || this.frameCount < FEWEST_STEPS;
  }

  /** Brings the verdicts up to date, and gives the subjects that this frame showed. */
  private async judge(frame: Frame, views: Views, sighted: readonly Track[]): Promise<Subject[]> {
    const followed: Followed[] = [];
    for (const track of sighted) {
      const verdict = this.verdicts.get(track) ?? this.newVerdict(track);
      this.verdicts.set(track, verdict);
      await verdict.update(this.model.trackSession, views);
      followed.push({ track, verdict });
    }
    const near = (await this.sight?.advance(new ColourPicture(frame), views.current, followed)) ?? [];
    for (const one of near) {
      const twin = sighted.find(({ last }) => isSameObject(last.box, one.last.box));
      if (twin) this.numbers.share(one, twin);
    }
    return [...followed, ...near.map((track) => ({ track, verdict: track }))].map(({ track, verdict }) => {
      if (!this.subjects.has(track))
        this.subjects.set(
          track,
          new Subject(track, verdict, this.recipe.classifyBy, this.model.sensor, this.sensitivity),
        );
      return this.subjects.get(track)!;
    });
  }

  private newVerdict(track: Track): Verdict {
    const session = this.recipe.useCloseUps ? this.model.closeUpSession : undefined;
    return new Verdict(track, this.recipe.classifyBy, this.colour !== undefined, session && new CloseUps(session));
  }

  private presentOf({ views, subjects }: Looked, timeSeconds: number): Pick<Present, 'evidence' | 'cues'> {
    // The wheel of a near airplane can pass for a far drone.
    const wholes = (this.sight?.nearTracks ?? []).filter(({ credibility = 0 }) => credibility > DEFAULT_MIN_SCORE);
    const evidence: DroneEvidence[] = [];
    const cues: Cue[] = [];
    for (const subject of subjects) {
      const { scores } = subject;
      const alarmScore = subject.alarmScore(scores, (views.previous ?? views.current).timeSeconds);
      const { hasMoved, firstSeconds: sinceSeconds } = subject;
      const { box } = subject.track.last;
      if (sum(scores) < FAINTEST_CUE || wholes.some(({ last }) => isPartOf(box, last.box))) continue;
      const sensed = {
        sensor: this.model.sensor,
        sinceSeconds,
        timeSeconds,
        track: this.numbers.of(subject.track),
        box,
      };
      const [drone, bird, airplane, helicopter] = scores as [number, number, number, number];
      cues.push({ ...sensed, scores: { drone, bird, airplane, helicopter }, hasMoved });
      if (alarmScore !== undefined) evidence.push({ ...sensed, score: alarmScore });
    }
    return { evidence, cues };
  }

  private keptStill(frame: Frame, sighted: readonly Track[]): Waiting['still'] {
    if (!this.colour) return undefined;
    if (!this.isSnapshotAt(frame.timeSeconds)) {
      for (const earlier of this.waiting) earlier.still = undefined;
      return undefined;
    }
    const hasRoom = this.waiting.length === 0 || (this.waiting.length + 1) * bytesOf(frame) <= KEPT_STILL_BYTES;
    return hasRoom ? { frame: copyOf(frame), proposals: sighted.map(({ last }) => last) } : undefined;
  }

  private async examined({ frame, proposals }: NonNullable<Waiting['still']>): Promise<Shown[]> {
    const opinions = await examineStill(this.colour!, new ColourPicture(frame), proposals);
    return opinions.map((opinion) => ({ identity: opinion, box: opinion.box, scores: scoresOf(opinion) }));
  }

  private trackedIn({ takenSeconds, picture }: Waiting, isSnapshot: boolean): Shown[] {
    const shown = [...this.subjects].flatMap(([identity, subject]) => {
      const appearance = subject.appearanceAt(takenSeconds, picture, isSnapshot);
      return appearance ? { ...appearance, identity } : [];
    });
    if (!this.colour) return shown;
    const isNear = ({ identity }: Shown): boolean => identity instanceof NearTrack;
    return withoutOverlaps(
      shown.filter((one) => !isNear(one)),
      shown.filter(isNear),
    );
  }

  private detectionsOf({ index: frame, timeSeconds }: Waiting, shown: readonly Shown[]): Detection[] {
    const { sensor } = this.model;
    return shown.flatMap(({ identity, box, scores }) => {
      const best = scores.indexOf(Math.max(...scores));
      return scores.flatMap((score, name): Detection[] => {
        if (score < this.minScore || score === 0) return [];
        const track = this.numbers.of(identity);
        return [
          {
            type: 'detection',
            sensor,
            frame,
            timeSeconds,
            track,
            class: CAMERA_CLASSES[name]!,
            score,
            box,
            runnerUp: name !== best,
          },
        ];
      });
    });
  }
}
