// Things that fly, as rods in three dimensions: x is forward, y is up, z is sideways, and the whole is about 1 wide.
import type { Box, Point } from '../../core/box.js';
import type { CameraClass, CameraSensor } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import type { Stroke } from './canvas.js';

type Vector = readonly [x: number, y: number, z: number];

interface Rod {
  readonly from: Vector;
  readonly to: Vector;
  readonly radius: number;
  readonly heat: number;
}

/** Its shape at a moment: wings beat and rotors turn. */
export type Flyer = (timeSeconds: number) => readonly Rod[];

export interface Pose {
  readonly centre: Point;
  readonly spanPixels: number;
  readonly headingRadians: number;
  /** How steeply the camera looks up at it. */
  readonly elevationRadians: number;
  readonly tiltRadians: number;
}

const rod = (from: Vector, to: Vector, radius: number, heat: number): Rod => ({ from, to, radius, heat });
const bothSides = (make: (side: number) => Rod[]): Rod[] => [...make(1), ...make(-1)];

function multirotor(random: Random): Flyer {
  const arms = random.pick([4, 4, 4, 4, 4, 4, 6, 8]);
  const [armRadius, armHeat] = [random.uniform(0.012, 0.04), random.uniform(0.15, 0.9)];
  const [motorRadius, motorHeat] = [random.uniform(0.03, 0.075), random.uniform(0.35, 1)];
  const [bodyLength, bodyRadius, bodyHeat] = [
    random.uniform(0.02, 0.2),
    random.uniform(0.06, 0.15),
    random.uniform(0.6, 1),
  ];
  const [rise, legLength, bladeHeat] = [
    random.uniform(0, 0.09),
    random.uniform(-0.15, 0.32),
    random.uniform(-0.15, 0.25),
  ];
  const thin: Rod[] = [];
  const solid: Rod[] = [rod([-bodyLength, 0, 0], [bodyLength, 0, 0], bodyRadius, bodyHeat)];
  for (let arm = 0; arm < arms; arm++) {
    const angle = ((arm + 0.5) * 2 * Math.PI) / arms;
    const [x, z] = [0.5 * Math.cos(angle), 0.5 * Math.sin(angle)];
    if (bladeHeat > 0)
      thin.push(rod([x - 0.14, rise + 0.09, z - 0.14], [x + 0.14, rise + 0.09, z + 0.14], 0.012, bladeHeat));
    if (legLength > 0.1) thin.push(rod([x / 4, 0, z / 4], [x / 2, -legLength, z / 2], 0.012, armHeat * 0.7));
    thin.push(rod([0, 0, 0], [x, rise, z], armRadius, armHeat));
    solid.push(rod([x, rise, z], [x, rise + 0.05, z], motorRadius, motorHeat));
  }
  if (random.chance(0.4)) solid.push(rod([0.08, -0.12, 0], [0.08, -0.17, 0], 0.055, random.uniform(0.5, 1)));
  return () => [...thin, ...solid];
}

function bird(random: Random): Flyer {
  const [beatHz, stroke, phase] = [random.uniform(2.5, 7), random.uniform(0.3, 0.9), random.uniform(0, 7)];
  const [length, girth] = [random.uniform(0.1, 0.18), random.uniform(0.05, 0.08)];
  const [wingRadius, wingHeat, sweep] = [
    random.uniform(0.03, 0.06),
    random.uniform(0.3, 0.85),
    random.uniform(0, 0.18),
  ];
  return (timeSeconds) => {
    const cycle = 2 * Math.PI * beatHz * timeSeconds + phase;
    const [inner, outer] = [0.15 + stroke * Math.sin(cycle), stroke * 1.2 * Math.sin(cycle - 0.8) - 0.15];
    const wings = bothSides((side) => {
      const wrist: Vector = [0.05, 0.23 * Math.sin(inner), side * 0.23 * Math.cos(inner)];
      const tip: Vector = [-sweep, wrist[1] + 0.28 * Math.sin(outer), wrist[2] + side * 0.28 * Math.cos(outer)];
      return [rod(wrist, tip, wingRadius * 0.6, wingHeat * 0.7), rod([0, 0, 0], wrist, wingRadius, wingHeat)];
    });
    const tail = rod([-length, 0, 0], [-length - 0.14, 0, 0], 0.03, wingHeat);
    return [
      ...wings,
      tail,
      rod([-length, 0, 0], [length * 0.6, 0, 0], girth, 0.9),
      rod([0, 0, 0], [length + 0.07, 0.02, 0], girth * 0.6, 1),
    ];
  };
}

function airplane(random: Random): Flyer {
  const [skin, girth, sweep] = [random.uniform(0.25, 0.85), random.uniform(0.035, 0.06), random.uniform(0, 0.22)];
  const engineOut = random.pick([0, 0.06, 0.16, 0.16]);
  const engineAt = engineOut === 0 ? 0.42 : engineOut < 0.1 ? -0.3 : 0.08;
  const rods = [
    ...bothSides((side) => [
      rod([0.06, -0.02, 0], [0.06 - sweep, 0.03, side * 0.5], 0.018, skin * 0.8),
      rod([-0.42, 0.02, 0], [-0.48, 0.03, side * 0.17], 0.012, skin * 0.8),
    ]),
    rod([-0.4, 0, 0], [-0.49, 0.17, 0], 0.022, skin * 0.8),
    rod([-0.42, 0, 0], [0.45, 0, 0], girth, skin),
    ...bothSides((side) => [
      rod([engineAt, -0.05, side * engineOut], [engineAt - 0.08, -0.05, side * engineOut], 0.035, 1),
    ]),
  ];
  return () => rods;
}

function helicopter(random: Random): Flyer {
  const [skin, girth, blades] = [random.uniform(0.4, 0.9), random.uniform(0.09, 0.13), random.pick([2, 3, 4, 5])];
  const [bladeHeat, phase] = [random.uniform(0.05, 0.5), random.uniform(0, 7)];
  const body = [
    rod([0.1, 0, 0], [-0.48, 0.05, 0], 0.028, skin * 0.8),
    rod([-0.46, 0, 0], [-0.52, 0.16, 0], 0.025, skin * 0.8),
    ...bothSides((side) => [
      rod([0.05, -girth - 0.05, side * 0.1], [0.35, -girth - 0.05, side * 0.1], 0.008, skin * 0.6),
    ]),
    rod([0.08, 0, 0], [0.32, -0.02, 0], girth, skin),
    rod([0.02, 0.1, 0], [0.18, 0.12, 0], 0.06, 1),
  ];
  return (timeSeconds) => {
    const rotor = Array.from({ length: blades }, (_, blade) => {
      const angle = phase + 41 * timeSeconds + (2 * Math.PI * blade) / blades;
      return rod([0.17, 0.2, 0], [0.17 + 0.5 * Math.cos(angle), 0.22, 0.5 * Math.sin(angle)], 0.012, bladeHeat);
    });
    return [...rotor, ...body];
  };
}

export const FLYERS: Readonly<Record<CameraClass, (random: Random) => Flyer>> = {
  drone: multirotor,
  bird,
  airplane,
  helicopter,
};

/** By daylight the whole breadth of a wing shows. Light aircraft have straight wings, further forward. */
function sunlitAirplane(random: Random): Flyer {
  const isLight = random.chance(0.5);
  const [root, sweep] = isLight ? [random.uniform(0.1, 0.2), 0] : [0.08, random.uniform(0.1, 0.25)];
  const [length, chord, girth] = [isLight ? 0.37 : 0.47, random.uniform(0.1, 0.18), random.uniform(0.04, 0.06)];
  const lift = isLight ? random.pick([-0.04, 0.05]) : -0.02;
  const panel = (x: number, y: number, breadth: number, tip: Vector): Rod[] =>
    [-0.4, 0, 0.4].map((share) =>
      rod([x + share * breadth, y, 0], [tip[0] + (share * breadth) / (isLight ? 1.3 : 3), tip[1], tip[2]], 0.02, 1),
    );
  const rods = [
    ...bothSides((side) => [
      ...panel(root, lift, chord, [root - sweep, lift + 0.04, side * 0.5]),
      ...panel(0.04 - length, 0.02, chord / 2, [0.04 - length - sweep / 3, 0.02, side * 0.17]),
      ...(isLight ? [] : [rod([0.12, -0.06, side * 0.16], [0.05, -0.06, side * 0.16], 0.03, 1)]),
    ]),
    ...panel(0.07 - length, 0, chord, [-length, 0.17, 0]),
    rod([-length, 0.01, 0], [0, 0, 0], isLight ? girth / 2 : girth * 0.8, 1),
    rod([0, 0, 0], [length, 0, 0], girth, 1),
  ];
  return () => rods;
}

export function drawFlyer(random: Random, name: CameraClass, sensor: CameraSensor): Flyer {
  return (sensor === 'visible' && name === 'airplane' ? sunlitAirplane : FLYERS[name])(random);
}

/** As a distant camera sees it, without perspective. */
export function project(rods: readonly Rod[], pose: Pose): Stroke[] {
  const turn = (a: number, b: number, radians: number): [number, number] => [
    a * Math.cos(radians) - b * Math.sin(radians),
    a * Math.sin(radians) + b * Math.cos(radians),
  ];
  const place = ([x, y, z]: Vector): [number, number] => {
    const [across, away] = turn(x, z, pose.headingRadians);
    const [right, up] = turn(across, turn(y, away, pose.elevationRadians)[0], pose.tiltRadians);
    return [pose.centre.x + right * pose.spanPixels, pose.centre.y - up * pose.spanPixels];
  };
  return rods.map(({ from, to, radius, heat }) => ({
    from: place(from),
    to: place(to),
    radius: radius * pose.spanPixels,
    heat,
  }));
}

/** Repaints a flyer as daylight shows it: dark or pale all over, or with parts in the sun and parts in shade. */
export function daylight(random: Random): (strokes: readonly Stroke[]) => Stroke[] {
  const [tone, variety] = [random.chance(0.65) ? -1 : 1, random.pick([0.1, 0.25, 0.6])];
  const shades = Array.from({ length: 7 }, () => tone * random.normal(0.8, variety));
  const sunlit = random.chance(0.35) ? random.uniform(0.2, 1) : 0;
  return (strokes) =>
    strokes.flatMap((stroke, index) => {
      // What is faint to a thermal camera is mostly a blurred rotor.
      const part = { ...stroke, heat: shades[index % shades.length]! * Math.min(1, 2.5 * stroke.heat) };
      if (sunlit === 0 || stroke.radius < 0.8) return [part];
      const raised = ([x, y]: Stroke['from']): [number, number] => [x, y - stroke.radius / 2];
      return [
        part,
        { from: raised(stroke.from), to: raised(stroke.to), radius: stroke.radius / 2, heat: part.heat + 1.5 * sunlit },
      ];
    });
}

/** People draw boxes about this much wider than a target, however small it is. */
export const BOX_SLACK_PIXELS: Readonly<Record<CameraSensor, number>> = { thermal: 7, visible: 18 };

/** A box as loose as those of real labels, about the parts that show. */
export function labelBox(strokes: readonly Stroke[], sensor: CameraSensor, shrunkBy = 1): Box {
  const extent = (axis: 0 | 1): [start: number, size: number] => {
    const edges = strokes
      .filter(({ heat }) => heat > 0.2)
      .flatMap(({ from, to, radius }) => [
        Math.min(from[axis], to[axis]) - radius,
        Math.max(from[axis], to[axis]) + radius,
      ]);
    const [low, high] = [Math.min(...edges), Math.max(...edges)];
    const size = 1.15 * (high - low) + BOX_SLACK_PIXELS[sensor] / shrunkBy;
    return [(low + high - size) / 2, size];
  };
  const [[x, width], [y, height]] = [extent(0), extent(1)];
  return { x, y, width, height };
}
