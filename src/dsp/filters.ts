// Whole-plane filters. Source and target have one size and are different planes.
import type { Point } from '../core/box.js';
import type { Plane } from './plane.js';

function operands(source: Plane, target: Plane): [number, number, number, number, number] {
  return [source.pointer, target.pointer, source.strideBytes, source.width, source.height];
}

/** Sides are odd, and the outer one is at most 37. */
export function dualWindowContrast(
  source: Plane,
  target: Plane,
  innerSide: number,
  outerSide: number,
  epsilon: number,
): void {
  const scratch = source.workspace.scratch(5 * source.strideBytes);
  source.workspace.kernels.dualWindowContrast(
    ...operands(source, target),
    innerSide >> 1,
    outerSide >> 1,
    epsilon,
    scratch,
  );
}

export function equalise(source: Plane, target: Plane): void {
  source.workspace.kernels.equalise(...operands(source, target));
}

/** Gradient magnitude where the local variance is over `midpoint`, intensity where it is under. */
export function fuseGradient(source: Plane, target: Plane, midpoint: number, softness: number): void {
  source.workspace.kernels.fuseGradient(...operands(source, target), midpoint, softness);
}

export function localEntropy(source: Plane, target: Plane): void {
  source.workspace.kernels.localEntropy(...operands(source, target), source.workspace.scratch(5 * source.strideBytes));
}

export function replaceWhereAbove(source: Plane, target: Plane, guide: Plane, threshold: number): void {
  source.workspace.kernels.replaceWhereAbove(...operands(source, target), guide.pointer, threshold);
}

/** target = keep * target + weight * source */
export function blend(source: Plane, target: Plane, keep: number, weight: number): void {
  source.workspace.kernels.blend(...operands(source, target), keep, weight);
}

/** Adds an earlier plane, whose content has since moved by `shift`, where the two overlap. */
export function addShifted(earlier: Plane, target: Plane, shift: Point): void {
  const { x, y, width, height, fromX, fromY } = overlap(target, { x: Math.round(shift.x), y: Math.round(shift.y) });
  target.workspace.kernels.blend(
    earlier.pointerTo(fromX, fromY),
    target.pointerTo(x, y),
    target.strideBytes,
    width,
    height,
    1,
    1,
  );
}

/** Multiplies the saliency by up to `1 + most` where the picture changed. Returns the RMS of the change. */
export function boostByDifference(
  current: Plane,
  earlier: Plane,
  shift: Point,
  saliency: Plane,
  weight: number,
  most: number,
): number {
  const { x, y, width, height, fromX, fromY, right, down } = overlap(current, shift);
  return current.workspace.kernels.boostByDifference(
    current.pointerTo(x, y),
    earlier.pointerTo(fromX, fromY),
    current.strideBytes,
    width,
    height,
    right,
    down,
    saliency.pointerTo(x, y),
    weight,
    most,
  );
}

/** Closing minus opening with a square: the sum of the white and the black top-hat, so either polarity shows. */
export function topHat(source: Plane, target: Plane, side: number, opened: Plane, spare: Plane): void {
  const sweep = (from: Plane, to: Plane, greatest: boolean): void => {
    const { extremeAlong } = source.workspace.kernels;
    extremeAlong(...operands(from, spare), side >> 1, 4, Number(greatest));
    extremeAlong(...operands(spare.extendEdges(), to), side >> 1, source.strideBytes, Number(greatest));
    to.extendEdges();
  };
  sweep(source, opened, false);
  sweep(opened, opened, true);
  sweep(source, target, true);
  sweep(target, target, false);
  blend(opened, target, 1, -1);
}

export interface Overlap extends Point {
  readonly width: number;
  readonly height: number;
  /** Where the overlap's corner was in the earlier picture: whole pixels, then the fraction left over. */
  readonly fromX: number;
  readonly fromY: number;
  readonly right: number;
  readonly down: number;
}

/** The part of a plane that was also in view before its content moved by `shift`. */
export function overlap(plane: Plane, shift: Point): Overlap {
  const wholeX = Math.floor(-shift.x);
  const wholeY = Math.floor(-shift.y);
  const x = Math.max(0, -wholeX);
  const y = Math.max(0, -wholeY);
  return {
    x,
    y,
    width: Math.max(0, plane.width - Math.abs(wholeX)),
    height: Math.max(0, plane.height - Math.abs(wholeY)),
    fromX: x + wholeX,
    fromY: y + wholeY,
    right: -shift.x - wholeX,
    down: -shift.y - wholeY,
  };
}
