// What the spectrogram alone says of a burst. Every burst gets this much.
import { clamp } from '../core/numbers.js';
import type { Cells } from '../dsp/cells.js';
import type { FoundBox } from './boxes.js';
import { levelOf } from './fit-box.js';

export interface Outline {
  /** The narrowest stretches about the middle that hold half and nine tenths of the power over the noise, in bins. */
  readonly halfBins: number;
  readonly mostBins: number;
  readonly middleBin: number;
  /** The power just outside the sharper edge, over that just inside. OFDM ends in a cliff. */
  readonly cliff: number;
  /** Standard deviations over the mean, beyond what noise explains. */
  readonly spectrumRipple: number;
  readonly envelopeRipple: number;
  /** The share of it that stronger bursts hide, and whether one hides an end of it in time or in frequency. */
  readonly hiddenShare: number;
  readonly isEndHidden: boolean;
  readonly isSideHidden: boolean;
  /** The power over the noise beside it, and before and after it, over its own. A piece of something larger has much. */
  readonly flanks: readonly [number, number];
  readonly approach: number;
  readonly hiddenFlankShare: number;
}

export function outlineOf(cells: Cells, box: FoundBox): Outline {
  const { rows, bins } = box;
  const surroundings = surroundingsOf(cells, box);
  const [height, width] = [rows[1] - rows[0], bins[1] - bins[0]];
  const firstRow = Math.max(0, rows[0] - 1);
  const endRow = Math.min(cells.rowCount, rows[1] + 1);
  cells.profile('rows', [firstRow, endRow], bins);
  const isEndHidden = Math.min(cells.counts[0]!, cells.counts[endRow - firstRow - 1]!) < width / 2;
  const inner = height > 3 ? 1 : 0;
  const envelopeRipple = rippleOf(cells, rows[0] - firstRow + inner, rows[1] - firstRow - inner, width);

  const margin = 2 + (width >> 3);
  const [first, end] = [Math.max(0, bins[0] - margin), Math.min(cells.binCount, bins[1] + margin)];
  cells.profile('bins', rows, [first, end]);
  const [from, to] = [bins[0] - first, bins[1] - first];
  const spectrumRipple = rippleOf(cells, from, to, height);
  let visible = 0;
  for (let at = from; at < to; at++) visible += cells.counts[at]!;
  const isSideHidden =
    Math.min(cells.counts[Math.max(0, from - 1)]!, cells.counts[Math.min(end - first - 1, to)]!) < height / 2;
  const levels = cells.sums;
  for (let at = 0; at < end - first; at++) levels[at] = cells.counts[at]! > 0 ? levels[at]! / cells.counts[at]! : 1;
  return {
    ...spectrumShape(levels.subarray(0, end - first), first, from, to),
    spectrumRipple,
    envelopeRipple,
    hiddenShare: 1 - visible / (width * height),
    isEndHidden,
    isSideHidden,
    ...surroundings,
  };
}

function surroundingsOf(
  cells: Cells,
  { rows, bins, level }: FoundBox,
): Pick<Outline, 'flanks' | 'approach' | 'hiddenFlankShare'> {
  const width = clamp((bins[1] - bins[0]) >> 1, 4, 16);
  const height = clamp((rows[1] - rows[0]) >> 2, 2, 12);
  let looked = 0;
  let seen = 0;
  const excessIn = (firstRow: number, endRow: number, firstBin: number, endBin: number): number => {
    const patch = {
      rows: [Math.max(0, firstRow), Math.min(cells.rowCount, endRow)],
      bins: [Math.max(0, firstBin), Math.min(cells.binCount, endBin)],
    } as const;
    const size = Math.max(0, patch.rows[1] - patch.rows[0]) * Math.max(0, patch.bins[1] - patch.bins[0]);
    if (size === 0) return 0;
    const found = levelOf(cells, patch);
    looked += size;
    seen += found.cellCount;
    return clamp((found.level - 1) / (level - 1) || 0, 0, 1);
  };
  const below = excessIn(rows[0], rows[1], bins[0] - 2 - width, bins[0] - 2);
  const above = excessIn(rows[0], rows[1], bins[1] + 2, bins[1] + 2 + width);
  const hiddenFlankShare = 1 - seen / looked || 0;
  const before = excessIn(rows[0] - 1 - height, rows[0] - 1, bins[0], bins[1]);
  const after = excessIn(rows[1] + 1, rows[1] + 1 + height, bins[0], bins[1]);
  return { flanks: [Math.min(below, above), Math.max(below, above)], approach: (before + after) / 2, hiddenFlankShare };
}

/** `levels` start at `firstBin`, have the noise as 1, and hold the burst between `from` and `to`. */
export function spectrumShape(
  levels: Float32Array,
  firstBin: number,
  from: number,
  to: number,
): Pick<Outline, 'halfBins' | 'mostBins' | 'middleBin' | 'cliff'> {
  const excessOf = (start: number, end: number): number => {
    let excess = 0;
    for (let at = Math.max(0, start); at < Math.min(levels.length, end); at++) excess += levels[at]! - 1;
    return excess;
  };
  const total = excessOf(0, levels.length);
  const placeOf = (share: number): number => {
    let at = 0;
    let passed = 0;
    for (; at < levels.length - 1 && passed + levels[at]! - 1 < share * total; at++) passed += levels[at]! - 1;
    return at + Math.min(1, Math.max(0, (share * total - passed) / (levels[at]! - 1) || 0));
  };
  const step = 1 + ((to - from) >> 4);
  const cliffs = [
    from > step ? excessOf(from - step - 1, from - 1) / excessOf(from + 1, from + step + 1) : 1,
    to + step < levels.length ? excessOf(to + 1, to + step + 1) / excessOf(to - step - 1, to - 1) : 1,
  ];
  return {
    halfBins: Math.max(0.3, placeOf(0.75) - placeOf(0.25)),
    mostBins: Math.max(0.5, placeOf(0.95) - placeOf(0.05)),
    middleBin: firstBin + placeOf(0.5),
    cliff: Math.min(1, ...cliffs.map((cliff) => Math.abs(cliff) || 0)),
  };
}

function rippleOf({ sums, counts }: Cells, from: number, to: number, thickness: number): number {
  let total = 0;
  let squares = 0;
  let count = 0;
  for (let at = from; at < to; at++) {
    if (2 * counts[at]! < thickness) continue;
    const level = sums[at]! / counts[at]!;
    total += level;
    squares += level * level;
    count++;
  }
  return count < 2 ? 0 : Math.sqrt(Math.max(0, (squares * count) / (total * total) - 1 - 0.5 / thickness));
}
