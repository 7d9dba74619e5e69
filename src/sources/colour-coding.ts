// How a video's numbers stand for colours.

/** Red's and blue's shares of luma. */
const MATRICES = { bt601: [0.299, 0.114], bt709: [0.2126, 0.0722], bt2020: [0.2627, 0.0593] } as const;

export type Triple = readonly [number, number, number];

export interface ColourCoding {
  /** Limited range has black at 16 and white at 235. */
  readonly range: 'full' | 'limited';
  readonly matrix: keyof typeof MATRICES;
  readonly transfer: 'sdr' | 'hlg' | 'pq';
}

export const JPEG_CODING: ColourCoding = { range: 'full', matrix: 'bt601', transfer: 'sdr' };

export const RANGES = {
  full: { black: 0, lumaGain: 1, chromaGain: 1 },
  limited: { black: 16, lumaGain: 255 / 219, chromaGain: 255 / 224 },
} as const;

/** From FFmpeg's description of a stream, such as `yuv420p10le(tv, bt2020nc/bt2020/arib-std-b67)`. */
export function codingOf(description: string): ColourCoding {
  const [, format = '', tags = ''] = /, ((?:yuv|gray)\w*)(?:\((.*?)\))?/.exec(description) ?? [];
  const isFull = /\bpc\b/.test(tags) || (/^(yuvj|gray)/.test(format) && !/\btv\b/.test(tags));
  const matrix = /(?:^|, )(bt709|bt2020)/.exec(tags)?.[1] as ColourCoding['matrix'] | undefined;
  const transfer = tags.includes('arib-std-b67') ? 'hlg' : tags.includes('smpte2084') ? 'pq' : 'sdr';
  return { range: isFull ? 'full' : 'limited', matrix: matrix ?? (transfer === 'sdr' ? 'bt601' : 'bt2020'), transfer };
}

/** Both of these take differences that are 0 for grey, at any scale. */
export function toRgb([luma, blueDifference, redDifference]: Triple, matrix: ColourCoding['matrix']): Triple {
  const [redShare, blueShare] = MATRICES[matrix];
  const red = luma + 2 * (1 - redShare) * redDifference;
  const blue = luma + 2 * (1 - blueShare) * blueDifference;
  return [red, (luma - redShare * red - blueShare * blue) / (1 - redShare - blueShare), blue];
}

export function fromRgb([red, green, blue]: Triple, matrix: ColourCoding['matrix']): Triple {
  const [redShare, blueShare] = MATRICES[matrix];
  const luma = redShare * red + (1 - redShare - blueShare) * green + blueShare * blue;
  return [luma, (blue - luma) / (2 * (1 - blueShare)), (red - luma) / (2 * (1 - redShare))];
}
