// A second opinion on a target, from a network that sees it magnified and in colour.
import { type Box, boxAround, centreOf } from '../../core/box.js';
import { clamp, softmax } from '../../core/numbers.js';
import type { Session } from '../../nn/model.js';
import { CLUTTER, PATCH_CLASSES } from '../network-shapes.js';
import { type ColourPicture, windowOn } from './colour-picture.js';

export const LOOK_SIDE = 64;
export const LOOK_SIZE = 3 * LOOK_SIDE ** 2;

/** Stored in each model, which is refused if these differ. */
export const LOOK_PREPROCESSING = {
  side: LOOK_SIDE,
  /** A look takes in this many times the box's longer side, and at least this many pixels. */
  context: 1.35,
  leastPixels: 32,
  /** Its mean colour becomes mid grey, and its largest departure from that is stretched, by this gain at most. */
  mostGain: 6,
} as const;

export type LookSession = Session<'classLogits' | 'boxes'>;

export interface Look {
  /** The probability that it is not clutter. */
  readonly presence: number;
  /** In the order of `CAMERA_CLASSES`. */
  readonly classLogits: readonly number[];
  readonly box: Box;
}

export function regionFor(box: Box): Box {
  const { context, leastPixels } = LOOK_PREPROCESSING;
  const side = Math.max(leastPixels, context * Math.max(box.width, box.height));
  return boxAround(centreOf(box), side, side);
}

/** Brings up a faint target, and keeps the colour of the sky from telling the network where it is. */
export function normaliseLook(look: Float32Array): Float32Array {
  const area = LOOK_SIDE ** 2;
  let departure = 0;
  for (let plane = 0; plane < LOOK_SIZE; plane += area) {
    let total = 0;
    for (let at = plane; at < plane + area; at++) total += look[at]!;
    for (let at = plane; at < plane + area; at++) {
      look[at]! -= total / area;
      departure = Math.max(departure, Math.abs(look[at]!));
    }
  }
  const gain = 0.6 / (departure + 0.6 / LOOK_PREPROCESSING.mostGain);
  for (let at = 0; at < LOOK_SIZE; at++) look[at] = 0.5 + gain * look[at]!;
  return look;
}

/** For a box in shares of the look's side. */
export function encodeLookBox(box: Box): number[] {
  const { x, y } = centreOf(box);
  return [2 * x - 1, 2 * y - 1, Math.log(2 * box.width), Math.log(2 * box.height)];
}

export async function lookClosely(
  session: LookSession,
  picture: ColourPicture,
  boxes: readonly Box[],
): Promise<Look[]> {
  const looks: Look[] = [];
  // One at a time is as fast as a batch, and the runtime would keep the memory of the largest batch for good.
  for (const region of boxes.map(regionFor)) {
    const answer = await session.run({
      looks: normaliseLook(picture.read(windowOn(region, { width: LOOK_SIDE, height: LOOK_SIDE }))),
    });
    const logits = Array.from(answer.classLogits.subarray(0, PATCH_CLASSES));
    const [x, y, width, height] = Array.from(answer.boxes, (code) => clamp(code, -2, 2)) as [
      number,
      number,
      number,
      number,
    ];
    const half = region.width / 2;
    const centre = { x: region.x + (x + 1) * half, y: region.y + (y + 1) * half };
    looks.push({
      presence: 1 - softmax(logits)[CLUTTER]!,
      classLogits: logits.slice(0, CLUTTER),
      box: boxAround(centre, half * Math.exp(width), half * Math.exp(height)),
    });
  }
  return looks;
}
