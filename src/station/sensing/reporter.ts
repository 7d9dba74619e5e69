// Turns a detector's steps into reports: masked, on the Unix clock, and with track numbers that are never used twice.
import type { Cue, DroneEvidence } from '../../core/evidence.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { Size } from '../../sources/picture.js';
import type { Area, SensorReport } from '../types.js';
import { counts } from './areas.js';
import type { BearingMeter } from './bearings.js';
import type { SourceConfig } from './source-config.js';

export interface Picture {
  readonly size: Size;
  readonly areas: readonly Area[];
}

const FORGET_SECONDS = 60;
/** More than this is no trimming: the system's clock has been set. */
const MOST_TRIM_SECONDS = 2;

/** Serves one connection. */
export class Reporter {
  private trackBase: number;
  /** When each track was last where it does not count, on the detector's clock. */
  private readonly maskedSeconds = new Map<number, number>();
  /** A radio emitter is known by its start, which must not move as the clock is trimmed. */
  private readonly starts = new Map<number, { unixSeconds: number; heardSeconds: number }>();
  private sweptSeconds = 0;

  constructor(
    private readonly source: Pick<SourceConfig, 'name' | 'sensor'>,
    private readonly meter: BearingMeter | undefined,
    public lastTrack: number,
  ) {
    this.trackBase = lastTrack;
  }

  /** A fresh detector counts its tracks from 1 again. */
  changeDetector(): void {
    this.trackBase = this.lastTrack;
    this.maskedSeconds.clear();
  }

  /** `shiftSeconds` takes the detector's clock to the Unix one. */
  reportOf(step: SensorStep, shiftSeconds: number, picture?: Picture): SensorReport {
    const { name: source, sensor } = this.source;
    const { timeSeconds } = step;
    this.forget(timeSeconds);
    // What a frozen picture shows may have left long ago.
    const kept = <T extends Cue | DroneEvidence>(all: readonly T[]): T[] =>
      step.problem === 'frozen' ? [] : all.filter((sensed) => !picture || this.isInView(sensed, picture));
    const [evidence, cues] = [kept(step.evidence), kept(step.cues)];
    const bearings = this.meter?.bearingsOf({ ...step, evidence, cues }, picture?.size) ?? [];
    return {
      source,
      sensor,
      timeSeconds: timeSeconds + shiftSeconds,
      evidence: evidence.map((sensed) => this.placed(sensed, shiftSeconds)),
      cues: cues.map((sensed) => this.placed(sensed, shiftSeconds)),
      bearings: bearings.map((bearing) => ({ ...bearing, timeSeconds: bearing.timeSeconds + shiftSeconds })),
    };
  }

  private isInView({ box, track, timeSeconds }: Cue | DroneEvidence, { size, areas }: Picture): boolean {
    if (box && counts(box, size, areas)) return true;
    if (track !== undefined) this.maskedSeconds.set(track, timeSeconds);
    return false;
  }

  private placed<T extends Cue | DroneEvidence>(sensed: T, shiftSeconds: number): T {
    const { track, sinceSeconds, timeSeconds } = sensed;
    const moved = { ...sensed, source: this.source.name, timeSeconds: timeSeconds + shiftSeconds };
    if (track === undefined) {
      const fresh = sinceSeconds + shiftSeconds;
      const known = this.starts.get(sinceSeconds)?.unixSeconds ?? fresh;
      const unixSeconds = Math.abs(known - fresh) > MOST_TRIM_SECONDS ? fresh : known;
      this.starts.set(sinceSeconds, { unixSeconds, heardSeconds: timeSeconds });
      return { ...moved, sinceSeconds: Math.min(unixSeconds, moved.timeSeconds) };
    }
    this.lastTrack = Math.max(this.lastTrack, this.trackBase + track);
    const inViewSeconds = Math.max(sinceSeconds, this.maskedSeconds.get(track) ?? -Infinity);
    return { ...moved, track: this.trackBase + track, sinceSeconds: inViewSeconds + shiftSeconds };
  }

  private forget(timeSeconds: number): void {
    const oldest = timeSeconds - FORGET_SECONDS;
    if (this.sweptSeconds > oldest) return;
    this.sweptSeconds = timeSeconds;
    for (const [start, { heardSeconds }] of this.starts) if (heardSeconds < oldest) this.starts.delete(start);
    for (const [track, seconds] of this.maskedSeconds) if (seconds < oldest) this.maskedSeconds.delete(track);
  }
}
