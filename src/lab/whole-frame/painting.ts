// A colour example while it is being made: red, green and blue planes from 0 to 1.
import type { Size } from '../../camera/whole-frame/colour-picture.js';
import type { Point } from '../../core/box.js';
import { clamp, sum } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { Canvas } from '../simulation/canvas.js';

const NOISE_TABLE = 2 ** 18;
let noise: Float32Array | undefined;

export class Painting {
  readonly values: Float32Array;

  constructor(
    readonly width: number,
    readonly height: number,
    values?: Float32Array,
  ) {
    this.values = values ?? new Float32Array(3 * width * height);
  }

  /** Lays three planes of colour over it. With a fourth, for cover, the colours must be multiplied by it already. */
  lay(planes: Float32Array, { width, height }: Size, corner: Point): void {
    const { values } = this;
    const area = width * height;
    const isOpaque = planes.length === 3 * area;
    const [left, right] = [Math.max(0, -corner.x), Math.min(width, this.width - corner.x)];
    for (let colour = 0; colour < 3; colour++) {
      for (let y = Math.max(0, -corner.y); y < Math.min(height, this.height - corner.y); y++) {
        const [from, to] = [colour * area + y * width, (colour * this.height + corner.y + y) * this.width + corner.x];
        const cover = 3 * area + y * width;
        if (isOpaque) values.set(planes.subarray(from + left, from + right), to + left);
        else
          for (let x = left; x < right; x++)
            values[to + x] = planes[from + x]! + (1 - planes[cover + x]!) * values[to + x]!;
      }
    }
  }

  /** The mean colour of the 3 x 3 pixels at a point. */
  colourAt({ x, y }: Point): number[] {
    const near = [-1, 0, 1].flatMap((dy) =>
      [-1, 0, 1].map(
        (dx) =>
          clamp(Math.round(y + dy), 0, this.height - 1) * this.width + clamp(Math.round(x + dx), 0, this.width - 1),
      ),
    );
    return [0, 1, 2].map((colour) => sum(near.map((at) => this.values[colour * this.width * this.height + at]!)) / 9);
  }

  /** As another camera would show it in other light, so that the sky's colour tells a network nothing. */
  rephotograph(random: Random): void {
    const { values, width, height } = this;
    const area = width * height;
    if (random.chance(0.25)) {
      const [canvas, share] = [new Canvas(width, 3 * height), random.uniform(-0.2, 0.3)];
      canvas.values.set(values);
      canvas.blur(share);
      values.set(canvas.values);
    }
    if (random.chance(0.15)) return;
    noise ??= Float32Array.from({ length: NOISE_TABLE }, (_, at) => new Random(at).normal());
    const [table, start] = [noise, random.integer(NOISE_TABLE)];
    const grain = random.chance(0.3) ? random.logUniform(0.002, 0.025) : 0;
    const saturation = random.chance(0.1) ? 0 : random.uniform(0.4, 1.4);
    const [contrast, exposure] = [random.logUniform(0.65, 1.4), random.logUniform(0.65, 1.3)];
    const gain = (): number => contrast * exposure * (saturation === 0 ? 1 : random.logUniform(0.88, 1.14));
    const [redGain, greenGain, blueGain] = [gain(), gain(), gain()];
    const level =
      (1 - contrast) * exposure * this.colourAt({ x: random.integer(width), y: random.integer(height) })[1]!;
    for (let at = 0; at < area; at++) {
      const red = values[at]!;
      const green = values[area + at]!;
      const blue = values[2 * area + at]!;
      const grey =
        (1 - saturation) * (0.299 * red + 0.587 * green + 0.114 * blue) + grain * table[(start + at) % NOISE_TABLE]!;
      values[at] = clamp(level + redGain * (grey + saturation * red), 0, 1);
      values[area + at] = clamp(level + greenGain * (grey + saturation * green), 0, 1);
      values[2 * area + at] = clamp(level + blueGain * (grey + saturation * blue), 0, 1);
    }
  }
}
