import { InputError } from '../../core/errors.js';
import { inspect, listStills } from '../../sources/files.js';
import type { Size } from '../../sources/picture.js';
import { declaredSize } from '../../sources/stills.js';
import { openVideo } from '../../sources/video.js';

/** In the order in which `openVideo` plays them. */
export async function picturesIn(folder: string): Promise<string[]> {
  await inspect(folder);
  return listStills(folder);
}

/** A picture that was resized or turned after it was labelled no longer fits its boxes. */
export async function checkLabelledSize(
  path: string,
  stated: Partial<Record<keyof Size, number | null>>,
  labelPath: string,
): Promise<void> {
  const { width, height } = await pictureSize(path);
  if ((stated.width || width) !== width || (stated.height || height) !== height) {
    throw new InputError(
      `${path}: is ${width}x${height}, but was labelled at ${stated.width}x${stated.height} in ${labelPath}`,
    );
  }
}

/** As displayed, which is how labelling tools show it. */
export async function pictureSize(path: string): Promise<Size> {
  const declared = await declaredSize(path);
  if (declared) return declared;
  // Decoding is slower, but reads more formats and says what is wrong with the rest.
  const still = await openVideo(path);
  await still.close();
  return { width: still.width, height: still.height };
}
