// A block of complex samples with its spectrogram, and the sums over it that finding bursts needs.
import { complexFft } from './fft.js';
import { Workspace } from './workspace.js';

/** From the first up to, but not including, the second. */
export type Span = readonly [number, number];

export interface Patch {
  readonly rows: Span;
  readonly bins: Span;
}

/** Sums over tiles of cells, row by row. Tiles that would reach past the last row are left out. */
export interface Tiles {
  readonly sums: Float32Array;
  readonly across: number;
  readonly down: number;
  /** Of one tile. */
  readonly binCount: number;
  readonly rowCount: number;
}

/** A row is the mean power of this many Hann-windowed frames, which do not overlap. */
export const FRAMES_PER_ROW = 2;
const BATCH_SAMPLES = 2048;

export class Cells {
  readonly samplesPerRow: number;
  /** I, Q and so on. The first `sampleCount` pairs are in use. */
  readonly samples: Float32Array;
  /** Row by row, lowest frequency first. White noise of unit power gives a mean of 1. */
  readonly levels: Float32Array;
  /** What the last profile found: each row's or column's sum, and how many cells went into it. */
  readonly sums: Float32Array;
  readonly counts: Float32Array;
  sampleCount = 0;
  rowCount = 0;
  private readonly workspace = Workspace.borrow();
  private readonly window: Float32Array;
  private readonly frames: Float32Array;
  private readonly columns: Float32Array;
  private readonly pyramid: Float32Array;
  private pyramidUsed = 0;

  /** `binCount` is a power of two, 64 or more. */
  constructor(
    readonly binCount: number,
    readonly mostRows: number,
  ) {
    this.samplesPerRow = FRAMES_PER_ROW * binCount;
    const [cells, longest] = [mostRows * binCount, Math.max(mostRows, binCount)];
    const batch = Math.max(BATCH_SAMPLES, this.samplesPerRow);
    const sizes = [2 * FRAMES_PER_ROW * cells, cells, longest, longest, 2 * binCount, 2 * batch, binCount, 2 * cells];
    const pointers = sizes.map((size) => this.workspace.allocate(4 * size));
    const view = (index: number): Float32Array => this.workspace.view(pointers[index]!, sizes[index]!);
    [this.samples, this.levels, this.sums, this.counts] = [view(0), view(1), view(2), view(3)];
    [this.window, this.frames, this.columns, this.pyramid] = [view(4), view(5), view(6), view(7)];
    const scale = Math.sqrt(8 / 3 / this.samplesPerRow);
    for (let at = 0; at < this.window.length; at++) {
      this.window[at] = scale * Math.sin((Math.PI * ((at >> 1) + 0.5)) / binCount) ** 2;
    }
  }

  get isFull(): boolean {
    return this.rowCount === this.mostRows;
  }

  /** Takes as many samples as fit, and says how many that was. */
  append(samples: Float32Array): number {
    const part = samples.subarray(0, this.samples.length - 2 * this.sampleCount);
    this.samples.set(part, 2 * this.sampleCount);
    this.sampleCount += part.length / 2;
    this.transform();
    return part.length / 2;
  }

  /** Starts a new block with the last rows of a full one, or with none. */
  restart(keptRows: number): void {
    const kept = keptRows * this.samplesPerRow;
    this.samples.copyWithin(0, 2 * (this.sampleCount - kept), 2 * this.sampleCount);
    [this.sampleCount, this.rowCount] = [kept, 0];
    this.transform();
  }

  release(): void {
    this.workspace.giveBack();
  }

  /** The cells themselves as tiles, to be pooled. Asking again ends the life of all earlier tiles. */
  tiles(): Tiles {
    this.pyramidUsed = 0;
    return { sums: this.levels, across: this.binCount, down: this.rowCount, binCount: 1, rowCount: 1 };
  }

  /** Joins tiles into larger ones. `across` is a power of two. */
  pool(tiles: Tiles, across: number, down: number): Tiles {
    if (across === 1 && down === 1) return tiles;
    const [wider, taller] = down > 1 ? [1, down] : [2, 1];
    const shape = { across: tiles.across / wider, down: Math.floor(tiles.down / taller) };
    const sums = this.pyramid.subarray(this.pyramidUsed, this.pyramidUsed + shape.across * shape.down);
    this.pyramidUsed += sums.length + 4;
    const { sumPairs, sumRowGroups } = this.workspace.kernels;
    if (down > 1) sumRowGroups(tiles.sums.byteOffset, shape.across, shape.down, down, sums.byteOffset);
    else sumPairs(tiles.sums.byteOffset, sums.length, sums.byteOffset);
    const pooled = { sums, ...shape, binCount: tiles.binCount * wider, rowCount: tiles.rowCount * taller };
    return this.pool(pooled, across / wider, 1);
  }

  /** Sums each bin over the tiles (16 bins by 2 rows) that are under their column's limit, and counts those by column. */
  profileQuiet(tiles: Tiles, limits: readonly number[]): void {
    this.columns.set(limits);
    const [sums, counts] = [this.sums.fill(0).byteOffset, this.counts.fill(0).byteOffset];
    const { sumQuietTiles } = this.workspace.kernels;
    const { levels, binCount, columns } = this;
    sumQuietTiles(levels.byteOffset, binCount, tiles.down, tiles.sums.byteOffset, columns.byteOffset, sums, counts);
  }

  divideBy(floor: Float32Array): void {
    for (let bin = 0; bin < this.binCount; bin++) this.columns[bin] = 1 / floor[bin]!;
    this.workspace.kernels.scaleColumns(this.levels.byteOffset, this.binCount, this.rowCount, this.columns.byteOffset);
  }

  /** Fills `sums` and `counts`, with one entry for each of the patch's rows or bins. */
  profile(along: keyof Patch, rows: Span, bins: Span): void {
    const { rowSums, columnSums } = this.workspace.kernels;
    const [first, kernel] = [this.pointerTo(rows, bins), along === 'rows' ? rowSums : columnSums];
    kernel(first, this.binCount, rows[1] - rows[0], bins[1] - bins[0], this.sums.byteOffset, this.counts.byteOffset);
  }

  /** Leaves the patch out of all later profiles. */
  takeOut(rows: Span, bins: Span): void {
    this.workspace.kernels.takeOut(this.pointerTo(rows, bins), this.binCount, rows[1] - rows[0], bins[1] - bins[0]);
  }

  private pointerTo(rows: Span, bins: Span): number {
    return this.levels.byteOffset + 4 * (rows[0] * this.binCount + bins[0]);
  }

  private transform(): void {
    const { windowFrames, powerRows } = this.workspace.kernels;
    const { binCount, samplesPerRow, frames } = this;
    const wholeRows = Math.floor(this.sampleCount / samplesPerRow);
    while (this.rowCount < wholeRows) {
      const rows = Math.min(wholeRows - this.rowCount, frames.length / 2 / samplesPerRow);
      const from = this.samples.byteOffset + 8 * this.rowCount * samplesPerRow;
      windowFrames(from, this.window.byteOffset, frames.byteOffset, 2 * binCount, 2 * binCount, FRAMES_PER_ROW * rows);
      complexFft(frames.subarray(0, 2 * rows * samplesPerRow), binCount, 'forward');
      powerRows(frames.byteOffset, binCount, rows, this.levels.byteOffset + 4 * this.rowCount * binCount);
      this.rowCount += rows;
    }
  }
}
