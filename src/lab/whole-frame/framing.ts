// A crop of a picture, turned and mirrored, and where its boxes land.
import type { Size } from '../../camera/whole-frame/colour-picture.js';
import { type Box, boxAround, centreOf, type Point } from '../../core/box.js';
import type { Window } from '../../dsp/mipmap.js';

export interface Framing {
  readonly centre: Point;
  /** The picture's pixels to one of the crop's, across and down. */
  readonly step: Point;
  readonly radians: number;
  readonly mirror: 1 | -1;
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
export function boxIn(box: Box, { centre, step, radians, mirror }: Framing, { width, height }: Size): Box {
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const [dx, dy] = [centreOf(box).x - centre.x, centreOf(box).y - centre.y];
  return boxAround(
    { x: width / 2 + (mirror * (dx * cos + dy * sin)) / step.x, y: height / 2 + (dy * cos - dx * sin) / step.y },
    Math.hypot(box.width * cos, box.height * sin) / step.x,
    Math.hypot(box.width * sin, box.height * cos) / step.y,
  );
}
