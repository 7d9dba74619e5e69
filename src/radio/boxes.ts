// Finds bursts as rectangles in a spectrogram that has been divided by its noise floor. The strongest is fitted first
// and taken out, so that a weaker one can be followed through it.
import { type Cells, FRAMES_PER_ROW, type Patch, type Span, type Tiles } from '../dsp/cells.js';
import { fitBox, lengthOf, levelOf } from './fit-box.js';

export interface FoundBox extends Patch {
  /** Its mean power, with the noise as 1. */
  readonly level: number;
  /** How far that is over the noise, in standard deviations of the mean of so many cells. */
  readonly deviations: number;
}

/** Noise passes the first in about one tile of 100,000. */
const SEED_DEVIATIONS = 4.3;
const BOX_DEVIATIONS = 5.3;
/** The floor itself is not known better than this. */
const FAINTEST_LEVEL = 1.18;
/** Under a burst by this factor, something that keeps time with it is its skirt or its image. */
const GHOST_RATIO = 16;
const CELLS_PER_FIT = 700;
const FEWEST_FITS = 300;
const LOUD_LEVEL = 4.5;

/** How many independent powers lie in these cells. A Hann window makes neighbouring bins rise and fall together. */
function freedomOf(cellCount: number, width: number): number {
  return (FRAMES_PER_ROW * cellCount) / (1.94 - 0.94 / width);
}

// These two are Wilson and Hilferty's form of the gamma law, each the inverse of the other.
function levelAt(deviations: number, freedom: number): number {
  const root = 1 - 1 / (9 * freedom) + deviations / (3 * Math.sqrt(freedom));
  return Math.max(FAINTEST_LEVEL, root * root * root);
}

function deviationsAt(level: number, freedom: number): number {
  return level > FAINTEST_LEVEL ? 3 * Math.sqrt(freedom) * (Math.cbrt(level) - 1 + 1 / (9 * freedom)) : 0;
}

/** `onFound` sees each box while its cells are still there, and may decline it. */
export function findBoxes<T extends FoundBox>(cells: Cells, onFound: (box: FoundBox) => T | undefined): T[] {
  const found: FoundBox[] = [];
  const kept = new Map<number, T>();
  let fitsLeft = Math.max(FEWEST_FITS, (cells.rowCount * cells.binCount) / CELLS_PER_FIT);
  // Faint bursts need large tiles, which say nothing until the loud bursts are out of them.
  for (const pass of ['loud', 'faint'] as const) {
    for (const seed of seedsOf(cells, pass)) {
      if (fitsLeft-- <= 0) break;
      const patch = fitBox(cells, seed);
      const { level, cellCount } = levelOf(cells, patch);
      const deviations = deviationsAt(level, freedomOf(cellCount, lengthOf(patch.bins)));
      const box = { rows: patch.rows, bins: patch.bins, level, deviations };
      if (deviations > BOX_DEVIATIONS && !found.some((other) => isGhost(box, other, cells.binCount))) {
        const half = found.findIndex((other) => areHalves(box, other));
        const wanted = half < 0 ? onFound(box) : undefined;
        if (wanted) kept.set(found.length, wanted);
        if (half < 0) found.push(box);
        else found[half] = { ...found[half]!, bins: unionOf(found[half]!.bins, box.bins) };
      }
      const rows: Span =
        level > 4 ? [Math.max(0, box.rows[0] - 1), Math.min(cells.rowCount, box.rows[1] + 1)] : box.rows;
      cells.takeOut(rows, withSkirts(cells, box));
    }
  }
  return withoutAliases(
    [...kept].map(([index, box]) => ({ ...box, bins: found[index]!.bins })),
    cells.binCount,
  );
}

/** Tiles that stand over the noise, strongest first, as long as they still do when their turn comes. */
function* seedsOf(cells: Cells, pass: 'loud' | 'faint'): Generator<Patch> {
  const scales = seedScales(cells, pass);
  const lowest = pass === 'loud' ? LOUD_LEVEL : 0;
  const queue = seedsByStrength(scales, lowest);
  for (let strength = queue.length - 1; strength >= 0; strength--) {
    for (const code of queue[strength] ?? []) {
      const { across, binCount, rowCount } = scales[code & 7]!;
      const row = Math.floor((code >> 3) / across) * rowCount;
      const bin = ((code >> 3) % across) * binCount;
      const first = row * cells.binCount + bin;
      if (cells.levels[first]! < 0 && cells.levels[first + (rowCount - 1) * cells.binCount + binCount - 1]! < 0)
        continue;
      const seed: Patch = { rows: [row, row + rowCount], bins: [bin, bin + binCount] };
      const { level, cellCount } = levelOf(cells, seed);
      if (3 * cellCount < binCount * rowCount || level < lowest) continue;
      if (level <= levelAt(SEED_DEVIATIONS, freedomOf(cellCount, binCount))) continue;
      if (strengthOf(level) >= strength) yield seed;
      else {
        queue[strengthOf(level)] ??= [];
        queue[strengthOf(level)]!.push(code);
      }
    }
  }
}

/** Large and wide tiles come first, so that a burst is not fitted from one of its peaks. */
function seedScales(cells: Cells, pass: 'loud' | 'faint'): Tiles[] {
  const plain = cells.tiles();
  const small = cells.pool(plain, 2, 2);
  const square = cells.pool(small, 4, 1);
  const [wide, middling, narrow] = [cells.pool(square, 4, 1), cells.pool(square, 1, 4), cells.pool(small, 1, 16)];
  if (pass === 'loud') return [wide, middling, narrow];
  const longer = [
    cells.pool(wide, 1, 8),
    cells.pool(middling, 1, 4),
    cells.pool(narrow, 1, 4),
    cells.pool(narrow, 1, 2),
  ];
  return [...longer, wide, middling, narrow, cells.pool(cells.pool(plain, 1, 8), 1, 16)];
}

/** In steps of 3 dB. All that are not loud rank alike. */
function strengthOf(level: number): number {
  return 32 - Math.clz32(Math.min(2 ** 30, level / LOUD_LEVEL));
}

/** Each seed is its tile's number, then three bits for its scale. */
function seedsByStrength(scales: readonly Tiles[], lowest: number): (number[] | undefined)[] {
  const queue: number[][] = [];
  for (const [scale, { sums, binCount, rowCount }] of scales.entries()) {
    const cellCount = binCount * rowCount;
    const limit = cellCount * Math.max(lowest, levelAt(SEED_DEVIATIONS, freedomOf(cellCount, binCount)));
    for (let tile = 0; tile < sums.length; tile++) {
      if (sums[tile]! <= limit) continue;
      const strength = strengthOf(sums[tile]! / cellCount);
      queue[strength] ??= [];
      queue[strength].push(8 * tile + scale);
    }
  }
  return queue;
}

const unionOf = (a: Span, b: Span): Span => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
/** Negative where they overlap. */
const gapBetween = (a: Span, b: Span): number => Math.max(a[0] - b[1], b[0] - a[1]);
const keepTime = (a: Patch, b: Patch): boolean =>
  Math.abs(a.rows[0] - b.rows[0]) <= 1 && Math.abs(a.rows[1] - b.rows[1]) <= 1;

function isGhost(box: FoundBox, source: FoundBox, binCount: number): boolean {
  if (box.rows[0] < source.rows[0] - 2 || box.rows[1] > source.rows[1] + 2) return false;
  if ((box.level - 1) * GHOST_RATIO > source.level - 1) return false;
  const image: Span = [binCount - source.bins[1], binCount - source.bins[0] + 1];
  const isNear = gapBetween(box.bins, source.bins) < 2 + lengthOf(source.bins) / 2;
  return isNear || keepTime(box, source) || gapBetween(box.bins, image) < 0;
}

/** A burst that runs over one edge of the band comes back in at the other. Its wider part stands for it. */
function withoutAliases<T extends FoundBox>(boxes: readonly T[], binCount: number): T[] {
  const isSplit = (low: Patch, high: Patch): boolean =>
    low.bins[0] <= 1 && high.bins[1] >= binCount - 1 && keepTime(low, high);
  const outer = boxes.filter(({ bins }) => bins[0] <= 1 || bins[1] >= binCount - 1);
  const isAlias = (box: T): boolean =>
    outer.some((other) => lengthOf(other.bins) > lengthOf(box.bins) && (isSplit(box, other) || isSplit(other, box)));
  const aliases = new Set(outer.filter(isAlias));
  return boxes.filter((box) => !aliases.has(box));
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
