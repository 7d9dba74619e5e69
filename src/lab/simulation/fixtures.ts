// Things that stand still and look like small targets: each has a bright part at the given point.
import type { Point } from '../../core/box.js';
import type { Random } from '../../core/random.js';
import { rod, type Stroke } from './canvas.js';

type Fixture = (random: Random) => Stroke[];

/** A dead pixel, a star or a far lamp. */
const dot: Fixture = (random) => [rod(0, 0, random.normal(0, 0.4), random.normal(0, 0.4), random.uniform(0.4, 1.6))];

const mast: Fixture = (random) => {
  const [foot, reach, heat] = [random.normal(0, 3), random.uniform(0, 7), random.uniform(0.12, 1)];
  const hang = random.pick([0, 0, reach, -reach]);
  const bars = Array.from({ length: random.integer(3) }, () => {
    const [y, half] = [random.uniform(-3, 10), random.uniform(2, 8)];
    return rod(hang - half, y, hang + half, y + random.normal(0, 1), random.uniform(0.3, 1), heat);
  });
  const pole = rod(hang, random.uniform(-5, 1), hang + foot, 40, random.uniform(0.3, 1.5), heat);
  return [pole, ...bars, rod(-reach, 0, reach, random.normal(0, 1), random.uniform(0.6, 3))];
};

const wire: Fixture = (random) => {
  const [slope, heat, half] = [random.normal(0, 15), random.uniform(0.15, 0.8), random.uniform(0, 3)];
  const wires = Array.from({ length: 1 + random.integer(3) }, (_, index) => {
    const y = index * random.normal(0, 6);
    return rod(-40, y - slope, 40, y + slope, random.uniform(0.25, 0.8), heat);
  });
  return [...wires, rod(-half, 0, half, 0, random.uniform(0.8, 2.5))];
};

const windows: Fixture = (random) => {
  const [across, down, half, radius] = [
    random.uniform(6, 18),
    random.uniform(6, 18),
    random.uniform(0, 3),
    random.uniform(0.7, 2.2),
  ];
  const slope = random.normal(0, 0.15);
  const strokes = [rod(-half, 0, half, 0, radius)];
  for (let index = 0; index < 15; index++) {
    const x = ((index % 5) - 2) * across;
    const y = (Math.floor(index / 5) - 1) * down + slope * x;
    if (random.chance(0.6)) strokes.push(rod(x - half, y, x + half, y, radius, random.uniform(0.4, 1)));
  }
  return strokes;
};

/** Burnt-in text, as strokes between the corners and mid-points of each character's cell. */
const text: Fixture = (random) => {
  const [height, first, last] = [random.uniform(5, 16), -random.integer(4), random.integer(4)];
  const radius = height * random.uniform(0.06, 0.13);
  const strokes: Stroke[] = [];
  for (let character = first; character <= last; character++) {
    const corner = (): [number, number] => [
      (character * 0.8 + random.pick([-0.25, 0.25])) * height,
      random.pick([-0.5, 0, 0.5]) * height,
    ];
    for (let count = 2 + random.integer(4), from = corner(); count > 0; count--) {
      const to = corner();
      strokes.push({ from, to, radius, heat: 1 });
      from = to;
    }
  }
  return strokes;
};

const crosshair: Fixture = (random) => {
  const [gap, radius] = [random.pick([0, 0, random.uniform(2, 6)]), random.uniform(0.5, 1.2)];
  const end = gap + random.uniform(3, 16);
  const shift = gap > 0 ? random.pick([0, (gap + end) / 2, -(gap + end) / 2]) : 0;
  return [-1, 1].flatMap((side) => [
    rod(shift + side * gap, 0, shift + side * end, 0, radius),
    rod(shift, side * gap, shift, side * end, radius),
  ]);
};

/** A warm rock, roof or scrap of cloud. */
const lump: Fixture = (random) => {
  const size = random.uniform(1, 4);
  const somewhere = (): number => random.normal(0, size);
  const strokes = Array.from({ length: 1 + random.integer(4) }, () =>
    rod(somewhere(), somewhere(), somewhere(), somewhere(), random.uniform(0.8, 1.3 * size), random.uniform(0.3, 1)),
  );
  return [...strokes, rod(0, 0, somewhere() / 2, somewhere() / 2, size)];
};

export function drawFixture(random: Random, at: Point): Stroke[] {
  const move = ([x, y]: Stroke['from']): [number, number] => [x + at.x, y + at.y];
  return random
    .pick([dot, dot, mast, mast, wire, windows, text, crosshair, lump])(random)
    .map((stroke) => ({ ...stroke, from: move(stroke.from), to: move(stroke.to) }));
}
