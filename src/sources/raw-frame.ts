import type { NutStream } from './nut.js';
import type { Chroma, Picture } from './picture.js';

/** FFmpeg passes these on as they are, and converts any other to the nearest of them. */
export const PIXEL_FORMATS = 'gray|gray16le|yuv420p|yuvj420p|yuv444p|yuvj444p|yuv444p16le';

/** By their tags in NUT. `chromaStep` is how many pixels share a chroma sample, each way. */
const LAYOUTS: Readonly<Record<string, { deep: boolean; chromaStep?: number }>> = {
  Y800: { deep: false },
  'Y1\0\x10': { deep: true },
  I420: { deep: false, chromaStep: 2 },
  '444P': { deep: false, chromaStep: 1 },
  'Y3\0\x10': { deep: true, chromaStep: 1 },
};

/** The memory that every frame of a stream is read into. */
export class RawFrame {
  readonly bytes: Uint8Array;
  private readonly luma: Uint8Array | Uint16Array;
  private readonly chroma: Chroma | undefined;
  private readonly storedChroma: Uint8Array | Uint16Array;
  private readonly byteChroma: Uint8Array;

  constructor(private readonly stream: NutStream) {
    const { tag, width, height } = stream;
    const layout = LAYOUTS[tag];
    if (!layout) throw new Error(`FFmpeg sent the unexpected pixel format ${JSON.stringify(tag)}`);
    const { deep, chromaStep } = layout;
    const size = chromaStep
      ? { width: Math.ceil(width / chromaStep), height: Math.ceil(height / chromaStep) }
      : undefined;
    const chromaArea = size ? size.width * size.height : 0;
    const samples = new (deep ? Uint16Array : Uint8Array)(width * height + 2 * chromaArea);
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
    const { stream, luma, chroma, storedChroma, byteChroma } = this;
    if (storedChroma !== byteChroma) for (let i = 0; i < byteChroma.length; i++) byteChroma[i] = storedChroma[i]! >> 8;
    return { width: stream.width, height: stream.height, timeSeconds, luma, chroma };
  }
}
