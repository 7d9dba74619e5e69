// What each anchor should say about a training picture.
import { type Design, FINEST_STRIDE } from '../../camera/whole-frame/design.js';
import { type Box, boxAround, centreOf, contains, distanceBetween, intersectionOverUnion } from '../../core/box.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import type { Batch } from '../../nn/index.js';
import type { Example } from './scenes.js';

const MATCHING_OVERLAP = 0.5;
/** A target that few anchors overlap so well, as small and long ones are, still gets its best ones. */
const LEAST_MATCHES = 7;

interface Anchor {
  readonly box: Box;
  readonly stride: number;
}

export class Targets {
  /** In the order of the loss: by shape, then level, row and column. */
  private readonly anchors: readonly Anchor[];

  constructor({ anchors, levels, side }: Design) {
    const strides = Array.from({ length: levels }, (_, level) => FINEST_STRIDE << level);
    this.anchors = anchors.flatMap(([width, height]) =>
      strides.flatMap((stride) =>
        Array.from({ length: (side / stride) ** 2 }, (_, cell) => {
          const [column, row] = [cell % (side / stride), Math.floor(cell / (side / stride))];
          return {
            box: boxAround({ x: (column + 0.5) * stride, y: (row + 0.5) * stride }, width * stride, height * stride),
            stride,
          };
        }),
      ),
    );
  }

  /** The inputs of `detectionLoss`. A box is its centre and size, in strides from the anchor's centre. */
  of(examples: readonly Example[]): Batch {
    const count = this.anchors.length;
    const classes = new Float32Array(examples.length * CAMERA_CLASSES.length * count);
    const boxes = new Float32Array(examples.length * 4 * count).fill(1);
    const counted = new Float32Array(examples.length * count).fill(1);
    for (const [row, { labels, ignored }] of examples.entries()) {
      for (const region of ignored) {
        this.anchors.forEach(({ box }, at) => {
          if (contains(region, centreOf(box))) counted[row * count + at] = 0;
        });
      }
      const matches = labels.flatMap((label) => this.matchesOf(label.box).map((match) => ({ ...match, label })));
      // Sorted so that an anchor that two targets want goes to the one that it fits better.
      for (const [at, { label }] of new Map(matches.sort((a, b) => a.fit - b.fit).map((match) => [match.at, match]))) {
        const { box, stride } = this.anchors[at]!;
        const [from, to] = [centreOf(box), centreOf(label.box)];
        counted[row * count + at] = 1;
        classes[(row * CAMERA_CLASSES.length + CAMERA_CLASSES.indexOf(label.class)) * count + at] = 1;
        for (const [part, pixels] of [to.x - from.x, to.y - from.y, label.box.width, label.box.height].entries())
          boxes[(row * 4 + part) * count + at] = pixels / stride;
      }
    }
    return { classes, boxes, counted };
  }

  private matchesOf(target: Box): { at: number; fit: number }[] {
    const centre = centreOf(target);
    const reach = Math.hypot(target.width, target.height);
    const near: { at: number; fit: number; overlap: number }[] = [];
    this.anchors.forEach(({ box, stride }, at) => {
      const isFar =
        Math.abs(box.x + box.width / 2 - centre.x) > 3 * stride ||
        Math.abs(box.y + box.height / 2 - centre.y) > 3 * stride;
      if (isFar) return;
      const overlap = intersectionOverUnion(box, target);
      // Overlap alone ties for all the anchors that hold a target, or that it holds.
      near.push({ at, overlap, fit: overlap / (1 + (2 * distanceBetween(centreOf(box), centre)) / reach) });
    });
    return near
      .sort((a, b) => b.fit - a.fit)
      .filter(({ overlap }, rank) => rank < LEAST_MATCHES || overlap >= MATCHING_OVERLAP);
  }
}
