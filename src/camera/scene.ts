// What a camera shows now and showed a moment ago, and where it points.
import type { Point } from '../core/box.js';
import type { Frame } from '../core/frame.js';
import { globalShift } from '../dsp/global-shift.js';
import { fitGreyScale } from '../dsp/grey-scale.js';
import { type GreyScale, Pyramid } from '../dsp/pyramid.js';
import { Workspace } from '../dsp/workspace.js';

/** The reference picture is between one and two of these old. */
export const REFERENCE_SECONDS = 0.25;

/** A smaller shift is noise, and would make a fixed camera's clutter drift. */
const STEADY_PIXELS = 0.25;

export interface View {
  readonly pyramid: Pyramid;
  readonly timeSeconds: number;
  /** How far the scene has moved in the picture since the first frame: picture position = scene position + offset. */
  readonly offset: Point;
}

export interface Views {
  readonly current: View;
  readonly previous: View | undefined;
  /** An older view that tells what has arrived from what was always there. */
  readonly reference: View | undefined;
}

/** Takes frames of one size. */
export class Scene {
  private readonly workspace = Workspace.borrow();
  private readonly pyramids: Pyramid[] = [];
  private views: Views | undefined;
  private nextReference: View | undefined;
  private greyScale: GreyScale | undefined;

  constructor(private readonly compensateMotion: boolean) {}

  advance(frame: Frame): Views {
    const previous = this.views?.current;
    let reference = this.views?.reference;
    if (!this.nextReference) this.nextReference = previous;
    else if (frame.timeSeconds - this.nextReference.timeSeconds >= REFERENCE_SECONDS) {
      reference = this.nextReference;
      this.nextReference = previous;
    }
    if (frame.pixels instanceof Uint16Array) this.greyScale = fitGreyScale(frame.pixels, this.greyScale);
    const pyramid = this.unusedPyramid(frame, [previous, reference, this.nextReference]).load(
      frame.pixels,
      this.greyScale,
    );
    const offset = this.offsetOf(pyramid);
    this.views = { current: { pyramid, timeSeconds: frame.timeSeconds, offset }, previous, reference };
    return this.views;
  }

  /** Ends the scene and all its views. */
  close(): void {
    this.workspace.giveBack();
  }

  /** Measured against a view several frames old, so that errors add up slowly. */
  private offsetOf(pyramid: Pyramid): Point {
    if (!this.compensateMotion || !this.views || !this.nextReference) return { x: 0, y: 0 };
    const { current: last, previous: beforeLast } = this.views;
    const anchor = this.nextReference;
    const sofar = shiftBetween(anchor, last);
    const pace = shiftBetween(beforeLast ?? last, last);
    const shift = globalShift(anchor.pyramid, pyramid, { x: sofar.x + pace.x, y: sofar.y + pace.y });
    if (!shift) return last.offset;
    if (Math.abs(shift.x) + Math.abs(shift.y) < STEADY_PIXELS) return anchor.offset;
    return { x: anchor.offset.x + shift.x, y: anchor.offset.y + shift.y };
  }

  private unusedPyramid(frame: Frame, held: readonly (View | undefined)[]): Pyramid {
    const unused = this.pyramids.find((pyramid) => !held.some((view) => view?.pyramid === pyramid));
    if (unused) return unused;
    this.pyramids.push(new Pyramid(this.workspace, frame.width, frame.height));
    return this.pyramids.at(-1)!;
  }
}

/** How far the scene moved in the picture from one view to the other, in pixels of a pyramid level. */
export function shiftBetween(earlier: View, later: View, level = 0): Point {
  return { x: (later.offset.x - earlier.offset.x) / 2 ** level, y: (later.offset.y - earlier.offset.y) / 2 ** level };
}
