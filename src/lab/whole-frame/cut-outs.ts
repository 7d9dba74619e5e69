// Targets lifted off a plain background, to be pasted into other places: the place must not give the class away.
import { join } from 'node:path';
import { windowOn } from '../../camera/whole-frame/colour-picture.js';
import { areaOf, type Box, boxAround, centreOf, intersect } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import { clamp, quantile } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { Mipmap } from '../../dsp/mipmap.js';
import { isFolder } from '../datasets/label-files.js';
import { picturesIn } from '../datasets/pictures.js';
import type { Label } from '../datasets/recording.js';
import { Canvas } from '../simulation/canvas.js';
import { FLYERS, project } from '../simulation/flyers.js';
import type { Shot } from './album.js';

export interface CutOut {
  /** Without one, it is no target. */
  readonly class: CameraClass | undefined;
  /** Red, green and blue, each multiplied by the cover, then the cover. */
  readonly planes: readonly Mipmap[];
  /** About what shows. */
  readonly body: Box;
  /** The label's own box, for a target so small that the label says more than the outline does. */
  readonly box?: Box | undefined;
}

const LARGEST_SIDE = 160;
/** Under this size a target is too blurred to have a solid inside. */
const SOLID_PIXELS = 64;
const SOLID_DIFFERENCE = 0.07;

/** `undefined` where the background is not plain, or the target hardly stands out from it. */
export function cutOut({ picture, labels }: Shot, label: Label): CutOut | undefined {
  const { box } = label;
  const isSolid = Math.max(box.width, box.height) > SOLID_PIXELS;
  // The boxes of near drones often leave out the legs.
  const wanted = boxAround(centreOf(box), box.width * (isSolid ? 1.15 : 1), box.height * (isSolid ? 1.9 : 1));
  const whole = {
    x: Math.round(wanted.x),
    y: Math.round(wanted.y),
    width: Math.round(wanted.width),
    height: Math.round(wanted.height),
  };
  const region = intersect(whole, { x: 0, y: 0, width: picture.width, height: picture.height });
  const isCrowded = labels.some((other) => other !== label && areaOf(intersect(other.box, region)) > 0);
  if (isCrowded || Math.min(region.width, region.height) < 8) return undefined;
  const step = Math.max(1, Math.max(region.width, region.height) / LARGEST_SIDE);
  const [width, height] = [Math.round(region.width / step), Math.round(region.height / step)];
  const area = width * height;
  const colours = picture.read(windowOn(region, { width, height }));
  const behind = backgroundOf(colours, width, height);
  const differences = new Float32Array(area).map((_, at) =>
    Math.max(...[0, area, 2 * area].map((plane) => Math.abs(colours[plane + at]! - behind[plane + at]!))),
  );
  const roughness = quantile(
    differences.filter((_, at) => isOnRim(at, width, height)),
    0.98,
  );
  const peak = quantile(differences, 1);
  if (roughness > 0.035 || peak < 5 * roughness + 0.04) return undefined;
  const floor = 1.2 * roughness + (isSolid ? 0.015 : 0.004);
  const full = isSolid ? SOLID_DIFFERENCE : 0.9 * peak - floor;
  const cover = differences.map((difference) => clamp((difference - floor) / full, 0, 1));
  const planes = [0, area, 2 * area].map((plane) =>
    cover.map((share, at) => (share > 0 ? colours[plane + at]! - (1 - share) * behind[plane + at]! : 0)),
  );
  const made = assemble(label.class, [...planes, cover], width, height);
  const margin = (made.planes[0]!.width - width) / 2;
  const inCutOut = {
    x: margin + (box.x - region.x) / step,
    y: margin + (box.y - region.y) / step,
    width: box.width / step,
    height: box.height / step,
  };
  const body = intersect(made.body, inCutOut);
  return Math.min(body.width, body.height) >= 1 ? { ...made, body, box: isSolid ? undefined : inCutOut } : undefined;
}

/** A simulated flyer, dark or pale. */
export function drawCutOut(random: Random, name: CameraClass): CutOut {
  const side = 72;
  const strokes = project(FLYERS[name](random)(0), {
    centre: { x: side / 2, y: side / 2 },
    spanPixels: 0.7 * side,
    headingRadians: random.uniform(0, 2 * Math.PI),
    elevationRadians: Math.abs(random.normal(0, 0.5)),
    tiltRadians: 0,
  });
  const [cover, shade] = [new Canvas(side), new Canvas(side)];
  const paint = random.chance(0.65) ? random.uniform(0.03, 0.3) : random.uniform(0.6, 1);
  for (const stroke of strokes) {
    cover.paint({ ...stroke, heat: 1 });
    shade.paint({ ...stroke, heat: random.chance(0.15) ? random.uniform() : paint * random.uniform(0.7, 1) });
  }
  return assemble(name, [shade.values, shade.values, shade.values, cover.values], side, side);
}

/** PNG files with alpha: targets in `flyers/CLASS/`, and things that are none in `things/`. */
export async function readCutOuts(folder: string): Promise<CutOut[]> {
  const { default: sharp } = await import('sharp');
  const cutOuts: CutOut[] = [];
  for (const name of [...CAMERA_CLASSES, undefined]) {
    const path = name ? join(folder, 'flyers', name) : join(folder, 'things');
    for (const file of isFolder(path) ? await picturesIn(path) : []) {
      const fitted = sharp(file).resize(LARGEST_SIDE, LARGEST_SIDE, { fit: 'inside', withoutEnlargement: true });
      const { data, info } = await fitted
        .toColourspace('srgb')
        .ensureAlpha()
        .extend({ top: 2, right: 2, bottom: 2, left: 2, background: '#0000' })
        .raw()
        .toBuffer({ resolveWithObject: true });
      const cover = new Float32Array(info.width * info.height).map((_, at) => data[4 * at + 3]! / 255);
      const planes = [0, 1, 2].map((colour) => cover.map((share, at) => (share * data[4 * at + colour]!) / 255));
      cutOuts.push(assemble(name, [...planes, cover], info.width, info.height));
    }
  }
  return cutOuts.filter(({ body }) => body.width > 0);
}

function assemble(
  name: CameraClass | undefined,
  planes: readonly Float32Array[],
  width: number,
  height: number,
): CutOut {
  let [left, top, right, bottom] = [width, height, 0, 0];
  planes[3]!.forEach((cover, at) => {
    if (cover < 0.3) return;
    const [x, y] = [at % width, Math.floor(at / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
  });
  // A mipmap repeats its outermost pixels beyond its edges, so they must be empty, even after several halvings.
  const margin = Math.ceil(Math.max(width, height) / 6);
  const [wide, high] = [width + 2 * margin, height + 2 * margin];
  const padded = planes.map((plane) => {
    const levels = new Uint8ClampedArray(wide * high);
    for (let y = 0; y < height; y++)
      levels.set(
        plane.subarray(y * width, (y + 1) * width).map((value) => 255 * value),
        (y + margin) * wide + margin,
      );
    return new Mipmap(levels, wide, high);
  });
  return {
    class: name,
    planes: padded,
    body: { x: left + margin, y: top + margin, width: right - left, height: bottom - top },
  };
}

function isOnRim(at: number, width: number, height: number): boolean {
  const [x, y] = [at % width, Math.floor(at / width)];
  return x < 2 || y < 2 || x >= width - 2 || y >= height - 2;
}

/** A smooth surface through the middle values of the four sides. */
function backgroundOf(colours: Float32Array, width: number, height: number): Float32Array {
  const area = width * height;
  const behind = new Float32Array(3 * area);
  for (let plane = 0; plane < 3 * area; plane += area) {
    const side = (start: number, stride: number, length: number): number =>
      quantile(
        Array.from({ length }, (_, at) => colours[plane + start + at * stride]!),
        0.5,
      );
    const [top, bottom] = [side(0, 1, width), side(area - width, 1, width)];
    const [left, right] = [side(0, width, height), side(width - 1, width, height)];
    for (let at = 0; at < area; at++) {
      const [across, down] = [(at % width) / (width - 1) - 0.5, Math.floor(at / width) / (height - 1) - 0.5];
      behind[plane + at] = (top + bottom + left + right) / 4 + across * (right - left) + down * (bottom - top);
    }
  }
  return behind;
}
