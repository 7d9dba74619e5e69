// A crop of a picture, turned and mirrored, and where its boxes land. For grey patches and colour pictures alike.
import type { Size } from '../../camera/whole-frame/colour-picture.js';
import { type Box, boxAround, centreOf, type Point } from '../../core/box.js';
import type { Random } from '../../core/random.js';
import type { Window } from '../../dsp/mipmap.js';

export interface Framing {
  readonly centre: Point;
  /** The picture's pixels to one of the crop's, across and down. */
  readonly step: Point;
  readonly radians: number;
  readonly mirror: 1 | -1;
}

/** Any place in a picture. The upper part is favoured: it is more often sky, which is where most targets are. */
export function drawPlace(random: Random, { width, height }: Size): Point {
  return { x: random.uniform(0, width), y: height * random.uniform() ** 1.4 };
}

/** An offset along the picture's axes, along the crop's. */
export function alongCrop({ x, y }: Point, { radians, mirror }: Pick<Framing, 'radians' | 'mirror'>): Point {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return { x: mirror * (x * cos + y * sin), y: y * cos - x * sin };
}

export function windowOf({ centre, step, radians, mirror }: Framing, { width, height }: Size): Window {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const across = { x: mirror * step.x * cos, y: mirror * step.x * sin };
  const down = { x: -step.y * sin, y: step.y * cos };
  const corner = {
    x: centre.x - (across.x * width + down.x * height) / 2,
    y: centre.y - (across.y * width + down.y * height) / 2,
  };
  return { corner, across, down, width, height };
}

/** A turned box is taken to hold an ellipse, which keeps it as tight as it was. */
export function boxIn(box: Box, framing: Framing, { width, height }: Size): Box {
  const { centre, step, radians } = framing;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const { x, y } = alongCrop({ x: centreOf(box).x - centre.x, y: centreOf(box).y - centre.y }, framing);
  return boxAround(
    { x: width / 2 + x / step.x, y: height / 2 + y / step.y },
    Math.hypot(box.width * cos, box.height * sin) / step.x,
    Math.hypot(box.width * sin, box.height * cos) / step.y,
  );
}
