/** A stretch of complex samples from one channel of a radio receiver. */
export interface IqChunk {
  /** Of the first sample, 0 at the source's start. Never decreases within a channel. */
  readonly timeSeconds: number;
  readonly rateHz: number;
  /** Where the receiver was tuned, if the source says. */
  readonly centreHz: number | undefined;
  /** Counts from 0. */
  readonly channel: number;
  /** The first sample's place among those stored for this channel, from 0. */
  readonly firstSample: number;
  /** False for a channel's first chunk and after a gap or a retuning: no signal runs across such a break. */
  readonly continues: boolean;
  /** I, Q, I, Q and so on, with full scale from -1 to 1. A source may reuse the memory for its next chunk. */
  readonly samples: Float32Array;
}
