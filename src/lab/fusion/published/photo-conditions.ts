// The ways in which a photo is spoilt. None is given the labels, since even a box's size would tell the class.
import sharp, { type Sharp } from 'sharp';
import { type ColourPicture, windowOn } from '../../../camera/whole-frame/colour-picture.js';
import type { Random } from '../../../core/random.js';

/** Red, green and blue planes of a square picture, from 0 to 1. */
type Planes = Float32Array;
type Spoiler = (planes: Planes, side: number, random: Random) => Planes | Promise<Planes>;

const CONDITIONS = {
  clean: (planes): Planes => planes,
  darkness: (planes, _, random): Planes =>
    veiled(planes, random.logUniform(0.02, 0.15), 0, random.uniform(0.01, 0.03), random),
  blur: (planes, side, random): Promise<Planes> =>
    filtered(planes, side, (image) => image.blur(side * random.logUniform(0.012, 0.04))),
  fog: (planes, _, random): Planes =>
    veiled(planes, random.logUniform(0.04, 0.25), random.uniform(0.6, 0.9), 0.01, random),
  occlusion: occluded,
} satisfies Record<string, Spoiler>;
export type PhotoCondition = keyof typeof CONDITIONS;
export const PHOTO_CONDITIONS = Object.keys(CONDITIONS) as PhotoCondition[];

/** The same spoilt picture, stretched to squares of each side. */
export async function spoil(
  picture: ColourPicture,
  condition: PhotoCondition,
  sides: readonly number[],
  random: Random,
): Promise<Planes[]> {
  const side = Math.max(...sides);
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const planes = picture.read(windowOn(whole, { width: side, height: side }));
  const spoilt = await CONDITIONS[condition](planes, side, random);
  return Promise.all(sides.map((wanted) => filtered(spoilt, side, (image) => image.resize(wanted, wanted))));
}

/** Only `share` of the light gets through. The sensor's noise stays, or more contrast would undo it. */
function veiled(planes: Planes, share: number, veil: number, noise: number, random: Random): Planes {
  const reach = noise * Math.sqrt(3);
  return planes.map((value) => share * value + (1 - share) * veil + random.uniform(-reach, reach));
}

/** Something plain hides a third to three quarters of the picture, always with its middle. */
function occluded(planes: Planes, side: number, random: Random): Planes {
  const span = (): [number, number] => {
    const length = Math.round(side * random.uniform(0.58, 0.86));
    const start = random.integer(side - length);
    return [start, start + length];
  };
  const [[left, right], [top, bottom]] = [span(), span()];
  for (let colour = 0; colour < 3; colour++) {
    const level = random.uniform(0.1, 0.6);
    for (let row = colour * side + top; row < colour * side + bottom; row++)
      planes.fill(level, row * side + left, row * side + right);
  }
  return planes;
}

/** Through 8 bits, as a camera's picture would come. */
async function filtered(planes: Planes, side: number, filter: (image: Sharp) => Sharp): Promise<Planes> {
  const [area, pixels] = [side * side, new Uint8ClampedArray(planes.length)];
  for (let colour = 0; colour < 3; colour++)
    for (let at = 0; at < area; at++) pixels[3 * at + colour] = 255 * planes[colour * area + at]!;
  const bytes = await filter(sharp(pixels, { raw: { width: side, height: side, channels: 3 } }))
    .raw()
    .toBuffer();
  const [newArea, result] = [bytes.length / 3, new Float32Array(bytes.length)];
  for (let colour = 0; colour < 3; colour++)
    for (let at = 0; at < newArea; at++) result[colour * newArea + at] = bytes[3 * at + colour]! / 255;
  return result;
}
