import { InputError } from '../core/errors.js';
import { mean } from '../core/numbers.js';
import { MAX_PHOTO_PIXELS, MAX_PIXELS, type Picture, type PictureSource, type Size, tooManyPixels } from './picture.js';
import { readerOf } from './still-format.js';
import { VideoFile } from './video-file.js';

const HEIC = /\.hei[cf]$/i;
const HEIC_ADVICE =
  'export it as JPEG, or run "heif-convert IN.heic OUT.jpg" (on macOS, "sips -s format jpeg IN.heic --out OUT.jpg")';
/** Between neighbouring frames, even of a panning camera, an 8 x 8 thumbnail changes by less than this. */
const VIEW_CHANGE_LEVELS = 14;
const SAMPLES_AT_ONCE = 12_000_000;
/** Behind what is transparent. White and black drones both stand out from it. */
const BACKDROP = '#b0b0b0';

/** Every page of every file as one recording. Stills have no timestamps, so they are evenly spaced. */
export class Stills implements PictureSource {
  readonly pictures = this.readAll();
  frameCount: number;
  hasLostDepth = false;

  constructor(
    private readonly paths: readonly string[],
    readonly frameRateHz: number,
    private readonly isThermal: boolean,
  ) {
    this.frameCount = paths.length;
  }

  get durationSeconds(): number {
    return this.frameCount / this.frameRateHz;
  }

  private async *readAll(): AsyncGenerator<Picture, void> {
    let first: Size | undefined;
    let index = 0;
    for (const path of this.paths) {
      const reader = await readerOf(path);
      const pictures = reader === 'sharp' ? this.readPages(path) : new VideoFile(path, { format: reader }).pictures;
      for await (const picture of pictures) {
        const { width, height } = picture;
        first ??= { width, height };
        if (width !== first.width || height !== first.height) {
          throw new InputError(`${path}: is ${width}x${height}, but earlier frames are ${first.width}x${first.height}`);
        }
        yield { ...picture, timeSeconds: index++ / this.frameRateHz };
      }
    }
  }

  private async *readPages(path: string): AsyncGenerator<Omit<Picture, 'timeSeconds'>, void> {
    const { default: sharp } = await import('sharp');
    sharp.cache(false);
    try {
      const header = await sharp(path, { limitInputPixels: false }).metadata();
      const { width, height, pages = 1, channels, orientation = 1 } = header;
      const limit = this.isThermal ? MAX_PIXELS : MAX_PHOTO_PIXELS;
      if (width * height > limit) throw tooManyPixels(path, limit);
      if (header.depth !== 'uchar' && header.depth !== 'ushort') {
        throw new InputError(`${path}: has samples of type ${header.depth}; save it as unsigned 8-bit or 16-bit`);
      }
      this.frameCount += pages - 1;
      const colour = channels >= 3;
      // A profile would bend a thermal camera's numbers, but says what a photo's numbers mean.
      const ignoreIcc = header.space !== 'cmyk' && (this.isThermal || !colour || !header.hasProfile);
      const depth = ignoreIcc ? header.depth : 'uchar';
      this.hasLostDepth ||= depth !== header.depth;
      const space = depth === 'ushort' ? (colour ? 'rgb16' : 'grey16') : colour ? 'srgb' : 'b-w';
      const hasExposure = header.exif !== undefined && (await recordsExposure(header.exif));
      const isTransparent =
        header.hasAlpha &&
        !this.isThermal &&
        (await sharp(path).extractChannel('alpha').toColourspace('b-w').raw().toBuffer()).includes(0);
      // Every opening walks all the pages, so many are taken at once. sharp can turn only one at a time.
      const pagesAtOnce = orientation > 1 ? 1 : Math.ceil(SAMPLES_AT_ONCE / (width * height * channels));
      for (let page = 0; page < pages; page += pagesAtOnce) {
        const count = Math.min(pagesAtOnce, pages - page);
        const image = sharp(path, { page, pages: count, autoOrient: true, ignoreIcc, failOn: 'error' });
        const raw = image.flatten({ background: BACKDROP }).toColourspace(space).raw({ depth });
        const { data, info } = await raw.toBuffer({ resolveWithObject: true });
        const samples = depth === 'ushort' ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
        const size = { width: info.width, height: info.height / count };
        for (let start = 0, length = samples.length / count; start < samples.length; start += length) {
          const one = samples.subarray(start, start + length);
          yield { ...(colour ? splitColour(one, size) : { ...size, luma: one }), hasExposure, isTransparent };
        }
      }
    } catch (error) {
      if (error instanceof InputError) throw error;
      // sharp's own builds leave the HEVC decoder out.
      if (HEIC.test(path)) throw new InputError(`${path}: HEIC cannot be read; ${HEIC_ADVICE}`);
      throw new InputError(
        `${path}: cut off, or not a picture that can be read (${(error as Error).message.split('\n')[0]})`,
      );
    }
  }
}

/** Tags that cannot be read are no fault of the picture. */
async function recordsExposure(exif: Buffer): Promise<boolean> {
  const { default: readExif } = await import('exif-reader');
  try {
    return Boolean(readExif(exif).Photo?.ISOSpeedRatings);
  } catch {
    return false;
  }
}

/** From the header alone. Whatever cannot be read is left for its reader to report. */
export async function declaredSize(path: string): Promise<Size | undefined> {
  const { default: sharp } = await import('sharp');
  try {
    await readerOf(path);
    return (await sharp(path).metadata()).autoOrient;
  } catch {
    return undefined;
  }
}

/** Whether two pictures are a camera's own photos, or show different views: then they are no frames of one recording. */
export async function areSeparatePhotos(paths: readonly [string, string]): Promise<boolean> {
  const { default: sharp } = await import('sharp');
  try {
    await Promise.all(paths.map(readerOf));
    const { exif, width, height } = await sharp(paths[0]).metadata();
    if (exif && 4 * width !== 5 * height && (await recordsExposure(exif))) return true;
    const thumbnails = paths.map((path) =>
      sharp(path, { limitInputPixels: MAX_PHOTO_PIXELS }).resize(8, 8, { fit: 'fill' }).greyscale().raw().toBuffer(),
    );
    const [one, other] = await Promise.all(thumbnails);
    const changes = Array.from(one!, (level, at) => level - other![at]!);
    const exposureChange = mean(changes);
    return mean(changes.map((change) => Math.abs(change - exposureChange))) > VIEW_CHANGE_LEVELS;
  } catch {
    // Whatever cannot be read is left for its reader to report.
    return false;
  }
}

/** Interleaved red, green and blue to luma and chroma, by BT.601. The luma keeps its depth. */
function splitColour(rgb: Uint8Array | Uint16Array, size: Size): Omit<Picture, 'timeSeconds'> {
  const area = size.width * size.height;
  const deep = rgb instanceof Uint16Array;
  const luma = deep ? new Uint16Array(area) : new Uint8Array(area);
  const chroma = { ...size, blue: new Uint8Array(area), red: new Uint8Array(area) };
  const toByte = deep ? 1 / 257 : 1;
  for (let i = 0; i < area; i++) {
    const level = 0.299 * rgb[3 * i]! + 0.587 * rgb[3 * i + 1]! + 0.114 * rgb[3 * i + 2]!;
    luma[i] = level + 0.5;
    chroma.blue[i] = 128.49 + 0.564 * toByte * (rgb[3 * i + 2]! - level);
    chroma.red[i] = 128.49 + 0.713 * toByte * (rgb[3 * i]! - level);
  }
  return { ...size, luma, chroma };
}
