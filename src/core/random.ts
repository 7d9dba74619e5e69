/** Seeded random numbers: a Weyl sequence through a 32-bit mixing function. */
export class Random {
  private state: number;

  /** Each list of integers gives its own stream, so `new Random(seed, step)` needs no saved state. */
  constructor(...seeds: readonly number[]) {
    this.state = seeds.reduce((state, seed) => mix(mix(state + GOLDEN) ^ seed), 0);
  }

  /** Uniform from `low` up to, but not including, `high`. */
  uniform(low = 0, high = 1): number {
    this.state = (this.state + GOLDEN) | 0;
    return low + ((mix(this.state) >>> 0) / 2 ** 32) * (high - low);
  }

  logUniform(low: number, high: number): number {
    return Math.exp(this.uniform(Math.log(low), Math.log(high)));
  }

  normal(mean = 0, deviation = 1): number {
    return mean + deviation * Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(this.uniform(0, 2 * Math.PI));
  }

  /** From 0 to `count` - 1. */
  integer(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError('cannot pick from an empty list');
    return items[this.integer(items.length)]!;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.uniform() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}

const GOLDEN = 0x9e3779b9;

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
