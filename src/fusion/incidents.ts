// Joins drone evidence from any sensors into incidents: one presence of a drone each.
import type { DroneEvidence, Incident, Sensor, Witness } from '../core/evidence.js';

/** A drone that is sensed again within this time is the same flight. */
export const BRIDGED_GAP_SECONDS = 10;
/** An incident can last for days. Past this many witnesses, the briefest give way. */
const MOST_WITNESSES = 100;

export class IncidentEngine {
  private readonly witnesses = new Map<string, Witness>();
  private open: Pick<Incident, 'id' | 'startSeconds' | 'alertedSeconds'> | undefined;
  private readonly bestScores = new Map<Sensor, number>();
  private fusedScore: number | undefined;
  private lastSeconds = -Infinity;
  private endedSeconds = -Infinity;
  private count = 0;

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  /** The open incident as it stands, ending at its latest evidence. */
  get current(): Incident | undefined {
    if (!this.open) return undefined;
    const witnesses = [...this.witnesses.values()];
    // Sensors err for different reasons, so each takes its share off the doubt that the others leave.
    const pooledScore = [...this.bestScores.values()].reduce((score, best) => score + (1 - score) * best);
    return {
      type: 'incident',
      ...this.open,
      endSeconds: this.lastSeconds,
      score: this.fusedScore ?? pooledScore,
      sensors: [...this.bestScores.keys()],
      tracks: witnesses.flatMap(({ track }) => track ?? []),
      reasons: witnesses.map(reasonOf),
      witnesses,
    };
  }

  /**
   * `timeSeconds` is how far the sources have been read, and `fusedScore` is what they say together, if that was asked.
   * Returns the incident that ended, if one did.
   */
  advance(timeSeconds: number, evidence: readonly DroneEvidence[], fusedScore?: number): Incident[] {
    const ended = timeSeconds - this.lastSeconds > BRIDGED_GAP_SECONDS ? this.finish() : [];
    for (const { sensor, source, track, description, score, sinceSeconds, timeSeconds: lastSeconds } of evidence) {
      // A track that outlived an earlier incident must not reach back into it.
      const since = Math.max(sinceSeconds, Math.min(this.endedSeconds, lastSeconds));
      this.open ??= { id: String(++this.count), startSeconds: since, alertedSeconds: timeSeconds };
      this.hear({ sensor, source, track, description, score, sinceSeconds: since, lastSeconds });
    }
    if (this.open && fusedScore !== undefined) this.fusedScore = Math.max(fusedScore, this.fusedScore ?? 0);
    return ended;
  }

  /** Takes up an incident that was stored, in place of any open one, so that more evidence extends it. */
  resume({ id, startSeconds, alertedSeconds, endSeconds, witnesses }: Incident): void {
    this.finish();
    this.open = { id, startSeconds, alertedSeconds };
    this.lastSeconds = endSeconds;
    this.endedSeconds = -Infinity;
    for (const witness of witnesses) this.hear(witness);
  }

  /** Ends the open incident, if there is one. */
  finish(): Incident[] {
    const { current } = this;
    if (!current) return [];
    this.witnesses.clear();
    this.bestScores.clear();
    this.open = this.fusedScore = undefined;
    this.endedSeconds = this.lastSeconds;
    return [current];
  }

  private hear(witness: Witness): void {
    const { sensor, sinceSeconds, lastSeconds, score } = witness;
    // The channels of one receiver hear the same link.
    const twin =
      sensor === 'rf' &&
      [...this.witnesses].find(
        ([, { source, description }]) => source === witness.source && description === witness.description,
      );
    const key = twin ? twin[0] : keyOf(witness);
    const earlier = this.witnesses.get(key) ?? witness;
    if (earlier === witness && this.witnesses.size === MOST_WITNESSES) {
      const [briefest] = [...this.witnesses].reduce((a, b) => (secondsOf(b[1]) < secondsOf(a[1]) ? b : a));
      this.witnesses.delete(briefest);
    }
    this.witnesses.set(key, {
      ...witness,
      sinceSeconds: Math.min(sinceSeconds, earlier.sinceSeconds),
      lastSeconds: Math.max(lastSeconds, earlier.lastSeconds),
      score: Math.max(score, earlier.score),
    });
    this.bestScores.set(sensor, Math.max(score, this.bestScores.get(sensor) ?? 0));
    this.lastSeconds = Math.max(this.lastSeconds, lastSeconds);
    if (sinceSeconds < this.open!.startSeconds) this.open = { ...this.open!, startSeconds: sinceSeconds };
  }
}

/** An emitter is known by its kind. Its measurements, after a comma, may still change. */
function keyOf({ sensor, source, track, description, sinceSeconds }: Witness): string {
  return `${source} ${sensor} ${track} ${sensor === 'rf' && `${description?.split(',')[0]} ${sinceSeconds}`}`;
}

function secondsOf({ sinceSeconds, lastSeconds }: Witness): number {
  return lastSeconds - sinceSeconds;
}

function reasonOf(witness: Witness): string {
  const { sensor, source, track, description, score } = witness;
  const seconds = secondsOf(witness);
  // A radio recording can be a few milliseconds long.
  const length = sensor === 'rf' && seconds < 1 ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(1)} s`;
  const who = `${source === undefined ? sensor : source}${track === undefined ? '' : ` track ${track}`}`;
  return `${description === undefined ? who : `${who}: ${description}`}, drone ${score.toFixed(2)} for ${length}`;
}
