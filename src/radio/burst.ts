import type { Span } from '../dsp/cells.js';
import type { Modulation } from './modulation.js';
import type { Outline } from './outline.js';

/** A burst as it was measured, before anything is said of its kind. */
export interface Burst {
  /** Counts the breaks in its channel. Time between bursts means something only within one capture. */
  readonly capture: number;
  readonly startSeconds: number;
  readonly endSeconds: number;
  readonly firstSample: number;
  readonly sampleCount: number;
  readonly centreHz: number | undefined;
  readonly lowOffsetHz: number;
  readonly highOffsetHz: number;
  readonly snrDb: number;
  /** How far it stands over the noise, in standard deviations. Its ends are known the better the higher this is. */
  readonly deviations: number;
  /** Of the spectrogram that it was found in. */
  readonly binHz: number;
  readonly rowSeconds: number;
  /** How many of its two ends in time, and of its two sides, lie at the limit of what was received. */
  readonly cutEnds: number;
  readonly cutSides: number;
  /** It was found in the noise floor, so it never paused. */
  readonly isSteady: boolean;
  readonly outline: Outline;
  readonly modulation: Modulation | undefined;
  /** The samples of each packet, where a close look found Wi-Fi and could time its pauses. */
  readonly packets: readonly Span[] | undefined;
}

export const bandwidthOf = (burst: Burst): number => burst.highOffsetHz - burst.lowOffsetHz;
export const secondsOf = (burst: Burst): number => burst.endSeconds - burst.startSeconds;

/** The standard error of its start or its end. */
export function blurSecondsOf(burst: Burst): number {
  return 0.4 * burst.rowSeconds + (4 * secondsOf(burst)) / burst.deviations ** 2;
}

/** On the air where the tuning is known, and otherwise from the tuning. */
export function frequencyOf({ centreHz = 0, lowOffsetHz, highOffsetHz }: Burst): number {
  return centreHz + (lowOffsetHz + highOffsetHz) / 2;
}
