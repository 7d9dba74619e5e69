// What a thermal camera on a moving mount sees: cloud and a tree line all round, with things flying in front.

import { type Aim, degreesOf, radiansOf } from '../../../core/angles.js';
import type { Point } from '../../../core/box.js';
import type { CameraClass } from '../../../core/evidence.js';
import type { Frame } from '../../../core/frame.js';
import { clamp } from '../../../core/numbers.js';
import { Random } from '../../../core/random.js';
import { Canvas } from '../canvas.js';
import { simulateSky } from '../flight.js';
import { drawFlyer, type Flyer, project } from '../flyers.js';

export interface Lens {
  readonly width: number;
  readonly height: number;
  readonly fieldOfViewDegrees: number;
}

export interface Visitor {
  readonly class: CameraClass;
  readonly spanPixels: number;
  readonly path: (timeSeconds: number) => Aim;
}

const NOISE_LEVELS = 1.2;
const TARGET_LEVELS = 170;
/** Where `simulateSky` puts it. */
const HORIZON_SHARE = 0.82;
const PANORAMA_PIXELS_PER_DEGREE = 6;
const PANORAMA_DEGREES = 110;
/** The projection is exact at this spacing along a row, and straight in between. */
const KNOT_PIXELS = 32;

/** The whole surroundings, by azimuth and elevation. It is slow to draw, so share it between views. */
export function drawPanorama(seed: number): Frame {
  const size = { width: 360 * PANORAMA_PIXELS_PER_DEGREE, height: PANORAMA_DEGREES * PANORAMA_PIXELS_PER_DEGREE };
  const [frame] = simulateSky({ ...size, frameRateHz: 1, seconds: 1, flights: [], seed });
  return frame!;
}

/** Where a direction falls in the picture, or would if the picture were larger. Nowhere, if it is behind. */
export function placeInPicture(target: Aim, camera: Aim, lens: Lens): Point | undefined {
  const turn = radiansOf(target.azimuthDegrees - camera.azimuthDegrees);
  const [rise, tilt] = [radiansOf(target.elevationDegrees), radiansOf(camera.elevationDegrees)];
  const level = Math.cos(rise) * Math.cos(turn);
  const depth = level * Math.cos(tilt) + Math.sin(rise) * Math.sin(tilt);
  if (depth <= 0.01) return undefined;
  const scale = focalPixelsOf(lens) / depth;
  return {
    x: lens.width / 2 + scale * Math.cos(rise) * Math.sin(turn),
    y: lens.height / 2 - scale * (Math.sin(rise) * Math.cos(tilt) - level * Math.sin(tilt)),
  };
}

export class SkyView {
  private readonly random: Random;
  private readonly flyers: Flyer[];
  private readonly noise: Float32Array;
  private readonly targets: Canvas;
  private readonly backdrop: Float32Array;
  private backdropHeading: Aim | undefined;
  private frameCount = 0;

  constructor(
    private readonly panorama: Frame,
    private readonly lens: Lens,
    private readonly visitors: readonly Visitor[],
    seed: number,
  ) {
    this.random = new Random(seed);
    this.flyers = visitors.map((visitor) => drawFlyer(this.random, visitor.class, 'thermal'));
    this.targets = new Canvas(lens.width, lens.height);
    this.backdrop = new Float32Array(lens.width * lens.height);
    this.noise = new Float32Array(2 * this.backdrop.length).map(() => this.random.normal(0, NOISE_LEVELS));
  }

  frameAt(timeSeconds: number, heading: Aim): Frame {
    const { lens, targets, backdrop, noise } = this;
    const last = this.backdropHeading;
    if (last?.azimuthDegrees !== heading.azimuthDegrees || last.elevationDegrees !== heading.elevationDegrees)
      this.drawBackdrop(heading);
    targets.values.fill(0);
    this.visitors.forEach(({ path, spanPixels }, index) => {
      const at = path(timeSeconds);
      const centre = placeInPicture(at, heading, lens);
      if (!centre) return;
      const pose = {
        centre,
        spanPixels,
        headingRadians: 0.7,
        elevationRadians: radiansOf(at.elevationDegrees),
        tiltRadians: 0,
      };
      for (const stroke of project(this.flyers[index]!(timeSeconds), pose)) targets.paint(stroke);
    });
    targets.blur(0.2);
    const { values } = targets;
    const pixels = new Uint8ClampedArray(backdrop.length);
    const noiseStart = this.random.integer(pixels.length);
    for (let at = 0; at < pixels.length; at++)
      pixels[at] = backdrop[at]! + TARGET_LEVELS * values[at]! + noise[noiseStart + at]!;
    return {
      index: this.frameCount++,
      timeSeconds,
      width: lens.width,
      height: lens.height,
      pixels: new Uint8Array(pixels.buffer),
    };
  }

  private drawBackdrop(heading: Aim): void {
    this.backdropHeading = heading;
    const { backdrop, lens } = this;
    const { pixels: values, width, height } = this.panorama;
    for (let row = 0, at = 0; row < lens.height; row++) {
      let from = this.panoramaPoint(heading, 0, row);
      for (let left = 0; left < lens.width; left += KNOT_PIXELS) {
        const to = this.panoramaPoint(heading, left + KNOT_PIXELS, row);
        const [stepX, stepY] = [(to.x - from.x) / KNOT_PIXELS, (to.y - from.y) / KNOT_PIXELS];
        for (let step = 0; step < KNOT_PIXELS && left + step < lens.width; step++, at++) {
          const x = from.x + step * stepX;
          const y = clamp(from.y + step * stepY, 0, height - 1.001);
          const [across, down] = [x - (x | 0), y - (y | 0)];
          const near = (y | 0) * width + ((x | 0) % width);
          const next = (y | 0) * width + (((x | 0) + 1) % width);
          const upper = values[near]! + across * (values[next]! - values[near]!);
          const lower = values[near + width]! + across * (values[next + width]! - values[near + width]!);
          backdrop[at] = upper + down * (lower - upper);
        }
        from = to;
      }
    }
  }

  private panoramaPoint({ azimuthDegrees, elevationDegrees }: Aim, column: number, row: number): Point {
    const { lens } = this;
    const [right, up, ahead] = [column + 0.5 - lens.width / 2, lens.height / 2 - row - 0.5, focalPixelsOf(lens)];
    const tilt = radiansOf(elevationDegrees);
    const level = ahead * Math.cos(tilt) - up * Math.sin(tilt);
    const rise = Math.atan2(ahead * Math.sin(tilt) + up * Math.cos(tilt), Math.sqrt(level * level + right * right));
    return {
      x: PANORAMA_PIXELS_PER_DEGREE * (360 + azimuthDegrees + degreesOf(Math.atan2(right, level))),
      y: HORIZON_SHARE * this.panorama.height - PANORAMA_PIXELS_PER_DEGREE * degreesOf(rise),
    };
  }
}

function focalPixelsOf({ width, fieldOfViewDegrees }: Lens): number {
  return width / 2 / Math.tan(radiansOf(fieldOfViewDegrees) / 2);
}
