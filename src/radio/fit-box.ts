// Grows or trims a seed to the rectangle of even power that it lies in, along frequency and time in turn.
import type { Cells, Patch, Span } from '../dsp/cells.js';

/** A burst ends where it falls by this factor. Echoes make its spectrum less even than its envelope. */
const DEEPEST_DIP = { rows: 4, bins: 16 };
/** A burst is followed through a stronger one for this many rows or bins at most. */
const LONGEST_HIDDEN = 48;
/** A burst this narrow flickers from row to row, and the longer it is the deeper its worst dip. */
const THIN_BINS = 24;
const FAINT_LEVEL = 3;
const MOST_ROUNDS = 8;
/** A slow chirp moves this far either side of any piece of it. */
const SWEEP_BINS = 10;
const SWEEP_PIECES = 4;

export function fitBox(cells: Cells, seed: Patch): Patch {
  const box = settled(cells, seed);
  return wholeSweep(cells, box) ?? box;
}

/**
 * A loud, slow chirp fills no rectangle, so only a piece of it is fitted. But in a wider band the same power goes on for
 * much longer, which is not so for a packet that keeps its place.
 */
function wholeSweep(cells: Cells, piece: Patch): Patch | undefined {
  const { rows, bins } = piece;
  if (lengthOf(bins) > THIN_BINS) return undefined;
  const { level } = levelOf(cells, piece);
  if (!(level > FAINT_LEVEL)) return undefined;
  const band: Span = [Math.max(0, bins[0] - SWEEP_BINS), Math.min(cells.binCount, bins[1] + SWEEP_BINS)];
  const isLong = (span: Span): boolean => lengthOf(span) > SWEEP_PIECES * lengthOf(rows);
  const longer = stretch(cells, 'rows', rows, band);
  if (!isLong(longer)) return undefined;
  const whole = settled(cells, { rows: longer, bins: band });
  if (!isLong(whole.rows) || lengthOf(whole.bins) > THIN_BINS) return undefined;
  const powerShare = ((levelOf(cells, whole).level - 1) * lengthOf(whole.bins)) / ((level - 1) * lengthOf(bins));
  return powerShare > 1 / 2 && powerShare < 3 ? whole : undefined;
}

function settled(cells: Cells, seed: Patch): Patch {
  let { rows, bins } = seed;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const newBins = stretch(cells, 'bins', bins, rows);
    const newRows = stretch(cells, 'rows', rows, newBins);
    const isSettled = isNear(newRows, rows) && isNear(newBins, bins);
    [rows, bins] = [newRows, newBins];
    if (isSettled) break;
  }
  return { rows, bins };
}

/** The mean of the cells that have not been taken out, and their number. */
export function levelOf(cells: Cells, { rows, bins }: Patch): { level: number; cellCount: number } {
  cells.profile('bins', rows, bins);
  let total = 0;
  let cellCount = 0;
  for (let at = 0; at < bins[1] - bins[0]; at++) {
    total += cells.sums[at]!;
    cellCount += cells.counts[at]!;
  }
  return { level: total / cellCount, cellCount };
}

export const lengthOf = (span: Span): number => span[1] - span[0];

function isNear(a: Span, b: Span): boolean {
  return 12 * (Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1])) <= a[1] - a[0];
}

function stretch(cells: Cells, along: keyof Patch, span: Span, across: Span): Span {
  const limit = along === 'rows' ? cells.rowCount : cells.binCount;
  for (let margin = 16 + ((span[1] - span[0]) >> 1); ; margin *= 4) {
    const window: Span = [Math.max(0, span[0] - margin), Math.min(limit, span[1] + margin)];
    if (along === 'rows') cells.profile(along, window, across);
    else cells.profile(along, across, window);
    const best = bestRun(cells, along, window, span, across[1] - across[0]);
    const mayGoOn = (best[0] < window[0] + 8 && window[0] > 0) || (best[1] > window[1] - 8 && window[1] < limit);
    if (!mayGoOn) return best;
  }
}

/** Of the runs in the profile that stay near the span's level and overlap the span, the one with the most evidence. */
function bestRun({ sums, counts }: Cells, along: keyof Patch, window: Span, span: Span, thickness: number): Span {
  const from = span[0] - window[0];
  const to = span[1] - window[0];
  let total = 0;
  let count = 0;
  for (let at = from; at < to; at++) {
    total += sums[at]!;
    count += counts[at]!;
  }
  const level = total / count;
  if (!(level > 1.05)) return span;
  const threshold = Math.max(Math.sqrt(level), level / DEEPEST_DIP[along]);
  // Near the noise, the evidence is linear in power. Far over it, a ratio keeps one loud row from outweighing many.
  const isFaint = level < FAINT_LEVEL;
  const noiseCost = (threshold - 1) / (isFaint ? 2 * threshold : threshold + 1);
  // A run ends at a dip that chance would seldom make, or in frequency at one wider than an echo's notch.
  const byChance = 1.2 / thickness / noiseCost;
  const byLength = along === 'bins' ? 1.5 + 0.1 * (to - from) : thickness < THIN_BINS ? 0.4 + 0.01 * (to - from) : 0.4;
  const patience = byChance + noiseCost * byLength;
  let bestStart = from;
  let bestEnd = to;
  let bestScore = 0;
  let start = 0;
  let score = 0;
  let peak = 0;
  let hidden = 0;
  for (let at = 0; at < window[1] - window[0]; at++) {
    const expected = threshold * counts[at]!;
    hidden = expected === 0 ? hidden + 1 : 0;
    const scale = isFaint ? Math.max(2 * expected, sums[at]! / 2) : sums[at]! + expected;
    if (expected > 0) score += ((counts[at]! / thickness) * (sums[at]! - expected)) / scale;
    if (score > peak) {
      peak = score;
      if (score > bestScore && at >= from && start < to) {
        bestStart = start;
        bestEnd = at + 1;
        bestScore = score;
      }
    } else if (score <= 0 || score < peak - patience || hidden > LONGEST_HIDDEN) {
      start = at + 1;
      score = 0;
      peak = 0;
    }
  }
  return [window[0] + bestStart, window[0] + bestEnd];
}
