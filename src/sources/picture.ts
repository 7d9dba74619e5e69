import { InputError } from '../core/errors.js';
import type { ColourCoding } from './colour-coding.js';

/** The most pixels that a video's frame, or any thermal picture, may have. */
export const MAX_PIXELS = 4096 * 4096;
export const MAX_PHOTO_PIXELS = 8192 * 8192;

export type Planes = Readonly<Record<'luma' | 'blue' | 'red', Uint8Array>>;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The blue and red differences, with 128 for grey. They may be stored at half the size of the luma. */
export interface Chroma extends Size {
  readonly blue: Uint8Array;
  readonly red: Uint8Array;
}

/** A decoded picture, before any false colour is undone. Its memory may be reused for the next one. */
export interface Picture extends Size {
  readonly timeSeconds: number;
  readonly luma: Uint8Array | Uint16Array;
  readonly chroma?: Chroma;
  /** JPEG's, if left out. */
  readonly coding?: ColourCoding;
  /** The file records an ordinary camera's exposure. */
  readonly hasExposure?: boolean;
  /** Part of it was transparent, and now shows a backdrop. */
  readonly isTransparent?: boolean;
}

export interface PictureSource {
  readonly pictures: AsyncGenerator<Picture, void>;
  /** These are known, if at all, once the first picture has been read. */
  readonly durationSeconds?: number | undefined;
  readonly frameCount?: number | undefined;
  readonly frameRateHz?: number | undefined;
  readonly hasSoundtrack?: boolean;
  /** Applying a colour profile has cut 16 bits to 8. */
  readonly hasLostDepth?: boolean;
  readonly beganUnixSeconds?: number | undefined;
  /** How long after the start of the file the first picture comes. */
  readonly startSeconds?: number | undefined;
}

export function tooManyPixels(path: string, limit = MAX_PIXELS): InputError {
  const side = Math.sqrt(limit);
  return new InputError(`${path}: the picture is larger than the limit of ${limit} pixels (${side}x${side})`);
}
