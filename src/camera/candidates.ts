// Peaks of the saliency maps of every pyramid level, merged into one ranked list.
import { distanceBetween, type Point } from '../core/box.js';
import { spreadOf, strongestPeaks } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';
import { Saliency, type SaliencySettings } from './saliency.js';
import { shiftBetween, type Views } from './scene.js';

/** 1 for a target brighter than its surroundings, -1 for a darker one. */
export type Polarity = 1 | -1;

/** In full-size pixels of the picture. */
export interface Candidate extends Point {
  /** The target is about 3 pixels wide at this pyramid level. */
  readonly level: number;
  readonly polarity: Polarity;
  readonly saliency: number;
}

export class CandidateFinder {
  private readonly levels: Saliency[] = [];

  /** Without `hasPolarity`, every candidate counts as bright. */
  constructor(
    private readonly settings: SaliencySettings,
    private readonly hasPolarity = true,
  ) {}

  /** The `most` strongest, strongest first. */
  find({ current, previous }: Views, most: number): Candidate[] {
    const found: Candidate[] = [];
    current.pyramid.levels.forEach((picture, level) => {
      this.levels[level] ??= new Saliency(this.settings);
      const shift = shiftBetween(previous ?? current, current, level);
      const map = this.levels[level].update(picture, previous?.pyramid.levels[level], shift);
      const { mean, deviation } = spreadOf(map);
      const scale = 2 ** level;
      for (const peak of strongestPeaks(map, mean + 2 * deviation, Math.max(2, most >> level))) {
        const polarity = this.hasPolarity ? polarityAt(picture, peak) : 1;
        found.push({ x: (peak.x + 0.5) * scale, y: (peak.y + 0.5) * scale, level, polarity, saliency: peak.value });
      }
    });
    const distinct: Candidate[] = [];
    for (const candidate of found.sort((a, b) => b.saliency - a.saliency)) {
      if (distinct.length === most) break;
      if (!distinct.some((stronger) => isSameSpot(stronger, candidate))) distinct.push(candidate);
    }
    return distinct;
  }
}

function isSameSpot(a: Candidate, b: Candidate): boolean {
  // A large object is not explained by one hot pixel of it, so levels far apart do not merge.
  if (a.polarity !== b.polarity || b.level - a.level > 2) return false;
  return distanceBetween(a, b) < 2 + 1.5 * (1 << Math.max(a.level, b.level));
}

function polarityAt(picture: Plane, { x, y }: Point): Polarity {
  let excess = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) excess += picture.at(x + dx, y + dy) - picture.at(x + 3 * dx, y + 3 * dy);
  }
  return excess < 0 ? -1 : 1;
}
