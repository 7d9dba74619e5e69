// Enlarged copies of a picture to draw on: planar YUV for video, which spares FFmpeg a conversion, and RGB for a still.
import sharp from 'sharp';
import { type Box, intersect } from '../../core/box.js';
import type { Colour } from '../palette.js';
import type { Picture } from './display-range.js';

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

function scaleFor({ width, height }: { width: number; height: number }): number {
  return Math.ceil(MIN_LONG_SIDE_PIXELS / Math.max(width, height));
}

function visiblePart(box: Box, { width, height }: Canvas): Box {
  return intersect(box, { x: 0, y: 0, width, height });
}

/** 4:2:0 in BT.709. It has no odd sizes, so an odd picture's last row or column is repeated. */
export class VideoCanvas implements Canvas {
  readonly width: number;
  readonly height: number;
  readonly scale: number;
  readonly planes: Uint8Array;
  private readonly sourceColumns: Uint32Array;

  constructor(size: { width: number; height: number }) {
    this.scale = scaleFor(size);
    this.width = 2 * Math.ceil((size.width * this.scale) / 2);
    this.height = 2 * Math.ceil((size.height * this.scale) / 2);
    this.planes = new Uint8Array(1.5 * this.width * this.height);
    this.sourceColumns = new Uint32Array(this.width).map((_, x) => Math.min(size.width - 1, x / this.scale));
  }

  show(picture: Picture): void {
    const { width, height, scale, planes, sourceColumns } = this;
    const { pixels } = picture;
    for (let y = 0; y < height; y++) {
      const row = y * width;
      if (y % scale !== 0 || y / scale === picture.height) planes.copyWithin(row, row - width, row);
      else {
        const sourceRow = (y / scale) * picture.width;
        for (let x = 0; x < width; x++) planes[row + x] = LUMA_OF_GREY[pixels[sourceRow + sourceColumns[x]!]!]!;
      }
    }
    planes.fill(128, width * height);
  }

  fill(box: Box, [red, green, blue]: Colour): void {
    const { x, y, width, height } = visiblePart(box, this);
    const paint = (start: number, step: number, value: number): void => {
      for (let row = y / step; row < (y + height) / step; row++) {
        const left = start + (row * this.width + x) / step;
        this.planes.fill(value, left, left + width / step);
      }
    };
    const area = this.width * this.height;
    const grey = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    paint(0, 1, LUMA_OF_GREY[Math.round(grey)]!);
    paint(area, 2, Math.round(128 + ((224 / 255) * (blue - grey)) / 1.8556));
    paint(1.25 * area, 2, Math.round(128 + ((224 / 255) * (red - grey)) / 1.5748));
  }
}

export class StillCanvas implements Canvas {
  private constructor(
    readonly width: number,
    readonly height: number,
    readonly scale: number,
    private readonly rgb: Buffer,
  ) {}

  static async of({ pixels, width, height }: Picture): Promise<StillCanvas> {
    const scale = scaleFor({ width, height });
    const enlarged = sharp(pixels, { raw: { width, height, channels: 1 } }).resize(width * scale, height * scale, {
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
