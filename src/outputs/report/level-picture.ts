import sharp from 'sharp';
import { clamp } from '../../core/numbers.js';
import type { Colour } from '../palette.js';

/** From quiet to loud. */
export const HEAT: readonly Colour[] = [
  [8, 10, 28],
  [70, 30, 120],
  [200, 70, 90],
  [250, 170, 60],
  [255, 250, 210],
];

/** A PNG as a data URL. `shares` run row by row from the top, and 0 to 1 spans the colours. NaN counts as 0. */
export async function levelPicture(shares: Float32Array, width: number, colours: readonly Colour[]): Promise<string> {
  const pixels = Uint8Array.from({ length: 3 * shares.length }, (_, at) => {
    const place = clamp(shares[Math.floor(at / 3)]! || 0, 0, 1) * (colours.length - 1);
    const [low, high] = [colours[Math.floor(place)]![at % 3]!, colours[Math.ceil(place)]![at % 3]!];
    return low + (high - low) * (place % 1);
  });
  const png = await sharp(pixels, { raw: { width, height: shares.length / width, channels: 3 } })
    .png()
    .toBuffer();
  return `data:image/png;base64,${png.toString('base64')}`;
}
