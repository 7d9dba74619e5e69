// Finds bursts as rectangles in a spectrogram that has been divided by its noise floor. The strongest is fitted first
// and taken out, so that a weaker one can be followed through it.
import type { Cells, Patch, Span, Tiles } from '../dsp/cells.js';
import { fitBox, levelOf } from './fit-box.js';

export interface FoundBox extends Patch {
  /** Its mean power, with the noise as 1. */
  readonly level: number;
}

/** Noise passes this many standard deviations about once in a million tries. */
const SEED_DEVIATIONS = 4.8;
const BOX_DEVIATIONS = 5.8;
/** The floor itself is not known better than this. */
const FAINTEST_LEVEL = 1.25;
/** Under a burst by this factor, something that keeps time with it is its skirt or its image. */
const GHOST_RATIO = 16;
const CELLS_PER_FIT = 700;
const FEWEST_FITS = 300;
const TRIES_PER_SEED = 2;

/** The level that the mean of so many cells of noise seldom passes (Wilson and Hilferty's form of the gamma law). */
function noiseCeiling(cellCount: number, deviations: number): number {
  return Math.max(FAINTEST_LEVEL, (1 - 1 / (9 * cellCount) + deviations / (3 * Math.sqrt(cellCount))) ** 3);
}

/** `onFound` sees each box while its cells are still there, and returns what to keep of it. */
export function findBoxes<T extends FoundBox>(cells: Cells, onFound: (box: FoundBox) => T): T[] {
  const scales = seedScales(cells);
  const queue = seedsByStrength(scales);
  const found: T[] = [];
  let fitsLeft = Math.max(FEWEST_FITS, (cells.rowCount * cells.binCount) / CELLS_PER_FIT);
  for (let strength = queue.length - 1; strength >= 0; strength--) {
    for (const code of queue[strength] ?? []) {
      const { across, binCount, rowCount } = scales[code & 7]!;
      const [row, bin] = [Math.floor((code >> 3) / across) * rowCount, ((code >> 3) % across) * binCount];
      const first = row * cells.binCount + bin;
      if (cells.levels[first]! < 0 && cells.levels[first + (rowCount - 1) * cells.binCount + binCount - 1]! < 0)
        continue;
      const seed: Patch = { rows: [row, row + rowCount], bins: [bin, bin + binCount] };
      for (let tries = 0; tries < TRIES_PER_SEED; tries++) {
        const { level, cellCount } = levelOf(cells, seed);
        if (!(3 * cellCount >= binCount * rowCount && level > noiseCeiling(cellCount, SEED_DEVIATIONS))) break;
        if (strengthOf(level) < strength) {
          queue[strengthOf(level)] ??= [];
          queue[strengthOf(level)]!.push(code);
          break;
        }
        if (fitsLeft-- <= 0) return found;
        settle(cells, fitBox(cells, seed), found, onFound);
      }
    }
  }
  return found;
}

/** Wide tiles come first, so that a wide burst is not fitted from one of its peaks. */
function seedScales(cells: Cells): Tiles[] {
  const small = cells.pool(cells.tiles(), 2, 2);
  const square = cells.pool(small, 4, 1);
  const [wide, middling, narrow] = [cells.pool(square, 4, 1), cells.pool(square, 1, 4), cells.pool(small, 1, 16)];
  return [cells.pool(wide, 1, 8), cells.pool(middling, 1, 4), cells.pool(narrow, 1, 4), wide, middling, narrow];
}

/** In steps of 3 dB. */
function strengthOf(level: number): number {
  return 32 - Math.clz32(Math.min(2 ** 30, level / Math.SQRT2));
}

/** Each seed is its tile's number, then three bits for its scale. */
function seedsByStrength(scales: readonly Tiles[]): (number[] | undefined)[] {
  const queue: number[][] = [];
  for (const [scale, { sums, binCount, rowCount }] of scales.entries()) {
    const cellCount = binCount * rowCount;
    const limit = cellCount * noiseCeiling(cellCount, SEED_DEVIATIONS);
    for (let tile = 0; tile < sums.length; tile++) {
      if (sums[tile]! <= limit) continue;
      const strength = strengthOf(sums[tile]! / cellCount);
      queue[strength] ??= [];
      queue[strength].push(8 * tile + scale);
    }
  }
  return queue;
}

function settle<T extends FoundBox>(cells: Cells, patch: Patch, found: T[], onFound: (box: FoundBox) => T): void {
  const { level, cellCount } = levelOf(cells, patch);
  const box = { rows: patch.rows, bins: patch.bins, level };
  if (level > noiseCeiling(cellCount, BOX_DEVIATIONS) && !found.some((other) => isGhost(box, other, cells.binCount))) {
    const half = found.findIndex((other) => areHalves(box, other));
    if (half < 0) found.push(onFound(box));
    else {
      const { bins } = found[half]!;
      found[half] = { ...found[half]!, bins: [Math.min(bins[0], box.bins[0]), Math.max(bins[1], box.bins[1])] };
    }
  }
  const rows: Span = level > 4 ? [Math.max(0, box.rows[0] - 1), Math.min(cells.rowCount, box.rows[1] + 1)] : box.rows;
  cells.takeOut(rows, withSkirts(cells, box));
}

const lengthOf = (span: Span): number => span[1] - span[0];
/** Negative where they overlap. */
const gapBetween = (a: Span, b: Span): number => Math.max(a[0] - b[1], b[0] - a[1]);
const keepTime = (a: Patch, b: Patch): boolean =>
  Math.abs(a.rows[0] - b.rows[0]) <= 1 && Math.abs(a.rows[1] - b.rows[1]) <= 1;

function isGhost(box: FoundBox, source: FoundBox, binCount: number): boolean {
  if (box.rows[0] < source.rows[0] - 2 || box.rows[1] > source.rows[1] + 2) return false;
  if (box.level * GHOST_RATIO > source.level) return false;
  const image: Span = [binCount - source.bins[1], binCount - source.bins[0] + 1];
  const isNear = gapBetween(box.bins, source.bins) < 2 + lengthOf(source.bins) / 2;
  return isNear || keepTime(box, source) || gapBetween(box.bins, image) < 0;
}

/** A deep notch from an echo, or the space between the tones of FSK, can cut one burst in two. */
function areHalves(a: Patch, b: Patch): boolean {
  return keepTime(a, b) && gapBetween(a.bins, b.bins) < 2 + Math.max(lengthOf(a.bins), lengthOf(b.bins)) / 2;
}

/** Widens the box for as long as the power beside it keeps falling towards the noise. */
function withSkirts(cells: Cells, { rows, bins, level }: FoundBox): Span {
  const step = Math.ceil(lengthOf(bins) / 8);
  const reach = level > 10 ? 16 * step : step;
  const [first, end] = [Math.max(0, bins[0] - reach), Math.min(cells.binCount, bins[1] + reach)];
  cells.profile('bins', rows, [first, end]);
  const meanOf = (from: number, to: number): number => {
    let [total, count] = [0, 0];
    for (let at = Math.max(first, from) - first; at < Math.min(end, to) - first; at++) {
      total += cells.sums[at]!;
      count += cells.counts[at]!;
    }
    return total / count;
  };
  let [low, high] = bins;
  for (let last = level, next = meanOf(low - step, low); next > 1.15 && next < 0.9 * last; ) {
    low -= step;
    [last, next] = [next, meanOf(low - step, low)];
  }
  for (let last = level, next = meanOf(high, high + step); next > 1.15 && next < 0.9 * last; ) {
    high += step;
    [last, next] = [next, meanOf(high, high + step)];
  }
  return [Math.max(first, low), Math.min(end, high)];
}
