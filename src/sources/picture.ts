import { InputError } from '../core/errors.js';

/** The most pixels that one picture may have. */
export const MAX_PIXELS = 4096 * 4096;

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
}

export interface PictureSource {
  readonly pictures: AsyncGenerator<Picture, void>;
  /** These are known, if at all, once the first picture has been read. */
  readonly durationSeconds?: number | undefined;
  readonly frameCount?: number | undefined;
  readonly frameRateHz?: number | undefined;
  readonly hasSoundtrack?: boolean;
  /** How long after the start of the file the first picture comes. */
  readonly startSeconds?: number | undefined;
}

export function tooManyPixels(path: string): InputError {
  return new InputError(`${path}: the picture is larger than the limit of ${MAX_PIXELS} pixels (4096x4096)`);
}
