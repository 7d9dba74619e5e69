import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { namesIn } from './label-files.js';

export function picturesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => /\.(png|jpe?g|tiff?|webp|bmp|pgm)$/i.test(name))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => join(folder, name));
}

/** As displayed, which is how labelling tools show it. */
export async function pictureSize(path: string): Promise<{ width: number; height: number }> {
  const { default: sharp } = await import('sharp');
  try {
    return (await sharp(path).metadata()).autoOrient;
  } catch {
    throw new InputError(`${path}: not a readable picture`);
  }
}
