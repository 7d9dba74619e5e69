// Tells a thermal camera's picture from a colour camera's by what it shows and how it is stored.
import type { CameraSensor } from '../core/evidence.js';
import { dot, mean, quantile, sum } from '../core/numbers.js';
import { RANGES, toRgb } from './colour-coding.js';
import { type Colour, type ColourPicture, colouredShare, scatteredPlace, swatchesOf } from './colour-samples.js';
import { COLOURED_SHARE, isPalette } from './false-colour.js';
import { PaletteCurve } from './palette-curve.js';
import { type Chroma, MAX_PIXELS, type Picture } from './picture.js';

export interface SensorGuess {
  readonly sensor: CameraSensor;
  /** Follows "because". */
  readonly reason: string;
}

const LARGEST_THERMAL_SENSOR_PIXELS = 1280 * 1024;
const LUMA_SAMPLES = 4000;
const FEWEST_COLOURED = 0.05;
const TINT_GRID = 16;

const thermal = (reason: string): SensorGuess => ({ sensor: 'thermal', reason });
const visible = (reason: string): SensorGuess => ({ sensor: 'visible', reason });

/** `isPhoto` is for a lone still. */
export function guessSensor(picture: Picture, isPhoto: boolean): SensorGuess {
  const { width, height, luma, chroma, coding } = picture;
  if (coding && coding.transfer !== 'sdr') return visible('the video is HDR');
  // Some thermal cameras write such tags too, but no ordinary one has their shape.
  if (picture.hasExposure && 4 * width !== 5 * height) return visible("the file has a camera's ISO setting");
  if (width * height > MAX_PIXELS) return visible('the picture is too large for a thermal camera');
  if (chroma && colouredShare(chroma) > FEWEST_COLOURED && isFalseColour({ ...picture, chroma }))
    return thermal('the picture is false colour');
  if (chroma && colouredShare(chroma) >= COLOURED_SHARE) return visible('the picture is natural colour');
  if (chroma && hasVaryingTint(chroma)) return visible('the picture has faint natural colour');
  if (luma instanceof Uint16Array) return thermal('the picture is grey');
  if (width * height > LARGEST_THERMAL_SENSOR_PIXELS && hasFineDetail(picture))
    return visible('the picture has more detail than a thermal camera gives');
  if (isPhoto && isCutOut(picture)) return visible('the picture has a plain white or transparent background');
  return thermal('the picture is grey');
}

/** A flat or nearly black picture, as at the start of a fade, tells nothing. */
export function isBlank(picture: Picture): boolean {
  if (!picture.chroma) return false;
  const levels = lumaSamples(picture);
  const brightest = Math.max(...levels);
  return brightest < 32 || brightest - Math.min(...levels) < 2;
}

/** From 0 for black to 255 for white. */
function lumaSamples({ luma, coding }: Picture): number[] {
  const { black, lumaGain } = RANGES[coding?.range ?? 'full'];
  const scale = luma instanceof Uint16Array ? 256 : 1;
  return Array.from(
    { length: LUMA_SAMPLES },
    (_, sample) => (luma[scatteredPlace(sample, luma.length)]! / scale - black) * lumaGain,
  );
}

/** Foliage, earth and a deep sky can lie along one curve as a palette does, but loosely, and they are seldom garish. */
function isFalseColour(picture: ColourPicture): boolean {
  const [smooth, edges] = [swatchesOf(picture, 'smooth'), swatchesOf(picture, 'edges')];
  const swatches = smooth.length > 0 ? smooth : edges;
  if (swatches.length === 0) return false;
  const shareOf = (test: (colour: Colour) => boolean): number =>
    sum(swatches.map(({ colour, share }) => (test(colour) ? share : 0)));
  // Many palettes show a cold sky as black.
  const garishShare =
    shareOf(isGarish) /
    Math.max(
      FEWEST_COLOURED,
      shareOf((colour) => colour[0] > 30 || isGarish(colour)),
    );
  const curve = new PaletteCurve(swatches, smooth.length > 0 ? edges : []);
  const shareOnCurve = shareOf((colour) => curve.locate(colour).away < 3);
  if (garishShare > 0.85) return true;
  if (colouredShare(picture.chroma) < COLOURED_SHARE) return false;
  return isPalette(curve, swatches) && shareOnCurve > (garishShare > 0.12 ? 0.65 : 0.98);
}

function isGarish([luma, blueDifference, redDifference]: Colour): boolean {
  const [red, green, blue] = toRgb([luma, blueDifference, redDifference], 'bt601');
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 30) return false;
  const isViolet = green === least && blue > 0.3 * most;
  const isSky = blue === most && green > 0.35 * blue && green < 0.85 * blue;
  const isLeafOrEarth = blue === least && green > 0.55 * red && most < 215;
  return least < (isViolet ? 0.55 : isSky ? 0.16 : isLeafOrEarth ? 0.02 : 0.3) * most;
}

/** A grey thermal picture has no colour but an even cast, noise and overlays. An overcast scene's tint changes across it. */
function hasVaryingTint({ width, height, blue, red }: Chroma): boolean {
  const cellMeans = (plane: Uint8Array): number[] =>
    Array.from({ length: TINT_GRID ** 2 }, (_, cell) =>
      mean(
        Array.from({ length: 64 }, (_, sample) => {
          const x = Math.floor((((cell % TINT_GRID) + (sample % 8) / 8) * width) / TINT_GRID);
          const y = Math.floor(((Math.floor(cell / TINT_GRID) + (sample >> 3) / 8) * height) / TINT_GRID);
          return plane[y * width + x]!;
        }),
      ),
    );
  const [blues, reds] = [cellMeans(blue), cellMeans(red)];
  const [usualBlue, usualRed] = [quantile(blues, 0.5), quantile(reds, 0.5)];
  const departures = blues.map((level, cell) => [level - usualBlue, reds[cell]! - usualRed]);
  // Noise does not carry on from one cell to the next, and overlays are far from faint.
  const agreements = departures.slice(1).map((departure, cell) => dot(departure, departures[cell]!));
  return agreements.filter((agreement) => agreement > 0.25 && agreement < 50).length > 0.17 * agreements.length;
}

/** An enlarged picture bends as little from one pixel to the next as a smooth curve does: a quarter of what it does over two. */
function hasFineDetail({ luma, width }: Picture): boolean {
  let [near, far] = [0, 0];
  for (let at = 2 * width; at < luma.length - 2 * width; at += 7) {
    const bendOver = (step: number): number => Math.abs(luma[at - step]! - 2 * luma[at]! + luma[at + step]!);
    const bend = bendOver(2 * width);
    if (bend < 16) continue;
    near += bendOver(width);
    far += bend;
  }
  return near > 0.42 * far;
}

function isCutOut(picture: Picture): boolean {
  return picture.isTransparent || lumaSamples(picture).filter((level) => level > 250).length > 0.3 * LUMA_SAMPLES;
}
