import type { Incident } from '../../core/evidence.js';
import type { LabelledRecording } from '../datasets/recording.js';

export const PROMPT_ALERT_SECONDS = 1;

export interface IncidentRecording extends Pick<LabelledRecording, 'name' | 'labels' | 'droneFree'> {
  /** Leave it out where they are not to be scored. */
  readonly incidents?: readonly Incident[];
  /** The timestamp of the first frame with a labelled drone. Not needed where that is frame 0. */
  readonly droneInViewSeconds?: number;
}

export interface IncidentScores {
  readonly droneClips: number;
  readonly withIncident: number;
  /** Alerted within a second of the first labelled drone frame. */
  readonly alertedPromptly: number;
  readonly otherClips: number;
  /** Drone clips with no incident. */
  readonly missed: readonly string[];
  /** Drone clips with an incident, but no prompt one. */
  readonly late: readonly string[];
  /** Drone clips with an incident that cannot be timed, for want of `droneInViewSeconds`. */
  readonly untimed: readonly string[];
  /** Other clips with an incident. */
  readonly falseAlarms: readonly string[];
}

export function firstDroneFrame(labels: LabelledRecording['labels']): number | undefined {
  let first: number | undefined;
  for (const [frame, present] of labels) {
    if (present.some((label) => label.class === 'drone')) first = Math.min(frame, first ?? frame);
  }
  return first;
}

export function scoreIncidents(recordings: readonly IncidentRecording[]): IncidentScores | undefined {
  const clips: Record<'prompt' | 'late' | 'untimed' | 'missed' | 'falseAlarms' | 'quiet', string[]> = {
    prompt: [],
    late: [],
    untimed: [],
    missed: [],
    falseAlarms: [],
    quiet: [],
  };
  for (const { name, labels, droneFree, incidents, droneInViewSeconds } of recordings) {
    // Without a labelled frame, nothing says whether an alarm was false.
    if (!incidents || (labels.size === 0 && !droneFree)) continue;
    const frame = firstDroneFrame(labels);
    const inViewSeconds = frame === 0 ? 0 : droneInViewSeconds;
    if (frame === undefined) clips[incidents.length > 0 ? 'falseAlarms' : 'quiet'].push(name);
    else if (incidents.length === 0) clips.missed.push(name);
    else if (inViewSeconds === undefined) clips.untimed.push(name);
    else {
      // The microsecond forgives rounding in timestamps that lie exactly a second apart.
      const prompt = incidents.some(
        ({ alertedSeconds }) => Math.abs(alertedSeconds - inViewSeconds) <= PROMPT_ALERT_SECONDS + 1e-6,
      );
      clips[prompt ? 'prompt' : 'late'].push(name);
    }
  }
  const { prompt, quiet, ...named } = clips;
  const withIncident = prompt.length + named.late.length + named.untimed.length;
  const droneClips = withIncident + named.missed.length;
  const otherClips = quiet.length + named.falseAlarms.length;
  if (droneClips + otherClips === 0) return undefined;
  return { droneClips, withIncident, alertedPromptly: prompt.length, otherClips, ...named };
}
