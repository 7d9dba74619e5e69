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

/** Video's black is 16 and its white 235. */
const LUMA_OF_GREY = Uint8Array.from({ length: 256 }, (_, grey) => Math.round(16 + (grey * 219) / 255));
const VIDEO_CHROMA = Uint8Array.from({ length: 256 }, (_, level) => Math.round(128 + ((level - 128) * 224) / 255));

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
    this.enlarge(pixels, { width, height }, LUMA_OF_GREY, this.planes.subarray(0, area), this.width);
    if (!chroma) return void this.planes.fill(128, area);
    const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
    this.enlarge(chroma.blue, half, VIDEO_CHROMA, this.planes.subarray(area, 1.25 * area), this.width / 2);
    this.enlarge(chroma.red, half, VIDEO_CHROMA, this.planes.subarray(1.25 * area), this.width / 2);
  }

  private enlarge(source: Uint8Array, size: Size, levels: Uint8Array, plane: Uint8Array, width: number): void {
    const { scale, sourceColumns } = this;
    for (let y = 0, row = 0; row < plane.length; y++, row += width) {
      if (y % scale !== 0 || y / scale === size.height) plane.copyWithin(row, row - width, row);
      else {
        const sourceRow = (y / scale) * size.width;
        for (let x = 0; x < width; x++) plane[row + x] = levels[source[sourceRow + sourceColumns[x]!]!]!;
      }
    }
  }

  fill(box: Box, colour: Colour): void {
    const { x, y, width, height } = visiblePart(box, this);
    const paint = (start: number, step: number, value: number): void => {
      for (let row = y / step; row < (y + height) / step; row++) {
        const left = start + (row * this.width + x) / step;
        this.planes.fill(value, left, left + width / step);
      }
    };
    const area = this.width * this.height;
    const [luma, blue, red] = fromRgb(colour, 'bt601');
    paint(0, 1, LUMA_OF_GREY[Math.round(luma)]!);
    paint(area, 2, VIDEO_CHROMA[Math.round(128 + blue)]!);
    paint(1.25 * area, 2, VIDEO_CHROMA[Math.round(128 + red)]!);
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
