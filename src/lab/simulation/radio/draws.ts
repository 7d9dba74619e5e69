import { Random } from '../../../core/random.js';

export type Split = 'training' | 'held-out';

/** A range is cut into seven stripes. The held-out draws get both ends and the middle, which training never sees. */
const STRIPES: Readonly<Record<Split, readonly number[]>> = { training: [1, 2, 4, 5], 'held-out': [0, 3, 6] };
const STRIPE_COUNT = 7;

/** Random numbers, with ranges of parameters that the two splits do not share. */
export class Draws extends Random {
  constructor(
    readonly split: Split,
    ...seeds: readonly number[]
  ) {
    super(...seeds, split === 'training' ? 0 : 1);
  }

  parameter(low: number, high: number): number {
    return low + ((this.pick(STRIPES[this.split]) + this.uniform()) / STRIPE_COUNT) * (high - low);
  }

  logParameter(low: number, high: number): number {
    return Math.exp(this.parameter(Math.log(low), Math.log(high)));
  }

  /** A stream of its own, so that what it is used for cannot disturb this one. */
  fork(): Draws {
    return new Draws(this.split, this.integer(2 ** 31));
  }

  /** The wait for something that happens at random. */
  wait(meanSeconds: number): number {
    return -meanSeconds * Math.log(1 - this.uniform());
  }
}
