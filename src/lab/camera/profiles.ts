// Where training treats a thermal and a colour camera differently.
import type { CameraSensor } from '../../core/evidence.js';

export interface TrainingProfile {
  readonly steps: number;
  /** The time between the frames held for training, and the memory that their full-size pixels may take. */
  readonly spacingSeconds: number;
  readonly budgetBytes: number;
  /** Taken from each such frame as examples of clutter. */
  readonly candidates: number;
  /** The share of clutter that is a simulated fixture on a real background. */
  readonly shareFixtures: number;
  /** And that is simulated people and cars. */
  readonly shareTraffic: number;
  /** The most of a small box that is slack, and the narrowest box whose target can be shrunk and still be seen. */
  readonly mostSlackShare: number;
  readonly shrinkablePixels: number;
  /** The share of targets read at a level meant for another size, and the least and most by which that size is out. */
  readonly shareMisjudged: number;
  readonly misjudged: readonly [least: number, most: number];
  /** Of real airplanes, those turned to any angle, as they are when seen from below. */
  readonly shareOverhead: number;
  /** Tracking large frames is slow, so it is left to the last search for mistakes, and single candidates are tried too. */
  readonly isTrackedOnce: boolean;
}

export const PROFILES: Readonly<Record<CameraSensor, TrainingProfile>> = {
  thermal: {
    steps: 25_000,
    spacingSeconds: 0.13,
    budgetBytes: 2 ** 31,
    candidates: 24,
    shareFixtures: 0.22,
    shareTraffic: 0,
    mostSlackShare: 0.5,
    shrinkablePixels: 20,
    shareMisjudged: 0.15,
    misjudged: [0.4, 2.6],
    shareOverhead: 0,
    isTrackedOnce: false,
  },
  visible: {
    steps: 16_000,
    spacingSeconds: 0.16,
    budgetBytes: 3.6e9,
    candidates: 64,
    shareFixtures: 0.08,
    shareTraffic: 0.06,
    mostSlackShare: 0.7,
    shrinkablePixels: 36,
    shareMisjudged: 0.22,
    misjudged: [0.3, 3.5],
    shareOverhead: 0.35,
    isTrackedOnce: true,
  },
};
