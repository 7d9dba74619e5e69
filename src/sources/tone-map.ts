// Turns HLG and PQ pictures (ITU-R BT.2100) into what an ordinary camera would have recorded.
import { clamp, dot } from '../core/numbers.js';
import { type ColourCoding, fromRgb, RANGES, type Triple, toRgb } from './colour-coding.js';
import type { Planes } from './picture.js';

/** Diffuse white, by ITU-R BT.2408. */
const WHITE_NITS = 203;
/** Light above this share of white is compressed, which keeps detail in clouds and glints. */
const KNEE = 0.6;
const DISPLAY_GAMMA = 2.4;
const BT709_FROM_BT2020 = [
  [1.6605, -0.5876, -0.0728],
  [-0.1246, 1.1329, -0.0083],
  [-0.0182, -0.1006, 1.1187],
] as const;

type Channels = [number, number, number];

/** Each pixel's luma follows the curve of grey. The colour of each 2x2 block then corrects it. */
export class ToneMap {
  private readonly greyCurve: Int16Array;
  /** By 7 bits of luma and both differences: luma's correction, blue, red. 0 marks a colour not yet seen. */
  private readonly colours = new Int32Array(1 << 23);

  constructor(private readonly coding: ColourCoding) {
    this.greyCurve = Int16Array.from({ length: 1024 }, (_, level) => Math.round(this.map(level / 4, 128, 128)[0]));
  }

  apply(luma: Uint8Array | Uint16Array, width: number, from: Omit<Planes, 'luma'>, to: Planes): void {
    const { greyCurve, colours } = this;
    const { blue, red } = from;
    const { blue: newBlue, red: newRed } = to;
    const newLuma = new Uint8ClampedArray(to.luma.buffer, to.luma.byteOffset, to.luma.length);
    const scale = luma instanceof Uint16Array ? 0 : 8;
    for (let top = 0, place = 0; top < luma.length; top += 2 * width) {
      const below = top + width < luma.length ? width : 0;
      for (let at = top, end = top + width; at < end; at += 2, place++) {
        const right = at + 1 < end ? at + 1 : at;
        const a = (luma[at]! << scale) >> 6;
        const b = (luma[right]! << scale) >> 6;
        const c = (luma[at + below]! << scale) >> 6;
        const d = (luma[right + below]! << scale) >> 6;
        const key = (blue[place]! << 15) | (red[place]! << 7) | ((a + b + c + d) >> 5);
        const colour = colours[key] || this.learn(key);
        const lift = colour >> 16;
        newLuma[at] = greyCurve[a]! + lift;
        newLuma[right] = greyCurve[b]! + lift;
        newLuma[at + below] = greyCurve[c]! + lift;
        newLuma[right + below] = greyCurve[d]! + lift;
        newBlue[place] = colour >> 8;
        newRed[place] = colour;
      }
    }
  }

  private learn(key: number): number {
    const level = 2 * (key & 127) + 1;
    const [luma, blue, red] = this.map(level, key >> 15, (key >> 7) & 255);
    const toByte = (difference: number): number => clamp(Math.round(128 + difference), 1, 255);
    this.colours[key] = (Math.round(luma - this.greyCurve[4 * level]!) << 16) | (toByte(blue) << 8) | toByte(red);
    return this.colours[key];
  }

  /** From stored levels on a scale of 8 bits to JPEG's luma and differences. */
  private map(luma: number, blue: number, red: number): Triple {
    const { range, matrix, transfer } = this.coding;
    const { black, lumaGain, chromaGain } = RANGES[range];
    const stored = toRgb([(luma - black) * lumaGain, (blue - 128) * chromaGain, (red - 128) * chromaGain], matrix);
    const signal = stored.map((level) => clamp(level / 255, 0, 1)) as Channels;
    const nits = transfer === 'hlg' ? hlgNits(signal) : signal.map(pqNits);
    const light = BT709_FROM_BT2020.map((row) => Math.max(0, dot(row, nits)) / WHITE_NITS);
    // One gain for all three keeps the hue.
    const excess = Math.max(...light) - KNEE;
    const gain = excess > 0 ? (KNEE + ((1 - KNEE) * excess) / (excess + 1 - KNEE)) / (excess + KNEE) : 1;
    return fromRgb(light.map((share) => 255 * (share * gain) ** (1 / DISPLAY_GAMMA)) as Channels, 'bt601');
  }
}

/** As a display of 1000 nits shows it. */
function hlgNits(signal: Triple): number[] {
  const scene = signal.map((level) =>
    level <= 0.5 ? level ** 2 / 3 : (Math.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12,
  );
  const gain = 1000 * fromRgb(scene as Channels, 'bt2020')[0] ** 0.2;
  return scene.map((light) => light * gain);
}

function pqNits(level: number): number {
  const root = level ** (1 / 78.84375);
  return 10_000 * (Math.max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125);
}
