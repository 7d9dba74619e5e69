// Joins drone evidence from any sensors into incidents: one presence of a drone each.
import type { DroneEvidence, Incident, Sensor } from '../core/evidence.js';

/** A drone that is sensed again within this time is the same flight. */
const BRIDGED_GAP_SECONDS = 10;

/** A track, a radio emitter, or a sensor that has neither, with what it has said in this incident. */
interface Witness {
  readonly sensor: Sensor;
  readonly track: number | undefined;
  readonly description: string | undefined;
  readonly sinceSeconds: number;
  lastSeconds: number;
  score: number;
}

export class IncidentEngine {
  private readonly witnesses = new Map<string, Witness>();
  private alertedSeconds = 0;
  private lastSeconds = -Infinity;
  private endedSeconds = -Infinity;
  private count = 0;

  /** `timeSeconds` is how far the sources have been read. Returns the incident that ended, if one did. */
  advance(timeSeconds: number, evidence: readonly DroneEvidence[]): Incident[] {
    const ended = timeSeconds - this.lastSeconds > BRIDGED_GAP_SECONDS ? this.finish() : [];
    for (const { sensor, track, sinceSeconds, timeSeconds: sensedSeconds, score, description } of evidence) {
      if (this.witnesses.size === 0) this.alertedSeconds = timeSeconds;
      // An emitter is known by its kind and its start. Its measurements, after a comma, may still change.
      const key = `${sensor} ${track} ${description && `${description.split(',')[0]} ${sinceSeconds}`}`;
      // A track that outlived an earlier incident must not reach back into it.
      const since = Math.max(sinceSeconds, this.endedSeconds);
      const earlier = this.witnesses.get(key);
      this.witnesses.set(key, {
        sensor,
        track,
        description,
        sinceSeconds: Math.min(since, earlier?.sinceSeconds ?? since),
        lastSeconds: Math.max(sensedSeconds, earlier?.lastSeconds ?? sensedSeconds),
        score: Math.max(score, earlier?.score ?? score),
      });
      this.lastSeconds = Math.max(this.lastSeconds, sensedSeconds);
    }
    return ended;
  }

  /** Ends the open incident, if there is one. */
  finish(): Incident[] {
    const witnesses = [...this.witnesses.values()];
    if (witnesses.length === 0) return [];
    this.witnesses.clear();
    this.endedSeconds = this.lastSeconds;
    const sensors = [...new Set(witnesses.map(({ sensor }) => sensor))];
    const bestOf = (wanted: Sensor): number =>
      witnesses.reduce((best, { sensor, score }) => (sensor === wanted ? Math.max(best, score) : best), 0);
    return [
      {
        type: 'incident',
        id: String(++this.count),
        startSeconds: witnesses.reduce((earliest, { sinceSeconds }) => Math.min(earliest, sinceSeconds), Infinity),
        alertedSeconds: this.alertedSeconds,
        endSeconds: this.lastSeconds,
        // Sensors err for different reasons, so each takes its share off the doubt that the others leave.
        score: sensors.map(bestOf).reduce((score, best) => score + (1 - score) * best),
        sensors,
        tracks: witnesses.flatMap(({ track }) => track ?? []),
        reasons: witnesses.map(reasonOf),
      },
    ];
  }
}

function reasonOf({ sensor, track, description, score, sinceSeconds, lastSeconds }: Witness): string {
  const who = track === undefined ? sensor : `${sensor} track ${track}`;
  const seconds = lastSeconds - sinceSeconds;
  // A radio recording can be a few milliseconds long.
  const length = sensor === 'rf' && seconds < 1 ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(1)} s`;
  return `${description === undefined ? who : `${who}: ${description}`}, drone ${score.toFixed(2)} for ${length}`;
}
