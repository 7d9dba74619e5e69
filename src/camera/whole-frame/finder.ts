// Runs a whole-frame network over a picture, and turns its anchors' answers into one box for each object.
import { type Box, boxAround, intersect, intersectionOverUnion } from '../../core/box.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { clamp, sigmoid, sum } from '../../core/numbers.js';
import type { Session } from '../../nn/model.js';
import { type ColourPicture, type Size, windowOn } from './colour-picture.js';
import { coarsestStride, type Design, FINEST_STRIDE, LARGEST_LOG_SIZE } from './design.js';
import type { ColourModel } from './model.js';

const GLANCE_PIXELS = 224 ** 2;
const FINEST_PIXELS = 768 ** 2;
/** By the longer side, in a copy's own pixels: under the first a box may hold a speck, and the finer copy answers up to the second. */
const SPECK_SPAN = 44;
const MOST_FINE_SPAN = 140;
const SHRUNKEN_SCALE = 1.5;
const LEAST_LOGIT = -4;
const MOST_ANCHORS = 400;
const SAME_OBJECT_OVERLAP = 0.5;
/** Boxes that agree this well with the best one are averaged with it. */
const VOTING_OVERLAP = 0.65;

export interface Find {
  readonly box: Box;
  /** In the order of `CAMERA_CLASSES`. Each is on its own, so they may sum to more than 1. */
  readonly scores: readonly number[];
  /** A speck in a shrunken copy: its box is as loose as a label's would be in that copy, and so far too large. */
  readonly isRough?: boolean | undefined;
}

export function bestScore({ scores }: Pick<Find, 'scores'>): number {
  return Math.max(...scores);
}

export class Finder {
  private constructor(
    readonly design: Design,
    private readonly session: Session,
  ) {}

  static async start(model: ColourModel): Promise<Finder> {
    return new Finder(
      model.design,
      await model.session(model.outputNames.filter((name) => /^(logits|boxes)/.test(name))),
    );
  }

  /** The objects that are large enough to show in one small copy of the picture. */
  async glance(picture: ColourPicture): Promise<Find[]> {
    return distinctFinds(await this.scan(picture, GLANCE_PIXELS));
  }

  /** At the size that the network was trained at and, for smaller objects, at a finer one. */
  async search(picture: ColourPicture): Promise<Find[]> {
    const coarsePixels = this.design.side ** 2;
    const finePixels = Math.min(FINEST_PIXELS, picture.width * picture.height);
    const coarse = await this.scan(picture, coarsePixels);
    if (finePixels < 1.5 * coarsePixels) return distinctFinds(coarse);
    const spanIn = (pixels: number, { box }: Find): number =>
      Math.max(box.width, box.height) * Math.sqrt(pixels / (picture.width * picture.height));
    const fine = await this.scan(picture, finePixels);
    return distinctFinds([
      ...coarse.filter((find) => spanIn(coarsePixels, find) >= SPECK_SPAN),
      ...fine.filter((find) => spanIn(finePixels, find) <= MOST_FINE_SPAN),
    ]);
  }

  /** The answer of each likely anchor, with the picture scaled to about that many pixels. */
  private async scan(picture: ColourPicture, pixels: number): Promise<Find[]> {
    const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
    const size = scaledSize(picture, pixels, coarsestStride(this.design));
    const outputs = await this.session.run({ pictures: picture.read(windowOn(whole, size)) }, size);
    const [scaleX, scaleY] = [picture.width / size.width, picture.height / size.height];
    const { anchors, levels } = this.design;
    const finds: Find[] = [];
    for (let level = 0; level < levels; level++) {
      const [logits, codes, stride] = [outputs[`logits${level}`]!, outputs[`boxes${level}`]!, FINEST_STRIDE << level];
      const [columns, count] = [size.width / stride, codes.length / 4];
      const cells = count / anchors.length;
      const likely = new Set<number>();
      for (let at = 0; at < logits.length; at++) if (logits[at]! > LEAST_LOGIT) likely.add(at % count);
      for (const at of likely) {
        const [width, height] = anchors[Math.floor(at / cells)]!;
        const code = (part: number): number => codes[part * count + at]!;
        const side = (part: number): number => stride * Math.exp(Math.min(code(part), LARGEST_LOG_SIZE));
        const centre = {
          x: ((at % columns) + 0.5 + code(0) * width) * stride * scaleX,
          y: (Math.floor((at % cells) / columns) + 0.5 + code(1) * height) * stride * scaleY,
        };
        const box = intersect(whole, boxAround(centre, side(2) * width * scaleX, side(3) * height * scaleY));
        const isRough = scaleX > SHRUNKEN_SCALE && Math.max(box.width / scaleX, box.height / scaleY) < SPECK_SPAN;
        if (box.width > 0 && box.height > 0)
          finds.push({ box, isRough, scores: CAMERA_CLASSES.map((_, name) => sigmoid(logits[name * count + at]!)) });
      }
    }
    return finds;
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

/** Both sides become multiples of `step`. However thin the picture, it gets at most a few times the pixels asked for. */
export function scaledSize({ width, height }: Size, pixels: number, step: number): Size {
  const scale = Math.sqrt(pixels / (width * height));
  const fit = (side: number): number =>
    step * clamp(Math.round((side * scale) / step), 1, Math.ceil((2 * pixels) / step ** 2));
  return { width: fit(width), height: fit(height) };
}

/** One find for each object, best first. */
export function distinctFinds(finds: readonly Find[]): Find[] {
  let left = finds.toSorted((a, b) => bestScore(b) - bestScore(a)).slice(0, MOST_ANCHORS);
  const distinct: Find[] = [];
  while (left[0]) {
    const best = left[0];
    const voters = left.filter(({ box }) => intersectionOverUnion(box, best.box) >= VOTING_OVERLAP);
    const weights = voters.map((voter) => bestScore(voter) ** 2);
    const voted = (part: keyof Box): number =>
      sum(voters.map(({ box }, place) => box[part] * weights[place]!)) / sum(weights);
    distinct.push({ ...best, box: { x: voted('x'), y: voted('y'), width: voted('width'), height: voted('height') } });
    left = left.filter(({ box }) => intersectionOverUnion(box, best.box) < SAME_OBJECT_OVERLAP);
  }
  return distinct;
}
