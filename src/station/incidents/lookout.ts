// Fuses reports that come in order of time, and keeps the tracks and bearings that go with what it finds.
import type { Bearing } from '../../core/bearing.js';
import type { Cue, Finding, Incident } from '../../core/evidence.js';
import type { Fusion } from '../../fusion/fusion.js';
import type { SensorReport } from '../types.js';

export const PRE_ROLL_SECONDS = 5;
/** An alarm comes some time after its track began, and the pre-roll lies before that. */
const TRAIL_SECONDS = PRE_ROLL_SECONDS + 5;
/** Locating needs more than the latest, to notice a source that senses two drones in turn. */
const BEARING_SECONDS = 2;

/** An incident as fusion has it so far, with its recent bearings, and the cues that are new since the last harvest. */
export interface Sighting {
  readonly incident: Incident;
  readonly cues: readonly Cue[];
  readonly bearings: readonly Bearing[];
}

export class Lookout {
  private ended: Incident[] = [];
  private trail: Cue[] = [];
  private bearings: Bearing[] = [];
  private latestSeconds = -Infinity;
  private hasNews = false;

  constructor(private readonly fusion: Fusion) {}

  get isSighting(): boolean {
    return this.hasNews && this.fusion.current !== undefined;
  }

  async take({ timeSeconds, evidence, cues, bearings }: SensorReport, node: string | undefined): Promise<void> {
    this.latestSeconds = Math.max(this.latestSeconds, timeSeconds);
    this.hasNews ||= evidence.length + cues.length + bearings.length > 0;
    for (const cue of cues) if (cue.box) this.trail.push(cue);
    this.bearings.push(...bearings);
    this.note(await this.fusion.advance({ timeSeconds, evidence, cues, health: [], problem: undefined, node }));
  }

  resume(incident: Incident): void {
    this.fusion.resume(incident);
  }

  /** Oldest first. */
  harvest(): Sighting[] {
    if (!this.hasNews && this.ended.length === 0) return [];
    const { current } = this.fusion;
    const sightings = [...this.ended, ...(current && this.hasNews ? [current] : [])].map((each) =>
      this.sightingOf(each),
    );
    this.trail = this.trail.filter(({ timeSeconds }) => timeSeconds > this.latestSeconds - TRAIL_SECONDS);
    this.ended = [];
    this.bearings = this.bearings.filter(({ timeSeconds }) => timeSeconds > this.latestSeconds - BEARING_SECONDS);
    this.hasNews = false;
    return sightings;
  }

  /** Makes the next evidence a new sighting. */
  finish(): void {
    this.note(this.fusion.finish());
  }

  private note(findings: readonly Finding[]): void {
    for (const finding of findings) if (finding.type === 'incident') this.ended.push(finding);
  }

  private sightingOf(incident: Incident): Sighting {
    const sources = new Set(incident.witnesses.map(({ source }) => source));
    const isDuring = ({ timeSeconds }: Cue | Bearing): boolean =>
      timeSeconds >= incident.startSeconds - PRE_ROLL_SECONDS && timeSeconds <= incident.endSeconds + TRAIL_SECONDS;
    const belongs = (cue: Cue): boolean => sources.has(cue.source) && isDuring(cue);
    const cues = this.trail.filter(belongs);
    this.trail = this.trail.filter((cue) => !belongs(cue));
    return { incident, cues, bearings: this.bearings.filter(isDuring) };
  }
}
