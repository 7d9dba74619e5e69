// Enlarged copies of a picture to draw on: planar YUV for video, which spares FFmpeg a conversion, and RGB for a still.
import sharp from 'sharp';
import { type Box, intersect } from '../../core/box.js';
import { fromRgb } from '../../sources/colour-coding.js';
import type { Size } from '../../sources/picture.js';
import type { Colour } from '../palette.js';
import type { Picture } from './display-range.js';
import { imageOf } from './picture-image.js';

export interface Canvas {
  readonly width: number;
  readonly height: number;
  /** Canvas pixels for each pixel of the recording. */
  readonly scale: number;
  /** The box's edges lie on even pixels. What falls outside the canvas is left out. */
  fill(box: Box, colour: Colour): void;
}

/** Room for labels that are readable and yet cover little of the scene. */
const MIN_LONG_SIDE_PIXELS = 640;

/** A level in video's narrower range is (gain * level + offset) / 256. */
interface Range {
  readonly gain: number;
  readonly offset: number;
}

/** From 16 to 235, and from 16 to 240 with 128 unmoved. */
const LUMA: Range = { gain: 220, offset: 16.5 * 256 };
const CHROMA: Range = { gain: 225, offset: 16 * 256 };
const EVEN_BYTES = 0x00ff_00ff;

/** Narrows the levels in the first and third bytes of a word, with one multiplication. */
function narrowed(word: number, gain: number, offset: number): number {
  return ((Math.imul(word & EVEN_BYTES, gain) + (offset | (offset << 16))) >>> 8) & EVEN_BYTES;
}

function viewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

function scaleFor({ width, height }: Size): number {
  return Math.ceil(MIN_LONG_SIDE_PIXELS / Math.max(width, height));
}

function visiblePart(box: Box, { width, height }: Canvas): Box {
  return intersect(box, { x: 0, y: 0, width, height });
}

/** 4:2:0 in BT.601, which frames come in. It has no odd sizes, so an odd picture's last row or column is repeated. */
export class VideoCanvas implements Canvas {
  readonly width: number;
  readonly height: number;
  readonly scale: number;
  readonly planes: Uint8Array;
  private readonly sourceColumns: Uint32Array;

  constructor(size: Size) {
    this.scale = scaleFor(size);
    this.width = 2 * Math.ceil((size.width * this.scale) / 2);
    this.height = 2 * Math.ceil((size.height * this.scale) / 2);
    this.planes = new Uint8Array(1.5 * this.width * this.height);
    this.sourceColumns = new Uint32Array(this.width).map((_, x) => Math.min(size.width - 1, x / this.scale));
  }

  show({ pixels, chroma, width, height }: Picture): void {
    const area = this.width * this.height;
    this.enlarge(pixels, { width, height }, LUMA, this.planes.subarray(0, area), this.width);
    if (!chroma) return void this.planes.fill(128, area);
    const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
    this.enlarge(chroma.blue, half, CHROMA, this.planes.subarray(area, 1.25 * area), this.width / 2);
    this.enlarge(chroma.red, half, CHROMA, this.planes.subarray(1.25 * area), this.width / 2);
  }

  private enlarge(source: Uint8Array, size: Size, { gain, offset }: Range, plane: Uint8Array, width: number): void {
    const { scale, sourceColumns } = this;
    const [from, to] = [viewOf(source), viewOf(plane)];
    // The two usual scales go four pixels at a time.
    const wordsEnd = scale <= 2 ? Math.min(width, scale * size.width) & ~3 : 0;
    for (let y = 0, row = 0; row < plane.length; y++, row += width) {
      if (y % scale !== 0 || y / scale === size.height) {
        plane.copyWithin(row, row - width, row);
        continue;
      }
      const sourceRow = ((y / scale) | 0) * size.width;
      for (let x = 0; x < wordsEnd; x += 4) {
        if (scale === 1) {
          const four = from.getInt32(sourceRow + x, true);
          to.setInt32(row + x, narrowed(four, gain, offset) | (narrowed(four >> 8, gain, offset) << 8), true);
        } else {
          const two = from.getUint16(sourceRow + (x >> 1), true);
          const apart = narrowed(two | (two << 8), gain, offset);
          to.setInt32(row + x, apart | (apart << 8), true);
        }
      }
      for (let x = wordsEnd; x < width; x++)
        plane[row + x] = narrowed(source[sourceRow + sourceColumns[x]!]!, gain, offset);
    }
  }

  fill(box: Box, colour: Colour): void {
    const { x, y, width, height } = visiblePart(box, this);
    const paint = (start: number, step: number, level: number, { gain, offset }: Range): void => {
      const value = narrowed(Math.round(level), gain, offset);
      for (let row = y / step; row < (y + height) / step; row++) {
        const left = start + (row * this.width + x) / step;
        this.planes.fill(value, left, left + width / step);
      }
    };
    const area = this.width * this.height;
    const [luma, blue, red] = fromRgb(colour, 'bt601');
    paint(0, 1, luma, LUMA);
    paint(area, 2, 128 + blue, CHROMA);
    paint(1.25 * area, 2, 128 + red, CHROMA);
  }
}

export class StillCanvas implements Canvas {
  private constructor(
    readonly width: number,
    readonly height: number,
    readonly scale: number,
    private readonly rgb: Buffer,
  ) {}

  static async of(picture: Picture): Promise<StillCanvas> {
    const { width, height } = picture;
    const scale = scaleFor(picture);
    const enlarged = imageOf(picture).resize(width * scale, height * scale, {
      kernel: 'nearest',
    });
    return new StillCanvas(width * scale, height * scale, scale, await enlarged.toColourspace('srgb').raw().toBuffer());
  }

  fill(box: Box, colour: Colour): void {
    const { x, y, width, height } = visiblePart(box, this);
    if (width === 0) return;
    for (let row = y; row < y + height; row++) {
      const left = 3 * (row * this.width + x);
      this.rgb.fill(Uint8Array.from(colour), left, left + 3 * width);
    }
  }

  png(): Promise<Buffer> {
    return sharp(this.rgb, { raw: { width: this.width, height: this.height, channels: 3 } })
      .png()
      .toBuffer();
  }
}
