// One box for one object, where a colour camera's tracks overlap.
import { areaOf, intersect } from '../core/box.js';
import { DEFAULT_MIN_SCORE } from '../core/evidence.js';
import { sum } from '../core/numbers.js';
import type { Appearance } from './subject.js';
import { explains, isSameObject } from './whole-frame/still.js';

/** Boxes up to this size are mostly margin, so two birds can share much of theirs. */
const LOOSE_PIXELS = 40;
/** The share of the smaller box that makes two boxes one object. */
const SHARED = { loose: 0.7, tight: 0.15 };

/** Where the tracker and the whole-frame network both have an object, the tracker reports it: it sees every frame. */
export function withoutOverlaps<T extends Appearance>(tracked: readonly T[], near: readonly T[]): T[] {
  const distinct = tracked.filter((one) => !tracked.some((other) => outshines(other, one)));
  const wholes = near.filter((one) => !distinct.some((other) => isCredible(other) && isSameObject(one.box, other.box)));
  return [
    ...distinct.filter(({ box }) => !wholes.some((whole) => isCredible(whole) && explains(whole.box, box))),
    ...wholes,
  ];
}

function isCredible({ scores }: Appearance): boolean {
  return sum(scores) > DEFAULT_MIN_SCORE;
}

function outshines(other: Appearance, one: Appearance): boolean {
  const shared = areaOf(intersect(other.box, one.box)) / Math.min(areaOf(other.box), areaOf(one.box));
  const isLoose = Math.max(one.box.width, one.box.height, other.box.width, other.box.height) <= LOOSE_PIXELS;
  return sum(other.scores) > sum(one.scores) && shared > (isLoose ? SHARED.loose : SHARED.tight);
}
