// Decides where a camera should point: searching a bearing, following a drone, or nowhere. It has no I/O and no clock.

import type { Aim } from '../../core/angles.js';
import type { Bearing } from '../../core/bearing.js';
import type { SensorReport, SourceState } from '../types.js';
import type { CueingConfig } from './config.js';
import { degreesBetween } from './directions.js';
import type { PoseLog } from './pose-log.js';
import { glimpsesOf, Quarry } from './quarry.js';
import { covers, nextLook } from './search.js';
import { type Sector, sectorsOf } from './sector.js';

export type CameraState = Pick<SourceState, 'width' | 'height' | 'position'>;

/** The tracker wants 0.3 s of steady frames for a first opinion, and searches ten times a second. */
const DWELL_SECONDS = 0.45;
/** A look ends after this long even if the camera never gets there, as beyond its limits. */
const LONGEST_LOOK_SECONDS = 3;
const REMEMBERED_LOOKS = 12;
/** From an order to the camera's arrival, for a small turn. */
const LEAD_SECONDS = 0.3;
/** A drone that has not been seen for this long is searched for again. */
const COAST_SECONDS = 1.5;
/** An older report describes a sky that has changed. */
const STALE_SECONDS = 3;
/** After something has proved to be no drone, the search goes on this long before another doubtful thing is tried. */
const DISMISSAL_SECONDS = 3;
/** As shares of the field of view. */
const SHARES = { still: 0.01, slack: 0.02, blurred: 0.06, near: 0.25 };

export class Director {
  private bearings: Bearing[] = [];
  private pictures: SensorReport[] = [];
  private quarry: Quarry | undefined;
  private aim: Aim | undefined;
  private looks: Aim[] = [];
  private lookSeconds: number | undefined;
  /** When a bearing, and this camera's own evidence, last came. */
  private bearingSeconds = -Infinity;
  private evidenceSeconds = -Infinity;
  private dismissedSeconds = -Infinity;
  private sectors: Sector[] = [];

  constructor(
    private readonly config: CueingConfig,
    private readonly poses: PoseLog,
  ) {}

  hear(report: SensorReport, nowSeconds: number): void {
    const isFresh = freshnessAt(nowSeconds);
    if (!isFresh(report)) return;
    if (report.source === this.config.source) {
      if (report.evidence.length > 0) this.evidenceSeconds = nowSeconds;
      if (report.cues.length + report.evidence.length > 0) this.pictures = [...this.pictures.filter(isFresh), report];
    } else if (report.bearings.length > 0) {
      const others = this.bearings.filter((bearing) => bearing.source !== report.source && isFresh(bearing));
      this.bearings = [...others, ...report.bearings];
    }
  }

  /** Whether it has anything to look for. */
  isEngaged(nowSeconds: number, camera: CameraState): boolean {
    const fresh = this.bearings.filter(freshnessAt(nowSeconds));
    const sectors = sectorsOf(fresh, camera.position);
    if (sectors.length > 0) {
      this.sectors = sectors;
      this.bearingSeconds = Math.max(...fresh.map(({ timeSeconds }) => timeSeconds));
    }
    if (nowSeconds - Math.max(this.bearingSeconds, this.evidenceSeconds) < this.config.returnSeconds) return true;
    [this.quarry, this.aim, this.lookSeconds] = [undefined, undefined, undefined];
    [this.sectors, this.looks] = [[], []];
    return false;
  }

  /** While it is engaged, with the camera's present pose in the log. The same object means "stay". */
  aimAt(nowSeconds: number, camera: CameraState): Aim | undefined {
    for (const report of this.pictures.splice(0)) this.inspect(report, camera, nowSeconds);
    if (this.quarry?.isDisproved) [this.quarry, this.dismissedSeconds] = [undefined, nowSeconds];
    const { quarry } = this;
    if (quarry && nowSeconds - this.config.latencySeconds - quarry.seenSeconds < COAST_SECONDS) {
      const ahead = quarry.directionAt(nowSeconds + LEAD_SECONDS);
      if (!this.aim || degreesBetween(ahead, this.aim) > this.degreesOf('slack')) this.aim = ahead;
      [this.looks, this.lookSeconds] = [[], undefined];
      return this.aim;
    }
    if (quarry && nowSeconds - this.bearingSeconds > STALE_SECONDS) {
      this.sectors = [{ ...quarry.directionAt(nowSeconds), deviationDegrees: this.degreesOf('near') }];
    }
    this.quarry = undefined;
    if (this.sectors[0] && this.hasFinishedLook(nowSeconds)) {
      const { width = 4, height = 3 } = camera;
      this.aim = nextLook(this.sectors[0], this.looks, { ...this.config, aspect: height / width });
      this.looks = [...this.looks.slice(1 - REMEMBERED_LOOKS), this.aim];
      this.lookSeconds = nowSeconds;
    }
    return this.aim;
  }

  /** It need not wait for the last pictures of a look to arrive, since the pose log will place them. */
  private hasFinishedLook(nowSeconds: number): boolean {
    if (this.lookSeconds === undefined) return true;
    const dwellFromSeconds = nowSeconds - DWELL_SECONDS;
    const hasDwelt =
      dwellFromSeconds >= this.lookSeconds &&
      degreesBetween(this.poses.latest, this.aim!) < this.degreesOf('near') &&
      this.poses.turnedDegrees(dwellFromSeconds, nowSeconds) < this.degreesOf('still');
    return hasDwelt || nowSeconds - this.lookSeconds > LONGEST_LOOK_SECONDS;
  }

  private inspect(report: SensorReport, { width, height }: CameraState, nowSeconds: number): void {
    const takenSeconds = report.timeSeconds - this.config.latencySeconds;
    // In a fast turn, a small error in the latency is a large one in the sky.
    const isBlurred = this.poses.turnedDegrees(takenSeconds - 0.1, takenSeconds + 0.1) > this.degreesOf('blurred');
    if (!width || !height || isBlurred || !freshnessAt(nowSeconds)(report)) return;
    const { azimuthDegrees, elevationDegrees: tiltDegrees } = this.poses.at(takenSeconds);
    const pose = { azimuthDegrees, tiltDegrees, rollDegrees: 0, fieldOfViewDegrees: this.config.fieldOfViewDegrees };
    const { quarry } = this;
    const isConfirmed = quarry !== undefined && nowSeconds - this.evidenceSeconds < this.config.returnSeconds;
    const glimpses = glimpsesOf(report, pose, { width, height }).filter(
      ({ direction, isEvidence }) => isEvidence || isConfirmed || this.sectors.some((one) => covers(one, direction)),
    );
    const same = quarry?.recognise(glimpses, takenSeconds);
    if (same) quarry?.see(takenSeconds, same);
    const [best] = glimpses;
    if (!best || best === same) return;
    const isBetter = best.isDroneLike
      ? !quarry?.seemsDrone(takenSeconds)
      : !quarry && nowSeconds - this.dismissedSeconds > DISMISSAL_SECONDS;
    if (isBetter) this.quarry = new Quarry(takenSeconds, best, this.config.fieldOfViewDegrees);
  }

  private degreesOf(name: keyof typeof SHARES): number {
    return SHARES[name] * this.config.fieldOfViewDegrees;
  }
}

function freshnessAt(nowSeconds: number): (timed: { readonly timeSeconds: number }) => boolean {
  return ({ timeSeconds }) => Math.abs(nowSeconds - timeSeconds) <= STALE_SECONDS;
}
