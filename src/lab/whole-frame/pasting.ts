// Chooses cut-outs and pastes them, at sizes from a dot to a close-up.
import { type Box, boxAround, centreOf, type Point } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import { sum } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { boxIn, type Framing, windowOf } from '../camera/framing.js';
import type { Album, Shot } from './album.js';
import { type CutOut, cutOut, drawCutOut } from './cut-outs.js';
import type { Painting } from './painting.js';

/** People draw boxes about this much wider than a distant target, and no wider than one of `TIGHT_PIXELS`. */
const SLACK_PIXELS = 17;
const TIGHT_PIXELS = 110;
/** Smaller than this, everything is a dot, and only real footage can say which dots are which. */
const LEAST_DRAWN_PIXELS = 11;
const LEAST_THING_PIXELS = 20;
const LEAST_CONTRAST = 0.07;
const SHARE_SIMULATED = 0.15;

/** A cut-out and how many of the camera's pixels each of its own is to cover. */
export interface Sticker {
  readonly cutOut: CutOut;
  readonly zoom: number;
  /** In the camera's pixels, as a label would have it. */
  readonly size: Pick<Box, 'width' | 'height'>;
}

export class Stickers {
  /** The classes that the labels have. */
  readonly classes: readonly CameraClass[];
  /** For each class: those of videos, by recording, and those of photos and files. */
  private readonly pools = new Map<CameraClass | undefined, CutOut[][][]>();

  constructor({ photos, videos }: Album, given: readonly CutOut[]) {
    const lift = (shots: readonly Shot[]): CutOut[] =>
      shots.flatMap((shot) => shot.labels.flatMap((label) => cutOut(shot, label) ?? []));
    const kinds = [videos.map(lift), [...photos.flatMap(lift), ...given].map((one) => [one])];
    for (const name of [...CAMERA_CLASSES, undefined]) {
      const ofClass = kinds.map((groups) =>
        groups.map((group) => group.filter((one) => one.class === name)).filter(({ length }) => length > 0),
      );
      this.pools.set(
        name,
        ofClass.filter(({ length }) => length > 0),
      );
    }
    const labelled = new Set([...photos, ...videos].flat().flatMap(({ labels }) => labels.map((label) => label.class)));
    this.classes = CAMERA_CLASSES.filter((name) => labelled.has(name));
  }

  get hasThings(): boolean {
    return this.pools.get(undefined)!.length > 0;
  }

  /** `name` is left out for a thing that is no target. */
  choose(random: Random, name: CameraClass | undefined, mostPixels: number): Sticker {
    const pool = this.pools.get(name)!;
    // A few files must not stand for a class that has many recordings.
    const kind = pool.length > 1 && random.chance(Math.min(0.4, pool[1]!.length / 100)) ? pool[1] : pool[0];
    const chosen =
      name && (!kind || random.chance(SHARE_SIMULATED)) ? drawCutOut(random, name) : random.pick(random.pick(kind!));
    const { body, box } = chosen;
    const span = Math.max(body.width, body.height);
    const least = name ? LEAST_DRAWN_PIXELS : LEAST_THING_PIXELS;
    const zoom = box
      ? random.logUniform(Math.min(0.85, least / span), 1.3)
      : random.logUniform(least, Math.max(least, Math.min(mostPixels, 1.3 * span))) / span;
    const slack = SLACK_PIXELS * Math.max(0, 1 - (span * zoom) / TIGHT_PIXELS);
    const side = (axis: 'width' | 'height'): number => body[axis] * zoom + (box ? box[axis] - body[axis] : slack);
    return { cutOut: chosen, zoom, size: { width: side('width'), height: side('height') } };
  }
}

/**
 * `scale` is the painting's pixels to one of the camera's. Gives the box in the painting, or leaves the painting alone
 * if the sticker would not show there.
 */
export function paste(
  random: Random,
  { cutOut, zoom, size }: Sticker,
  painting: Painting,
  centre: Point,
  scale = 1,
): Box | undefined {
  const { planes, body, class: name } = cutOut;
  const step = 1 / (zoom * scale);
  const radians = random.normal(0, name === 'drone' || name === 'bird' ? 0.25 : name ? 0.12 : 0.6);
  const framing: Framing = {
    centre: centreOf(body),
    step: { x: step, y: step },
    radians,
    mirror: random.pick([1, -1] as const),
  };
  const side = 2 * Math.ceil(Math.max(planes[0]!.width, planes[0]!.height) / step / 2.4 + 1);
  const [square, area] = [{ width: side, height: side }, side * side];
  const shift = { x: step * random.uniform(-0.5, 0.5), y: step * random.uniform(-0.5, 0.5) };
  const window = windowOf(
    { ...framing, centre: { x: framing.centre.x + shift.x, y: framing.centre.y + shift.y } },
    square,
  );
  const layers = new Float32Array(4 * area);
  for (const [place, plane] of planes.entries()) plane.read(window, layers.subarray(place * area));
  // Haze thins a target, and one that is lit from behind turns dark.
  const [haze, light] = [random.uniform(0.7, 1) / 255, random.chance(0.3) ? random.uniform(0.15, 1) : 1];
  for (let at = 0; at < 4 * area; at++) layers[at]! *= at < 3 * area ? haze * light : haze;

  const corner = { x: Math.round(centre.x) - side / 2, y: Math.round(centre.y) - side / 2 };
  const behind = painting.colourAt(centre);
  const around = [
    [-3, 0],
    [3, 0],
    [0, 3],
    [0, -3],
  ].map(([dx, dy]) => painting.colourAt({ x: centre.x + dx!, y: centre.y + dy! })[1]!);
  const roughness = sum(around.map((green) => Math.abs(green - behind[1]!))) / around.length;
  let contrast = 0;
  for (let at = 0; at < area; at++)
    contrast = Math.max(contrast, Math.abs(layers[area + at]! - layers[3 * area + at]! * behind[1]!));
  const isSmall = Math.max(body.width, body.height) / step < 2 * LEAST_THING_PIXELS;
  if (contrast < LEAST_CONTRAST + (isSmall ? 8 : 2) * roughness) return undefined;
  painting.lay(layers, square, corner);
  const box = boxIn(boxAround(framing.centre, size.width / zoom, size.height / zoom), framing, square);
  return { ...box, x: box.x + corner.x, y: box.y + corner.y };
}
