import type { ColourCoding } from './colour-coding.js';
import type { NutStream } from './nut.js';
import type { Chroma, Picture } from './picture.js';

/** FFmpeg passes these on as they are, and converts any other to the nearest of them. */
export const PIXEL_FORMATS = 'gray|gray16le|yuv420p|yuvj420p|yuv420p10le|yuv444p|yuvj444p|yuv444p16le';

/** By their tags in NUT. `chromaStep` is how many pixels share a chroma sample, each way. */
const LAYOUTS: Readonly<Record<string, { bits: number; chromaStep?: number }>> = {
  Y800: { bits: 8 },
  'Y1\0\x10': { bits: 16 },
  I420: { bits: 8, chromaStep: 2 },
  'Y3\x0b\x0a': { bits: 10, chromaStep: 2 },
  '444P': { bits: 8, chromaStep: 1 },
  'Y3\0\x10': { bits: 16, chromaStep: 1 },
};

/** The memory that every frame of a stream is read into. */
export class RawFrame {
  readonly bytes: Uint8Array;
  private readonly luma: Uint8Array | Uint16Array;
  private readonly chroma: Chroma | undefined;
  private readonly storedChroma: Uint8Array | Uint16Array;
  private readonly byteChroma: Uint8Array;
  private readonly bits: number;

  constructor(
    private readonly stream: NutStream,
    private readonly coding: ColourCoding,
  ) {
    const { tag, width, height } = stream;
    const layout = LAYOUTS[tag];
    if (!layout) throw new Error(`FFmpeg sent the unexpected pixel format ${JSON.stringify(tag)}`);
    const { bits, chromaStep } = layout;
    this.bits = bits;
    const size = chromaStep
      ? { width: Math.ceil(width / chromaStep), height: Math.ceil(height / chromaStep) }
      : undefined;
    const chromaArea = size ? size.width * size.height : 0;
    const samples = new (bits > 8 ? Uint16Array : Uint8Array)(width * height + 2 * chromaArea);
    this.bytes = new Uint8Array(samples.buffer);
    this.luma = samples.subarray(0, width * height);
    this.storedChroma = samples.subarray(width * height);
    this.byteChroma = this.storedChroma instanceof Uint8Array ? this.storedChroma : new Uint8Array(2 * chromaArea);
    this.chroma = size && {
      ...size,
      blue: this.byteChroma.subarray(0, chromaArea),
      red: this.byteChroma.subarray(chromaArea),
    };
  }

  toPicture(timeSeconds: number): Picture {
    const { stream, luma, chroma, storedChroma, byteChroma, coding, bits } = this;
    if (bits === 10) {
      shiftUp(luma as Uint16Array, 6);
      roundToBytes(storedChroma as Uint16Array, byteChroma);
    } else if (bits === 16) for (let i = 0; i < byteChroma.length; i++) byteChroma[i] = storedChroma[i]! >> 8;
    return { width: stream.width, height: stream.height, timeSeconds, luma, chroma, coding };
  }
}

/** Two at a time: the bits that move across from one to the other are all 0. */
function shiftUp(levels: Uint16Array, bits: number): void {
  const pairs = new Int32Array(levels.buffer, levels.byteOffset, levels.length >> 1);
  for (let i = 0, count = pairs.length; i < count; i++) pairs[i]! <<= bits;
  if (levels.length % 2) levels[levels.length - 1]! <<= bits;
}

function roundToBytes(tenBits: Uint16Array, bytes: Uint8Array): void {
  for (let i = 0, count = bytes.length; i < count; i++) {
    const rounded = (tenBits[i]! + 2) >> 2;
    bytes[i] = rounded - (rounded >> 8);
  }
}
