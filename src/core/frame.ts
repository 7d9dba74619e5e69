/** One grey picture, upright and with square pixels. */
export interface Frame {
  /** Counts stored pictures from 0. */
  readonly index: number;
  /** From the source's own timestamps, 0 at its start. Never decreases. */
  readonly timeSeconds: number;
  readonly width: number;
  readonly height: number;
  /** Row by row, of either polarity. A source may reuse the memory for its next frame. */
  readonly pixels: Uint8Array | Uint16Array;
}
