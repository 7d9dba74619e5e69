// Each bin's level when nothing is sending. An emitter that never pauses becomes part of it, and is found by its shape.
import { mean, quantile, sum } from '../core/numbers.js';
import type { Cells, Span, Tiles } from '../dsp/cells.js';
import { quietestPower } from './envelope.js';

/** The quiet moments need only be this share of a block. */
const QUIETEST_SHARE = 0.02;
/** A tile of noise alone is under this many times its mean 99 times in 100. */
const QUIET_SPREAD = 1.45;
/** Where a converter rounds all noise to zero, the floor is put this far under the mean power. */
const LOWEST_SHARE = 1e-5;
/** A bin that rises further than this against the others rises by a step a block, so a link that lingers stays a burst. */
const FREE_RISE = 1.15;
const RISE_STEP = 1.06;
const HIDDEN_PAUSE_RATIO = 5;
/** The histogram's classes are a float's exponent and its first four bits. */
const CLASS_SHIFT = 19;
const tally = new Uint32Array(2 ** (31 - CLASS_SHIFT));
const classLevels = new Float32Array(tally.map((_, index) => (2 * index + 1) << (CLASS_SHIFT - 1)).buffer);

export function noiseFloor(cells: Cells, meanPower: number, before: Float32Array | undefined): Float32Array {
  const tiles = cells.pool(cells.tiles(), 16, 2);
  const limits = Array.from({ length: tiles.across }, (_, column) => QUIET_SPREAD * quietLevel(tiles, column));
  cells.profileQuiet(tiles, limits);
  const rowsOf = (bin: number): number => tiles.rowCount * cells.counts[bin >> 4]!;
  const rough = cells.sums.slice(0, cells.binCount).map((total, bin) => total / rowsOf(bin) || 0);
  const measured = rough.map((level, bin) => (rowsOf(bin) > 200 ? level : smoothed(rough, bin, rowsOf(bin))));
  const quietest = quietestPower(cells.samples.subarray(0, 2 * cells.sampleCount));
  // Where the only pauses are too short for a tile, what was measured is the signal.
  const ceiling = sum(measured) / cells.binCount > HIDDEN_PAUSE_RATIO * quietest ? 1.3 * quietest : Infinity;
  const floor = measured.map((level) => Math.max(LOWEST_SHARE * meanPower, Math.min(level, ceiling)));
  if (!before) return floor;
  const ratios = floor.map((level, bin) => level / before[bin]!);
  const gain = quantile(ratios, 0.4);
  return floor.map((level, bin) => (ratios[bin]! < FREE_RISE * gain ? level : before[bin]! * gain * RISE_STEP));
}

/** The centre of the lowest hump in a column's histogram. */
function quietLevel({ sums, across }: Tiles, column: number): number {
  const bits = new Uint32Array(sums.buffer, sums.byteOffset, sums.length);
  let [lowest, tileCount] = [tally.length, 0];
  for (let at = column; at < bits.length; at += across) {
    // Zeros are padding or lost samples.
    if (bits[at] === 0) continue;
    const index = bits[at]! >>> CLASS_SHIFT;
    tally[index]!++;
    tileCount++;
    if (index < lowest) lowest = index;
  }
  if (tileCount === 0) return 0;
  let start = lowest;
  for (let seen = tally[start]!; seen < QUIETEST_SHARE * tileCount; seen += tally[start]!) start++;
  let level = classLevels[start]!;
  for (let round = 0; round < 4; round++) {
    let [total, count] = [0, 0];
    for (let index = Math.max(lowest, start - 16); classLevels[index]! <= QUIET_SPREAD * level; index++) {
      total += tally[index]! * classLevels[index]!;
      count += tally[index]!;
    }
    level = total / count;
  }
  tally.fill(0);
  return level;
}

/** A bin seen in few rows borrows from its neighbours, unless it stands out from them as a spur does. */
function smoothed(levels: Float32Array, bin: number, rows: number): number {
  const reach = Math.min(Math.ceil(12 / Math.sqrt(rows)), bin, levels.length - 1 - bin);
  const near = [...levels.subarray(bin - reach, bin + reach + 1)];
  const limit = quantile(near, 0.5) * (1 + 3.5 / Math.sqrt(rows + 1));
  return levels[bin]! > limit ? levels[bin]! : mean(near.filter((level) => level <= limit));
}

/** The floor's level where it holds no emitter, and the stretches that stand over that, strongest first. */
export function steadyBands(floor: Float32Array, bridgedBins: number): { base: number; bands: Span[] } {
  const margin = Math.round(floor.length / 8);
  const base = quantile(floor.subarray(margin, -margin), 0.12);
  const bands: { bins: [number, number]; excess: number }[] = [];
  for (let bin = 0; bin < floor.length; bin++) {
    if (floor[bin]! < 1.6 * base) continue;
    const last = bands.at(-1);
    // A spur is no reason to bridge a gap: only a wide stretch reaches across one.
    if (last && bin - last.bins[1] <= Math.min(bridgedBins, last.bins[1] - last.bins[0] - 4)) last.bins[1] = bin + 1;
    else if (last?.bins[1] === bin) last.bins[1]++;
    else bands.push({ bins: [bin, bin + 1], excess: 0 });
    bands.at(-1)!.excess += Math.log(floor[bin]! / base);
  }
  return { base, bands: bands.sort((a, b) => b.excess - a.excess).map(({ bins }) => bins) };
}

/**
 * The stretch of the floor, of one of these widths, that is likeliest to hold a wide signal that never pauses. It is
 * measured against `flankBins` on either side of it, or against the base if there are none.
 */
export function widestHump(floor: Float32Array, base: number, widths: readonly number[], flankBins: number): Span {
  const excess = new Float64Array(floor.length + 1);
  for (let bin = 0; bin < floor.length; bin++) {
    // The lowest of three bins that lie apart is blind to a spur.
    const level = Math.min(floor[bin]!, floor[bin - 3] ?? Infinity, floor[bin + 3] ?? Infinity);
    excess[bin + 1] = excess[bin]! + Math.log(Math.max(1, level / base / 1.1));
  }
  const excessIn = (first: number, end: number): number =>
    excess[Math.min(floor.length, end)]! - excess[Math.max(0, first)]!;
  let best = { score: -Infinity, bins: [0, floor.length] as Span };
  for (const width of widths.map((each) => Math.min(each, floor.length))) {
    for (let first = 0; first + width <= floor.length; first++) {
      const end = first + width;
      const flankLevel = (excessIn(first - flankBins, first) + excessIn(end, end + flankBins)) / (2 * flankBins) || 0;
      const score = (excessIn(first, end) - width * flankLevel) / width ** 0.4;
      if (score > best.score) best = { score, bins: [first, end] };
    }
  }
  return best.bins;
}
