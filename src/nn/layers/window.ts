/** One length for both axes, or [height, width]. */
export type Extent = number | readonly [number, number];

export function heightAndWidth(extent: Extent): readonly [number, number] {
  return typeof extent === 'number' ? [extent, extent] : extent;
}

/** How a window slides along one axis of an image. */
export interface Slide {
  readonly inputs: number;
  readonly outputs: number;
  readonly kernel: number;
  readonly stride: number;
  /** Zeros before the first input, and after the last. */
  readonly padding: number;
}

export function slide(inputs: number, kernel: number, stride: number): Slide {
  const padding = Math.floor((kernel - 1) / 2);
  const outputs = Math.floor((inputs + 2 * padding - kernel) / stride) + 1;
  if (!(outputs >= 1)) throw new RangeError(`a kernel of ${kernel} does not fit in ${inputs}`);
  return { inputs, outputs, kernel, stride, padding };
}
