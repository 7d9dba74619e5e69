import sharp, { type Sharp } from 'sharp';
import { type Colour, shadesOf } from '../palette.js';

/** `shares` run row by row from the top. */
export function levelImage(shares: Float32Array, width: number, colours: readonly Colour[]): Sharp {
  return sharp(shadesOf(shares, colours), { raw: { width, height: shares.length / width, channels: 3 } });
}

/** The same, as a PNG in a data URL. */
export async function levelPicture(shares: Float32Array, width: number, colours: readonly Colour[]): Promise<string> {
  const png = await levelImage(shares, width, colours).png().toBuffer();
  return `data:image/png;base64,${png.toString('base64')}`;
}
