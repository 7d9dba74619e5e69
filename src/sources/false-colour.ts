// Turns pictures of any colouring into grey that rises or falls steadily with temperature.
import { clamp, sum } from '../core/numbers.js';
import {
  type Colour,
  type ColourPicture,
  chromaShift,
  colouredShare,
  distanceOf,
  type Swatch,
  swatchesOf,
} from './colour-samples.js';
import { CURVE_TOLERANCE, PaletteCurve } from './palette-curve.js';
import type { Picture } from './picture.js';

export type Colouring = 'grey' | 'false colour' | 'natural colour';

/** Logos, colour bars and burnt-in text cover less. */
export const COLOURED_SHARE = 0.25;
const REVIEW_INTERVAL_SECONDS = 1;
/** A new palette shifts every grey level, so the old one is kept until it explains this much less of the picture. */
const TOLERATED_LOSS = 0.03;

export class GreyConverter {
  /** Of the pictures so far. The first to show any colour settles it. */
  colouring: Colouring = 'grey';
  private fit: { curve: PaletteCurve; explained: number } | undefined;
  private inverse: InversePalette | undefined;
  private nextReviewSeconds = 0;

  /** The result lasts until the next call. */
  convert(picture: Picture): Uint8Array | Uint16Array {
    if (!hasChroma(picture) || this.colouring === 'natural colour') return picture.luma;
    if (colouredShare(picture.chroma) < COLOURED_SHARE) return picture.luma;
    if (picture.timeSeconds >= this.nextReviewSeconds) this.review(picture);
    return this.inverse?.apply(picture) ?? picture.luma;
  }

  private review(picture: ColourPicture): void {
    this.nextReviewSeconds = picture.timeSeconds + REVIEW_INTERVAL_SECONDS;
    const swatches = swatchesOf(picture, 'smooth');
    if (swatches.length === 0) return;
    if (this.fit && this.fit.curve.shareExplained(swatches) > this.fit.explained - TOLERATED_LOSS) return;
    const curve = new PaletteCurve(swatches, swatchesOf(picture, 'edges'));
    this.fit = { curve, explained: curve.shareExplained(swatches) };
    if (this.colouring === 'grey') this.colouring = isPalette(curve, swatches) ? 'false colour' : 'natural colour';
    this.inverse = this.colouring === 'natural colour' || lumaServes(swatches) ? undefined : new InversePalette(curve);
  }
}

function hasChroma(picture: Picture): picture is ColourPicture {
  return picture.chroma !== undefined;
}

/** A blue sky with clouds lies along one curve too, but a palette has colours that no sky has. */
export function isPalette(curve: PaletteCurve, swatches: readonly Swatch[]): boolean {
  const vividShare = sum(swatches.filter(({ colour }) => isVivid(colour)).map(({ share }) => share));
  // Sensor noise scatters a palette's colours off their curve, but leaves them vivid.
  return vividShare > 0.9 || (vividShare > 0.25 && curve.shareExplained(swatches) > 0.85);
}

function isVivid([luma, blue, red]: Colour): boolean {
  const channels = [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue];
  const spread = Math.max(...channels) - Math.min(...channels);
  const skyBlue = -red > 0.3 * blue && -red < 1.3 * blue;
  return spread > 30 && spread > (skyBlue ? 0.75 : 0.4) * Math.max(...channels);
}

/**
 * Luma has the full resolution, so it is best wherever it alone tells the colour, as in ironbow. Cyan marks a rainbow,
 * whose luma turns back at temperatures that only a small target may have.
 */
function lumaServes(swatches: readonly Swatch[]): boolean {
  const clash = (a: Colour, b: Colour): boolean => distanceOf(a, b) > 35 + 4 * Math.abs(a[0] - b[0]);
  const misfits = swatches.filter(
    ({ colour }, place) =>
      colour[2] < -50 || swatches.slice(0, place).some((commoner) => clash(colour, commoner.colour)),
  );
  return sum(misfits.map(({ share }) => share)) < 0.01;
}

/** The curve takes the middle of the grey scale, which leaves room for colours beyond its ends. */
const GREY_MARGIN = 32;
/** About the length of a whole rainbow. A short curve is stretched no further, since that would only magnify noise. */
const SHORTEST_FULL_SCALE = 400;

/** Mixing a target's chroma with the sky's about halves its distance from the curve. */
const OFF_CURVE_GAIN = 2;

/** A table from colour to grey, filled in as colours turn up. */
class InversePalette {
  /** By 6 bits of each difference and 8 of luma. No grey is 0, which marks a colour not yet seen. */
  private readonly table = new Uint8Array(1 << 20);
  private readonly greyPerLength: number;
  private grey: Uint8Array | undefined;

  constructor(private readonly curve: PaletteCurve) {
    this.greyPerLength = (255 - 2 * GREY_MARGIN) / Math.max(curve.length, SHORTEST_FULL_SCALE);
  }

  apply(picture: ColourPicture): Uint8Array {
    const { width, height, luma, chroma } = picture;
    const { blue, red } = chroma;
    const { table } = this;
    const shift = chromaShift(picture);
    const lumaShift = luma instanceof Uint16Array ? 8 : 0;
    this.grey ??= new Uint8Array(width * height);
    const { grey } = this;
    for (let y = 0, at = 0; y < height; y++) {
      const row = (y >> shift) * chroma.width;
      for (let x = 0; x < width; x++, at++) {
        const place = row + (x >> shift);
        const key = ((blue[place]! >> 2) << 14) | ((red[place]! >> 2) << 8) | (luma[at]! >> lumaShift);
        grey[at] = table[key] || this.learn(key);
      }
    }
    return grey;
  }

  private learn(key: number): number {
    const { along, away } = this.curve.locate([key & 255, (key >> 14) * 4 - 126.5, ((key >> 8) & 63) * 4 - 126.5]);
    // A small target shares its chroma with the sky, or has a colour that nothing large has. Either way it lies off the
    // curve, and the nearest place alone would sink it into its background, so it is taken to be warmer.
    const place = along + OFF_CURVE_GAIN * Math.max(0, away - CURVE_TOLERANCE / 2);
    this.table[key] = clamp(Math.round(GREY_MARGIN + place * this.greyPerLength), 1, 255);
    return this.table[key];
  }
}
