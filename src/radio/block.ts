// Turns one block of samples into measured bursts.
import type { Cells, Patch, Span } from '../dsp/cells.js';
import { type FoundBox, findBoxes } from './boxes.js';
import type { Burst } from './burst.js';
import { examine, examineLines, LINES_SECONDS } from './modulation.js';
import { steadyBands } from './noise-floor.js';
import { type Outline, outlineOf, spectrumShape } from './outline.js';

/** Where a block's first sample lies. */
export interface Origin {
  readonly capture: number;
  readonly timeSeconds: number;
  readonly firstSample: number;
  readonly rateHz: number;
  readonly centreHz: number | undefined;
}

/** Receivers' filters hide the outer part of the band, so a burst that comes this near to the edge may go on past it. */
const EDGE_SHARE = 0.06;
const MOST_STEADY_BANDS = 3;
const NARROWEST_VIDEO_HZ = 0.8e6;
const SHORTEST_VIDEO_SECONDS = 0.9e-3;

export class Block {
  private readonly binHz: number;
  private readonly rowSeconds: number;

  /** The cells must have been divided by the noise floor. */
  constructor(
    private readonly cells: Cells,
    private readonly origin: Origin,
  ) {
    this.binHz = origin.rateHz / cells.binCount;
    this.rowSeconds = cells.samplesPerRow / origin.rateHz;
  }

  /** In order of time. This uses up the cells. */
  bursts(): Burst[] {
    const boxes = findBoxes(this.cells, (box) => ({ ...box, outline: outlineOf(this.cells, box) }));
    return boxes.sort((a, b) => a.rows[0] - b.rows[0]).map((box) => this.burstOf(box, box.outline, false));
  }

  /** With a little of what comes before and after, since its ends are known only to a row. */
  examined(burst: Burst): Burst {
    const { samplesPerRow, sampleCount, samples } = this.cells;
    const first = burst.firstSample - this.origin.firstSample;
    const margin = burst.sampleCount > 8 * samplesPerRow ? samplesPerRow / 2 : 0;
    const [from, to] = [Math.max(0, first - margin), Math.min(sampleCount, first + burst.sampleCount + margin)];
    const edges = [burst.lowOffsetHz, burst.highOffsetHz] as const;
    return { ...burst, modulation: examine(samples.subarray(2 * from, 2 * to), this.origin.rateHz, edges) };
  }

  /** What stands out of the floor itself. One that fills the whole band cannot, so that is examined if nothing wide does. */
  steadyBursts(floor: Float32Array): Burst[] {
    const { binCount, rowCount, samples, samplesPerRow } = this.cells;
    const { base, bands } = steadyBands(floor, Math.round(1.5e6 / this.binHz));
    const isWide = ([low, high]: Span): boolean => (high - low) * this.binHz > NARROWEST_VIDEO_HZ;
    const chosen = bands
      .filter(([low, high]) => low < binCount / 2 - 3 || high > binCount / 2 + 4)
      .slice(0, MOST_STEADY_BANDS);
    if (!chosen.some(isWide)) chosen.push([0, binCount]);
    return chosen.map((bins) => {
      const first = Math.max(0, bins[0] - 4);
      const levels = floor.slice(first, bins[1] + 4).map((level) => Math.max(1, level / base));
      const shape = spectrumShape(levels, first, bins[0] - first, bins[1] - first);
      const inside = levels.subarray(bins[0] - first, bins[1] - first);
      const level = inside.reduce((total, each) => total + each) / inside.length;
      const spectrumRipple = Math.sqrt(
        inside.reduce((total, each) => total + (each / level - 1) ** 2, 0) / inside.length,
      );
      const outline = {
        ...shape,
        spectrumRipple,
        envelopeRipple: 0,
        hiddenShare: 0,
        isEndHidden: false,
        isSideHidden: false,
      };
      const burst = this.burstOf({ rows: [0, rowCount], bins, level }, outline, true);
      const rows = this.quietestRows(bins);
      const part = samples.subarray(2 * rows[0] * samplesPerRow, 2 * rows[1] * samplesPerRow);
      const edges = [burst.lowOffsetHz, burst.highOffsetHz] as const;
      const mayBeVideo = isWide(bins) && rowCount * this.rowSeconds > SHORTEST_VIDEO_SECONDS;
      const lines = mayBeVideo ? examineLines(part, this.origin.rateHz, edges) : undefined;
      return { ...burst, modulation: { ...examine(part, this.origin.rateHz, edges), lines } };
    });
  }

  /** The stretch in which bursts least disturb a steady signal. */
  private quietestRows(bins: Patch['bins']): Span {
    const { rowCount, sums } = this.cells;
    const length = Math.min(rowCount, Math.ceil(LINES_SECONDS / this.rowSeconds));
    this.cells.profile('rows', [0, rowCount], bins);
    const loud = 3 * (bins[1] - bins[0]);
    let [best, least, total] = [0, Infinity, 0];
    for (let row = 0; row < rowCount; row++) {
      total += Math.min(loud, sums[row]!) - (row < length ? 0 : Math.min(loud, sums[row - length]!));
      if (row >= length - 1 && total < least) [best, least] = [row + 1 - length, total];
    }
    return [best, best + length];
  }

  private burstOf({ rows, bins, level }: FoundBox, outline: Outline, isSteady: boolean): Burst {
    const { binCount, rowCount, samplesPerRow } = this.cells;
    const { capture, timeSeconds, firstSample, centreHz, rateHz } = this.origin;
    const { binHz, rowSeconds } = this;
    const offsetOf = (bin: number): number => Math.max(-rateHz / 2, (bin - binCount / 2 - 0.5) * binHz);
    return {
      capture,
      startSeconds: timeSeconds + rows[0] * rowSeconds,
      endSeconds: timeSeconds + rows[1] * rowSeconds,
      firstSample: firstSample + rows[0] * samplesPerRow,
      sampleCount: (rows[1] - rows[0]) * samplesPerRow,
      centreHz,
      lowOffsetHz: offsetOf(bins[0]),
      highOffsetHz: offsetOf(bins[1]),
      snrDb: 10 * Math.log10(Math.max(0.01, level - 1)),
      binHz,
      rowSeconds,
      cutEnds: Number(rows[0] === 0) + Number(rows[1] === rowCount),
      cutSides: Number(bins[0] < EDGE_SHARE * binCount) + Number(bins[1] > (1 - EDGE_SHARE) * binCount),
      isSteady,
      outline,
      modulation: undefined,
    };
  }
}
