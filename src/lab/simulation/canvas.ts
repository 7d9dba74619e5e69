/** A rod with round ends, in pixels. `heat` is 1 for the warmest part of an object. */
export interface Stroke {
  readonly from: readonly [x: number, y: number];
  readonly to: readonly [x: number, y: number];
  readonly radius: number;
  readonly heat: number;
}

export function rod(x0: number, y0: number, x1: number, y1: number, radius: number, heat = 1): Stroke {
  return { from: [x0, y0], to: [x1, y1], radius, heat };
}

/** A small grey picture in plain memory. */
export class Canvas {
  readonly values: Float32Array;
  private spare: Float32Array | undefined;

  constructor(
    readonly width: number,
    readonly height = width,
  ) {
    this.values = new Float32Array(width * height);
  }

  /** Paints over what is there, with soft edges. A rod thinner than a pixel comes out faint, as it would in a camera. */
  paint({ from, to, radius, heat }: Stroke): void {
    const { values, width } = this;
    const [alongX, alongY] = [to[0] - from[0], to[1] - from[1]];
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const reach = Math.max(radius, 0.5) + 0.5;
    const thinness = Math.min(1, 2 * radius) * Math.min(1, 2 * radius + Math.hypot(alongX, alongY));
    const left = Math.max(0, Math.floor(Math.min(from[0], to[0]) - reach));
    const right = Math.min(width, Math.max(from[0], to[0]) + reach);
    const bottom = Math.min(this.height, Math.max(from[1], to[1]) + reach);
    for (let y = Math.max(0, Math.floor(Math.min(from[1], to[1]) - reach)); y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const dx = x + 0.5 - from[0];
        const dy = y + 0.5 - from[1];
        const share = Math.min(1, Math.max(0, (dx * alongX + dy * alongY) * perLength));
        const cover = reach - Math.sqrt((dx - share * alongX) ** 2 + (dy - share * alongY) ** 2);
        if (cover > 0) values[y * width + x]! += Math.min(1, cover) * thinness * (heat - values[y * width + x]!);
      }
    }
  }

  /** Each pixel gives this share to each neighbour, across and then down. A negative share sharpens. */
  blur(share: number): void {
    const { values, width, height } = this;
    this.spare ??= new Float32Array(values.length);
    const across = this.spare;
    const kept = 1 - 2 * share;
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        across[at] = kept * values[at]! + share * (values[x > 0 ? at - 1 : at]! + values[x < width - 1 ? at + 1 : at]!);
      }
    }
    for (let y = 0, at = 0; y < height; y++) {
      const [up, down] = [y > 0 ? width : 0, y < height - 1 ? width : 0];
      for (let x = 0; x < width; x++, at++)
        values[at] = kept * across[at]! + share * (across[at - up]! + across[at + down]!);
    }
  }
}
