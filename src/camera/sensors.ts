// Where the detector treats a thermal and a colour camera differently.
import type { CameraSensor } from '../core/evidence.js';

export interface SensorTraits {
  /** A thermal target is all hot or all cold, so a dark one is inverted. In daylight one target can be both. */
  readonly hasPolarity: boolean;
  /** The patch network also sees a wider, coarser patch, which tells a part of a car or a tree from a thing in the air. */
  readonly seesSurroundings: boolean;
  /** A patch is read from the finest pyramid level at which the box, less the margin, is no wider than this. */
  readonly widestBoxPixels: number;
  readonly boxMarginPixels: number;
  /** A candidate's patch is read this many levels under its peak's: a peak may be only the plainest part of a target. */
  readonly levelsUnderPeak: number;
  /** Multiplies the number of candidates, and of looks at them. */
  readonly effort: number;
  /** Added to the patch network's log-odds of clutter, which is commoner in the field than in its training batches. */
  readonly clutterLogOdds: number;
  /** Its model file also holds the close-up network. A colour camera has the close look instead. */
  readonly takesCloseUps: boolean;
}

export const SENSOR_TRAITS: Readonly<Record<CameraSensor, SensorTraits>> = {
  thermal: {
    hasPolarity: true,
    seesSurroundings: false,
    widestBoxPixels: 30,
    boxMarginPixels: 0,
    levelsUnderPeak: 1,
    effort: 1,
    clutterLogOdds: 0,
    takesCloseUps: true,
  },
  visible: {
    hasPolarity: false,
    seesSurroundings: true,
    widestBoxPixels: 28,
    boxMarginPixels: 18,
    levelsUnderPeak: 2,
    effort: 2,
    clutterLogOdds: 2,
    takesCloseUps: false,
  },
};
