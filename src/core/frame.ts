/** A picture's colour as in JPEG: 8 bits, full range, BT.601, at half the width and height (rounded up). */
export interface Chroma {
  readonly blue: Uint8Array;
  readonly red: Uint8Array;
}

/** One picture, upright and with square pixels. */
export interface Frame {
  /** Counts stored pictures from 0. */
  readonly index: number;
  /** From the source's own timestamps, 0 at its start. Never decreases. */
  readonly timeSeconds: number;
  readonly width: number;
  readonly height: number;
  /** Brightness, row by row, of either polarity. A source may reuse the memory for its next frame. */
  readonly pixels: Uint8Array | Uint16Array;
  /** From a colour camera, beside 8-bit pixels. Without it the picture is grey. */
  readonly chroma?: Chroma | undefined;
}

/** For keeping a frame past its source's next one. */
export function copyOf({ pixels, chroma, ...frame }: Frame): Frame {
  const copy = (plane: Uint8Array): Uint8Array => new Uint8Array(plane);
  return {
    ...frame,
    pixels: pixels instanceof Uint8Array ? copy(pixels) : pixels.slice(),
    chroma: chroma && { blue: copy(chroma.blue), red: copy(chroma.red) },
  };
}

export function bytesOf({ pixels, chroma }: Frame): number {
  return pixels.byteLength + 2 * (chroma?.blue.length ?? 0);
}
