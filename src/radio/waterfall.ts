// Keeps a picture of a whole recording in a fixed amount of memory, by halving its time resolution whenever it fills.
import { clamp, quantile } from '../core/numbers.js';
import type { RadioSpectrum } from '../core/radio.js';
import type { Cells } from '../dsp/cells.js';
import type { Origin } from './block.js';

const MOST_ROWS = 512;
const MOST_BINS = 256;
const LEVELS = 110;
/** The persistence plot starts this far under the first block's median. */
const UNDER_MEDIAN_DB = 45;
const PERSISTENCE_ROWS = { first: 256, later: 12 };

export class Waterfall {
  private readonly binCount: number;
  private readonly sums: Float64Array;
  private readonly cellCounts = new Float64Array(MOST_ROWS);
  private readonly persistence: Uint32Array;
  private samplesPerRow: number;
  private lowestDb: number | undefined;
  private readonly tunings = new Set<number | undefined>();

  constructor(
    private readonly cells: Cells,
    private readonly channel: number,
    private readonly rateHz: number,
  ) {
    this.binCount = Math.min(MOST_BINS, cells.binCount);
    this.samplesPerRow = cells.samplesPerRow;
    this.sums = new Float64Array(MOST_ROWS * this.binCount);
    this.persistence = new Uint32Array(LEVELS * this.binCount);
  }

  /** Adds the cells from `firstRow` on, and returns their mean power. */
  add({ firstSample, centreHz }: Origin, firstRow: number): number {
    const { cells, binCount } = this;
    const shift = Math.log2(cells.binCount / binCount);
    if (this.tunings.size < 2) this.tunings.add(centreHz);
    while (firstSample + cells.sampleCount > MOST_ROWS * this.samplesPerRow) this.halve();
    let total = 0;
    for (let row = firstRow; row < cells.rowCount; ) {
      const into = Math.floor((firstSample + row * cells.samplesPerRow) / this.samplesPerRow);
      const next = Math.ceil(((into + 1) * this.samplesPerRow - firstSample) / cells.samplesPerRow);
      // A few rows at a time stay in the cache while their columns are summed.
      const end = Math.min(cells.rowCount, next, row + 32);
      cells.profile('bins', [row, end], [0, cells.binCount]);
      for (let bin = 0; bin < cells.binCount; bin++) {
        this.sums[into * binCount + (bin >> shift)]! += cells.sums[bin]!;
        total += cells.sums[bin]!;
      }
      this.cellCounts[into]! += (end - row) << shift;
      row = end;
    }
    if (total > 0 && total < Infinity) this.tally(firstRow, shift);
    return total / ((cells.rowCount - firstRow) * cells.binCount);
  }

  spectrum(): RadioSpectrum {
    const { channel, rateHz, binCount, samplesPerRow, cellCounts } = this;
    const used = this.sums.subarray(0, (cellCounts.findLastIndex((count) => count > 0) + 1) * binCount);
    return {
      channel,
      rateHz,
      centreHz: this.tunings.size === 1 ? [...this.tunings][0] : undefined,
      binCount,
      samplesPerRow,
      waterfallDb: Float32Array.from(used, (sum, at) => decibelsOf(sum / cellCounts[Math.floor(at / binCount)]!)),
      persistence: this.persistence.slice(),
      lowestDb: this.lowestDb ?? -LEVELS,
    };
  }

  private tally(firstRow: number, shift: number): void {
    const { levels, rowCount, binCount } = this.cells;
    const stride = Math.ceil((rowCount - firstRow) / PERSISTENCE_ROWS[this.lowestDb === undefined ? 'first' : 'later']);
    const loudest = (): number => quantile(levels.subarray(0, Math.min(rowCount, 16) * binCount), 0.5);
    this.lowestDb ??= Math.round(decibelsOf(loudest() || 1e-6)) - UNDER_MEDIAN_DB;
    for (let row = firstRow; row < rowCount; row += stride) {
      for (let bin = 0; bin < this.binCount; bin++) {
        const level = Math.floor(decibelsOf(levels[row * binCount + (bin << shift)]!) - this.lowestDb);
        this.persistence[clamp(level, 0, LEVELS - 1) * this.binCount + bin]!++;
      }
    }
  }

  private halve(): void {
    const { sums, cellCounts, binCount } = this;
    for (let row = 0; row < MOST_ROWS / 2; row++) {
      cellCounts[row] = cellCounts[2 * row]! + cellCounts[2 * row + 1]!;
      for (let at = row * binCount; at < (row + 1) * binCount; at++) {
        sums[at] = sums[at + row * binCount]! + sums[at + (row + 1) * binCount]!;
      }
    }
    sums.fill(0, sums.length / 2);
    cellCounts.fill(0, MOST_ROWS / 2);
    this.samplesPerRow *= 2;
  }
}

function decibelsOf(power: number): number {
  return 10 * Math.log10(power + 1e-20);
}
