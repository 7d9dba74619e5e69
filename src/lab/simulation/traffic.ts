// People and cars from afar: things that move and stand out like a target, but on the ground.
import type { Point } from '../../core/box.js';
import type { Random } from '../../core/random.js';
import { rod, type Stroke } from './canvas.js';

/** About 1 tall or long, around the origin. `phase` is how far it is through a stride, in radians. */
type Figure = (phase: number) => Stroke[];

/** Against the ground: mostly darker. */
function shade(random: Random): number {
  return (random.chance(0.7) ? -1 : 1) * random.uniform(0.3, 1);
}

function person(random: Random): Figure {
  const [coat, trousers, head] = [shade(random), shade(random), shade(random)];
  const [girth, stride, shadow] = [random.uniform(0.08, 0.14), random.uniform(0, 0.25), random.normal(0, 0.4)];
  return (phase) => [
    rod(0, 0.5, shadow, 0.53, 0.04, -0.4),
    ...[1, -1].flatMap((side) => {
      const swing = side * (0.04 + stride * Math.sin(phase));
      return [
        rod(0, 0.05, swing, 0.47, 0.05, trousers),
        rod(side * 0.06, -0.27, side * 0.08 - 0.7 * swing, 0.04, 0.035, coat),
      ];
    }),
    rod(0, -0.22, 0, 0, girth, coat),
    rod(0, -0.44, 0, -0.42, 0.065, head),
  ];
}

function car(random: Random): Figure {
  const [paint, half, roof] = [shade(random), random.uniform(0.15, 0.45), random.uniform(0.1, 0.22)];
  const slope = random.normal(0, 0.15);
  const part = (x0: number, x1: number, y: number, radius: number, heat: number): Stroke =>
    rod(x0, y + slope * x0, x1, y + slope * x1, radius, heat);
  const strokes = [
    part(-half, half, 0.14, 0.06, -0.9),
    part(-half * random.uniform(0.4, 1), half / 2, -roof, 0.08, paint),
    part(-half, half, 0, 0.11, paint),
    part(-half / 2, half / 2, -roof + 0.02, 0.045, -0.8),
    ...[-0.7, 0.7].map((side) => part(side * half, side * half, 0.13, 0.075, -1)),
  ];
  return () => strokes;
}

/** One passer-by or a few together: as they are now, and a moment before. */
export function drawTraffic(random: Random, at: Point): { now: Stroke[]; before: Stroke[] } {
  const size = random.logUniform(9, 48);
  const make = random.pick([person, person, car]);
  const figures = Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, (_, index) => ({
    figure: make(random),
    x: at.x + random.normal(0, size * (index === 0 ? 0.03 : 0.5)),
    y: at.y + random.normal(0, size / 7),
  }));
  const draw = (backX: number, backY: number): Stroke[] =>
    figures.flatMap(({ figure, x, y }) => {
      const place = ([across, down]: Stroke['from']): [number, number] => [
        x - backX + size * across,
        y - backY + size * down,
      ];
      return figure(random.uniform(0, 7)).map((one) => ({
        ...one,
        from: place(one.from),
        to: place(one.to),
        radius: size * one.radius,
      }));
    });
  const travel = size * random.logUniform(0.05, make === car ? 2 : 0.5);
  return { now: draw(0, 0), before: draw(random.normal(0, travel), random.normal(0, travel / 4)) };
}
