// Saliency of one pyramid level: DSDEM, with every step switchable, or the top-hat baseline.
import type { Point } from '../core/box.js';
import {
  addShifted,
  blend,
  boostByDifference,
  dualWindowContrast,
  equalise,
  fuseGradient,
  localEntropy,
  replaceWhereAbove,
  topHat,
} from '../dsp/filters.js';
import type { Plane } from '../dsp/plane.js';

export interface DsdemSettings {
  readonly method: 'dsdem';
  readonly equalise: boolean;
  readonly gradientFusion: boolean;
  /** Sides of the inner windows; each outer window is three times as wide. Each one more costs a pass. */
  readonly innerSides: readonly number[];
  /** Grey levels added to the ring's deviation. Raising it hides faint targets; lowering it promotes codec noise. */
  readonly epsilon: number;
  /** Shrinks the outer window where the local entropy is high. */
  readonly entropyWindow: boolean;
  readonly frameDifference: boolean;
  /** Averages three frames' maps, which dims a target that moves more than its own width a frame. */
  readonly consistency: boolean;
}

export type SaliencySettings = DsdemSettings | { readonly method: 'top-hat' };

const TOP_HAT_SIDE = 5;
const VARIANCE_MIDPOINT = 400;
const VARIANCE_SOFTNESS = 100;
const ENTROPY_BITS = 1.8;
const CONSISTENT_FRAMES = 3;
/** Change multiplies contrast by at most 1 + this, so contrast alone still shows a hovering drone. */
const MOST_MOTION_BOOST = 2;
const STILL_SCENE_LEVELS = 4;

type Spare = 'equalised' | 'fused' | 'entropy' | 'wide' | 'narrow' | 'opened' | 'swept' | 'mean';

export class Saliency {
  private readonly spares = new Map<Spare, Plane>();
  /** Newest first, each with how far the scene has moved since. */
  private recent: { readonly map: Plane; readonly shift: Point }[] = [];
  /** Running RMS of the frame difference: the busier the scene, the less one change counts. */
  private sceneChange = 0;

  constructor(private readonly settings: SaliencySettings) {}

  /** `shift` is how far the scene moved since `earlier`, in this level's pixels. The map lasts until the next call. */
  update(picture: Plane, earlier: Plane | undefined, shift: Point): Plane {
    const { settings } = this;
    const kept = settings.method === 'dsdem' && settings.consistency ? CONSISTENT_FRAMES : 1;
    const map = this.recent.length === kept ? this.recent.pop()!.map : picture.twin();
    const older = this.recent.map((old) => ({
      map: old.map,
      shift: { x: old.shift.x + shift.x, y: old.shift.y + shift.y },
    }));
    this.recent = [{ map, shift: { x: 0, y: 0 } }, ...older];

    if (settings.method === 'top-hat') {
      topHat(picture, map, TOP_HAT_SIDE, this.spare('opened', picture), this.spare('swept', picture));
      return map;
    }
    this.contrast(picture, map, settings);
    if (settings.frameDifference && earlier) {
      const weight = 1 / (STILL_SCENE_LEVELS + 2 * this.sceneChange);
      const change = boostByDifference(picture, earlier, shift, map, weight, MOST_MOTION_BOOST);
      this.sceneChange += 0.3 * (change - this.sceneChange);
    }
    if (older.length === 0) return map;
    const mean = this.spare('mean', picture);
    blend(map, mean, 0, 1);
    for (const old of older) addShifted(old.map, mean, old.shift);
    blend(mean, mean, 0, 1 / this.recent.length);
    return mean;
  }

  private contrast(picture: Plane, map: Plane, settings: DsdemSettings): void {
    let features = picture;
    if (settings.equalise) {
      features = this.spare('equalised', picture);
      equalise(picture, features);
      features.extendEdges();
    }
    if (settings.entropyWindow) localEntropy(features, this.spare('entropy', picture));
    if (settings.gradientFusion) {
      fuseGradient(features, this.spare('fused', picture), VARIANCE_MIDPOINT, VARIANCE_SOFTNESS);
      features = this.spare('fused', picture).extendEdges();
    }
    settings.innerSides.forEach((side, done) => {
      const wide = done === 0 ? map : this.spare('wide', picture);
      dualWindowContrast(features, wide, side, 3 * side, settings.epsilon);
      if (settings.entropyWindow) {
        const narrow = this.spare('narrow', picture);
        dualWindowContrast(features, narrow, side, 2 * side - 1, settings.epsilon);
        replaceWhereAbove(narrow, wide, this.spare('entropy', picture), ENTROPY_BITS);
      }
      if (done > 0) blend(wide, map, done / (done + 1), 1 / (done + 1));
    });
  }

  private spare(name: Spare, like: Plane): Plane {
    if (!this.spares.has(name)) this.spares.set(name, like.twin());
    return this.spares.get(name)!;
  }
}
