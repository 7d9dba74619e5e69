// Brings a colour camera's pictures, however they are stored, to the one coding that frames have.
// FFmpeg's scaler can do some of this, but takes longer over it than the decoder takes to decode.
import { readFileSync } from 'node:fs';
import type { Frame } from '../core/frame.js';
import { type ColourCoding, fromRgb, JPEG_CODING, RANGES, toRgb } from './colour-coding.js';
import type { Chroma, Picture, Planes, Size } from './picture.js';
import { ToneMap } from './tone-map.js';

const PAGE_BYTES = 65_536;
const SLACK_BYTES = 16;
let kernels: WebAssembly.Module | undefined;

/** Serves the pictures of one recording, which share a size. */
export class ColourConverter {
  private readonly half: Size;
  private recoder: Recoder | undefined;
  private toneMap: ToneMap | undefined;
  private narrowLuma: Uint8Array | undefined;
  private halfChroma: Omit<Planes, 'luma'> | undefined;
  private greyBits = 8;

  constructor(private readonly size: Size) {
    this.half = { width: Math.ceil(size.width / 2), height: Math.ceil(size.height / 2) };
  }

  /** The result lasts until the next call. */
  convert(picture: Picture): Pick<Frame, 'pixels' | 'chroma'> {
    const { coding = JPEG_CODING } = picture;
    const chroma = picture.chroma && this.halved(picture.chroma);
    if (coding.transfer === 'sdr' && coding.range === 'full' && coding.matrix === 'bt601')
      return { pixels: this.narrowed(picture), chroma };
    this.recoder ??= new Recoder(this.size, this.half);
    const { from, to } = this.recoder;
    if (coding.transfer === 'sdr') {
      from.luma.set(this.narrowed(picture));
      if (chroma) {
        from.blue.set(chroma.blue);
        from.red.set(chroma.red);
      }
      this.recoder.run(coding);
    } else {
      this.toneMap ??= new ToneMap(coding);
      this.toneMap.apply(picture.luma, picture.width, chroma ?? from, to);
    }
    return { pixels: to.luma, chroma: chroma && { blue: to.blue, red: to.red } };
  }

  private narrowed({ luma, chroma }: Picture): Uint8Array {
    if (luma instanceof Uint8Array) return luma;
    // Grey cameras store 10 or 12 bits in 16 as they are.
    if (!chroma) for (const level of luma) while (level >> this.greyBits) this.greyBits += 2;
    const shift = chroma ? 8 : this.greyBits - 8;
    this.narrowLuma ??= new Uint8Array(luma.length);
    const { narrowLuma } = this;
    for (let at = 0; at < luma.length; at++) narrowLuma[at] = luma[at]! >> shift;
    return narrowLuma;
  }

  private halved({ width, height, blue, red }: Chroma): Omit<Planes, 'luma'> {
    const { half } = this;
    if (width === half.width && height === half.height) return { blue, red };
    const area = half.width * half.height;
    this.halfChroma ??= { blue: new Uint8Array(area), red: new Uint8Array(area) };
    halve(blue, { width, height }, this.halfChroma.blue);
    halve(red, { width, height }, this.halfChroma.red);
    return this.halfChroma;
  }
}

function halve(plane: Uint8Array, { width, height }: Size, result: Uint8Array): void {
  for (let y = 0, place = 0; y < height; y += 2) {
    const below = y + 1 < height ? width : 0;
    for (let at = y * width, end = at + width; at < end; at += 2) {
      const right = at + 1 < end ? at + 1 : at;
      result[place++] = (plane[at]! + plane[right]! + plane[at + below]! + plane[right + below]! + 2) >> 2;
    }
  }
}

/** Changes range and matrix. Until it is filled, the chroma of `from` is grey. */
class Recoder {
  readonly from: Planes;
  readonly to: Planes;
  private readonly recode: (...values: number[]) => void;

  constructor(
    private readonly size: Size,
    half: Size,
  ) {
    kernels ??= new WebAssembly.Module(readFileSync(new URL('../../dist/sources.wasm', import.meta.url)));
    const { exports } = new WebAssembly.Instance(kernels);
    const memory = exports.memory as WebAssembly.Memory;
    this.recode = exports.recode as Recoder['recode'];
    const [area, chromaArea] = [size.width * size.height, half.width * half.height];
    let end = memory.buffer.byteLength;
    memory.grow(Math.ceil((2 * (area + 2 * chromaArea + 3 * SLACK_BYTES)) / PAGE_BYTES));
    const plane = (length: number): Uint8Array => {
      end += length + SLACK_BYTES;
      return new Uint8Array(memory.buffer, end - length - SLACK_BYTES, length);
    };
    this.from = { luma: plane(area), blue: plane(chromaArea).fill(128), red: plane(chromaArea).fill(128) };
    this.to = { luma: plane(area), blue: plane(chromaArea), red: plane(chromaArea) };
  }

  run({ range, matrix }: ColourCoding): void {
    const { black, lumaGain, chromaGain } = RANGES[range];
    const [lumaPerBlue, bluePerBlue, redPerBlue] = fromRgb(toRgb([0, chromaGain, 0], matrix), 'bt601');
    const [lumaPerRed, bluePerRed, redPerRed] = fromRgb(toRgb([0, 0, chromaGain], matrix), 'bt601');
    const { luma, blue, red } = this.from;
    this.recode(
      ...[luma.byteOffset, this.to.luma.byteOffset, this.size.width, this.size.height],
      ...[blue.byteOffset - luma.byteOffset, red.byteOffset - blue.byteOffset],
      ...[black, lumaGain, lumaPerBlue, lumaPerRed, bluePerBlue, bluePerRed, redPerBlue, redPerRed],
    );
  }
}
