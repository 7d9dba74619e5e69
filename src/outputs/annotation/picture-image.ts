import sharp, { type Sharp } from 'sharp';
import type { Box } from '../../core/box.js';
import type { Picture } from './display-range.js';

/** A picture, or a part of it in whole pixels, as an image in grey or in colour. */
export function imageOf(
  picture: Picture,
  part: Box = { x: 0, y: 0, width: picture.width, height: picture.height },
): Sharp {
  const { pixels, chroma } = picture;
  const { x: left, y: top, width, height } = part;
  if (!chroma) {
    return sharp(pixels, { raw: { width: picture.width, height: picture.height, channels: 1 } })
      .extract({ left, top, width, height })
      .toColourspace('b-w');
  }
  const rgb = new Uint8ClampedArray(3 * width * height);
  for (let y = top, at = 0; y < top + height; y++) {
    const chromaRow = (y >> 1) * Math.ceil(picture.width / 2);
    for (let x = left; x < left + width; x++) {
      const luma = pixels[y * picture.width + x]!;
      const blue = chroma.blue[chromaRow + (x >> 1)]! - 128;
      const red = chroma.red[chromaRow + (x >> 1)]! - 128;
      rgb[at++] = luma + 1.402 * red;
      rgb[at++] = luma - 0.3441 * blue - 0.7141 * red;
      rgb[at++] = luma + 1.772 * blue;
    }
  }
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}
