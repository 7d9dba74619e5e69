/** How much of the evidence on a channel's polarity outlasts each block. */
const MEMORY = 0.7;
/** A channel is turned over when its correlation with the rest is under this. Unrelated channels are left alone. */
const OPPOSED = -0.2;

/** Averages channels into one. A channel that would cancel those before it is turned over first. */
export class Downmix {
  private readonly channels: { sign: number; product: number; scale: number }[];

  constructor(channelCount: number) {
    this.channels = Array.from({ length: channelCount }, () => ({ sign: 1, product: 0, scale: 0 }));
  }

  mix(interleaved: Float32Array): Float32Array {
    const count = this.channels.length;
    const mixed = new Float32Array(Math.floor(interleaved.length / count));
    // One number that is not finite would spoil every figure of its second.
    for (let at = 0; at < interleaved.length; at++) if (!Number.isFinite(interleaved[at])) interleaved[at] = 0;
    for (const [index, channel] of this.channels.entries()) {
      if (index > 0) this.judgePolarity(index, interleaved, mixed);
      const gain = channel.sign / count;
      for (let at = 0; at < mixed.length; at++) mixed[at]! += gain * interleaved[at * count + index]!;
    }
    return mixed;
  }

  /** By the steps between samples, so that a shared offset or hum does not hide what the rest of the sound does. */
  private judgePolarity(index: number, interleaved: Float32Array, mixed: Float32Array): void {
    const count = this.channels.length;
    const channel = this.channels[index]!;
    let [product, ownSquares, mixedSquares] = [0, 0, 0];
    for (let at = 1; at < mixed.length; at++) {
      const own = interleaved[at * count + index]! - interleaved[(at - 1) * count + index]!;
      const rest = mixed[at]! - mixed[at - 1]!;
      product += own * rest;
      ownSquares += own * own;
      mixedSquares += rest * rest;
    }
    channel.product = channel.product * MEMORY + product;
    channel.scale = channel.scale * MEMORY + Math.sqrt(ownSquares * mixedSquares);
    if (channel.sign * channel.product < OPPOSED * channel.scale) channel.sign *= -1;
  }
}
