// Pairs one frame's detections with its labels by COCO's rule.
import { areaOf, type Box, intersect, intersectionOverUnion } from '../../core/box.js';

/** 0.5 to 0.95, rounded as NumPy's linspace rounds them, so that an overlap on a threshold falls the same way. */
export const IOU_THRESHOLDS = Array.from({ length: 10 }, (_, step) => 0.5 + step * ((0.95 - 0.5) / 9));

/** COCO scores only this many detections of a class in a frame. */
const MAX_DETECTIONS = 100;

export interface Match<Found, Truth> {
  readonly found: Found;
  /** The label that it took at IoU 0.5. */
  truth: Truth | undefined;
  /** Bit i: it took a label at `IOU_THRESHOLDS[i]`. */
  hitBits: number;
  /** Bit i: it took none, but lies in an ignored region, and so is no false alarm. */
  excusedBits: number;
}

/** From the highest score down, each detection takes the free label that it overlaps most. */
export function matchFrame<Found extends { box: Box; score: number }, Truth extends { box: Box }>(
  detections: readonly Found[],
  labels: readonly Truth[],
  ignored: readonly Box[],
): Match<Found, Truth>[] {
  const ranked =
    detections.length > 1 ? detections.toSorted((a, b) => b.score - a.score).slice(0, MAX_DETECTIONS) : detections;
  const takenBits = labels.map(() => 0);
  return ranked.map((found) => {
    const match: Match<Found, Truth> = { found, truth: undefined, hitBits: 0, excusedBits: 0 };
    const overlaps = labels.map((label) => intersectionOverUnion(found.box, label.box));
    let covered = 0;
    for (const region of ignored) covered = Math.max(covered, areaOf(intersect(found.box, region)) / areaOf(found.box));
    for (let step = 0; step < IOU_THRESHOLDS.length; step++) {
      const bit = 1 << step;
      let bar = IOU_THRESHOLDS[step]!;
      let best: number | undefined;
      for (let place = 0; place < labels.length; place++) {
        if (takenBits[place]! & bit || overlaps[place]! < bar) continue;
        bar = overlaps[place]!;
        best = place;
      }
      if (best !== undefined) {
        takenBits[best]! |= bit;
        match.hitBits |= bit;
        if (step === 0) match.truth = labels[best];
      } else if (covered >= bar) match.excusedBits |= bit;
    }
    return match;
  });
}
