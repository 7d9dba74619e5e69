import { type CameraClass, DEFAULT_MIN_SCORE, type Finding, type Health, type Incident } from '../core/evidence.js';
import type { SoundClass } from '../core/sound.js';
import type { Summary } from './types.js';

/** Keeps what a summary needs of a recording's findings. */
export class Tally {
  readonly windowCounts: Record<SoundClass, number> = { drone: 0, helicopter: 0, background: 0 };
  private readonly incidents: Incident[] = [];
  private readonly health: Health[] = [];
  private readonly trackClasses = new Map<number, CameraClass>();

  add(finding: Finding): void {
    if (finding.type === 'incident') this.incidents.push(finding);
    else if (finding.type === 'health') this.health.push(finding);
    else if (finding.type === 'window') this.windowCounts[finding.class] += finding.scores ? 1 : 0;
    else if (finding.type === 'detection' && finding.score >= DEFAULT_MIN_SCORE)
      this.trackClasses.set(finding.track, finding.class);
  }

  result(): Pick<Summary, 'incidents' | 'health' | 'otherTracks'> {
    const { incidents, health } = this;
    const involved = new Set(incidents.flatMap((incident) => incident.tracks));
    const otherTracks: Partial<Record<CameraClass, number>> = {};
    for (const [track, name] of this.trackClasses) {
      if (!involved.has(track)) otherTracks[name] = (otherTracks[name] ?? 0) + 1;
    }
    return { incidents, health, otherTracks };
  }
}
