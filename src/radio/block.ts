// Turns one block of samples into measured bursts.
import { mean } from '../core/numbers.js';
import type { Cells, Span } from '../dsp/cells.js';
import { type FoundBox, findBoxes } from './boxes.js';
import type { Burst } from './burst.js';
import { packetsIn } from './envelope.js';
import { levelOf } from './fit-box.js';
import { hasLines, hasPilot, hasPilotPair, hasWifiSymbols } from './marks.js';
import { type Edges, examine, examineLines, LINES_SECONDS, WIDEST_HOPPER_HZ } from './modulation.js';
import { steadyBands, widestHump } from './noise-floor.js';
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
/** No drone link's burst is this short. */
const BRIEF_SECONDS = 0.3e-3;
const LOUD_DB = 12;
const LONGEST_TIMED_SAMPLES = 2 ** 18;
const NARROWEST_WIDE_HZ = 2.5e6;
const VIDEO_WIDTHS_HZ = [2e6, 4e6, 6e6, 9e6];
const VIDEO_FLANK_HZ = 2e6;
const DRONEID_SECONDS = 0.65e-3;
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

  /** In order of time, with no more than `mostBrief` narrow and as many wide brief ones. This uses up the cells. */
  bursts(mostBrief: number): Burst[] {
    const briefCounts = { narrow: 0, wide: 0 };
    const boxes = findBoxes(this.cells, (box) => {
      const isBrief = (box.rows[1] - box.rows[0]) * this.rowSeconds < BRIEF_SECONDS;
      const width = (box.bins[1] - box.bins[0]) * this.binHz < WIDEST_HOPPER_HZ ? 'narrow' : 'wide';
      return isBrief && ++briefCounts[width] > mostBrief ? undefined : { ...box, outline: outlineOf(this.cells, box) };
    });
    return boxes.sort((a, b) => a.rows[0] - b.rows[0]).map((box) => this.burstOf(box, box.outline, false));
  }

  /** With a little of what comes before and after, since its ends are known only to a row. */
  examined(burst: Burst): Burst {
    const { samplesPerRow, sampleCount, samples } = this.cells;
    const first = burst.firstSample - this.origin.firstSample;
    const margin = burst.sampleCount > 8 * samplesPerRow ? samplesPerRow / 2 : 0;
    const [from, to] = [Math.max(0, first - margin), Math.min(sampleCount, first + burst.sampleCount + margin)];
    const edges = [burst.lowOffsetHz, burst.highOffsetHz] as const;
    const { rateHz, firstSample } = this.origin;
    const { hiddenShare } = burst.outline;
    const modulation = examine(samples.subarray(2 * from, 2 * to), rateHz, edges, hiddenShare);
    // One of DroneID's pilots sweeps its band, and so breaks the burst in two where a part of that band is not heard.
    const slack = Math.round(DRONEID_SECONDS * rateHz) - burst.sampleCount;
    if (slack > 0 && hasPilot({ modulation }) && !hasPilotPair({ modulation })) {
      const around = samples.subarray(2 * Math.max(0, from - slack), 2 * Math.min(sampleCount, to + slack));
      const wider = examine(around, rateHz, edges, hiddenShare, 2 * DRONEID_SECONDS);
      if (hasPilotPair({ modulation: wider })) return { ...burst, modulation: wider };
    }
    const isLoudWifi =
      hasWifiSymbols({ modulation }) && burst.snrDb > LOUD_DB && burst.sampleCount < LONGEST_TIMED_SAMPLES;
    const packets = isLoudWifi ? packetsIn(samples.subarray(2 * from, 2 * to), rateHz) : [];
    const stored = packets.map(([start, end]): Span => [firstSample + from + start, firstSample + from + end]);
    return { ...burst, modulation, packets: stored.length > 0 ? stored : undefined };
  }

  /** What stands out of the floor itself. One that fills the whole band cannot, so that is examined if nothing else is there. */
  steadyBursts(floor: Float32Array, turn: number): Burst[] {
    const { binCount, rowCount } = this.cells;
    const { base, bands } = steadyBands(floor, Math.round(1.5e6 / this.binHz));
    const isWide = ([low, high]: Span): boolean => (high - low) * this.binHz > NARROWEST_WIDE_HZ;
    const chosen = bands
      .filter(([low, high]) => low < binCount / 2 - 3 || high > binCount / 2 + 4)
      .slice(0, MOST_STEADY_BANDS);
    if (!chosen.some(isWide) && this.isEmpty()) chosen.push([0, binCount]);
    const steady = chosen.map((bins) => this.steadyBurst(floor, base, bins));
    if (rowCount * this.rowSeconds < SHORTEST_VIDEO_SECONDS) return steady;
    // Faint video shows only its peaks, so the width that looks best is not the only one tried.
    const widthsHz = turn % 2 === 0 ? VIDEO_WIDTHS_HZ : [VIDEO_WIDTHS_HZ[(turn >> 1) % 3]!];
    // A filter's ripple can rise further than narrow video, and wide video has no edges, so flanks count half of the time.
    const flankBins = (turn + 1) % 4 < 2 ? Math.round(VIDEO_FLANK_HZ / this.binHz) : 0;
    const hump = widestHump(
      floor,
      base,
      widthsHz.map((widthHz) => Math.round(widthHz / this.binHz)),
      flankBins,
    );
    const lines = examineLines(this.quietestPart(hump), this.origin.rateHz, this.edgesOf(hump));
    if (!hasLines({ modulation: { lines } }, 'faint')) return steady;
    const video = this.steadyBurst(floor, base, hump);
    const apart = steady.filter(
      (each) => each.highOffsetHz < video.lowOffsetHz || each.lowOffsetHz > video.highOffsetHz,
    );
    return [...apart, { ...video, modulation: { lines } }];
  }

  private steadyBurst(floor: Float32Array, base: number, bins: Span): Burst {
    const first = Math.max(0, bins[0] - 4);
    const levels = floor.slice(first, bins[1] + 4).map((level) => Math.max(1, level / base));
    const inside = [...levels.subarray(bins[0] - first, bins[1] - first)];
    const level = mean(inside);
    const outline = {
      ...spectrumShape(levels, first, bins[0] - first, bins[1] - first),
      spectrumRipple: Math.sqrt(mean(inside.map((each) => (each / level - 1) ** 2))),
      envelopeRipple: 0,
      hiddenShare: 0,
      isEndHidden: false,
      isSideHidden: false,
      flanks: [0, 0] as const,
      approach: 0,
      hiddenFlankShare: 0,
    };
    const burst = this.burstOf({ rows: [0, this.cells.rowCount], bins, level, deviations: Infinity }, outline, true);
    return { ...burst, modulation: examine(this.quietestPart(bins), this.origin.rateHz, this.edgesOf(bins), 0) };
  }

  private isEmpty(): boolean {
    const { rowCount, binCount } = this.cells;
    return levelOf(this.cells, { rows: [0, rowCount], bins: [0, binCount] }).level < 2;
  }

  private edgesOf([first, end]: Span): Edges {
    const offsetOf = (bin: number): number => (Math.max(0, bin - 0.5) - this.cells.binCount / 2) * this.binHz;
    return [offsetOf(first), offsetOf(end)];
  }

  /** The samples in which bursts least disturb a steady signal. */
  private quietestPart(bins: Span): Float32Array {
    const { rowCount, sums, samples, samplesPerRow } = this.cells;
    const length = Math.min(rowCount, Math.ceil(LINES_SECONDS / this.rowSeconds));
    this.cells.profile('rows', [0, rowCount], bins);
    const loud = 3 * (bins[1] - bins[0]);
    let [best, least, total] = [0, Infinity, 0];
    for (let row = 0; row < rowCount; row++) {
      total += Math.min(loud, sums[row]!) - (row < length ? 0 : Math.min(loud, sums[row - length]!));
      if (row >= length - 1 && total < least) [best, least] = [row + 1 - length, total];
    }
    return samples.subarray(2 * best * samplesPerRow, 2 * (best + length) * samplesPerRow);
  }

  private burstOf({ rows, bins, level, deviations }: FoundBox, outline: Outline, isSteady: boolean): Burst {
    const { binCount, rowCount, samplesPerRow } = this.cells;
    const { capture, timeSeconds, firstSample, centreHz } = this.origin;
    const { binHz, rowSeconds } = this;
    const [lowOffsetHz, highOffsetHz] = this.edgesOf(bins);
    return {
      capture,
      startSeconds: timeSeconds + rows[0] * rowSeconds,
      endSeconds: timeSeconds + rows[1] * rowSeconds,
      firstSample: firstSample + rows[0] * samplesPerRow,
      sampleCount: (rows[1] - rows[0]) * samplesPerRow,
      centreHz,
      lowOffsetHz,
      highOffsetHz,
      deviations,
      snrDb: 10 * Math.log10(Math.max(0.01, level - 1)),
      binHz,
      rowSeconds,
      cutEnds: Number(rows[0] === 0) + Number(rows[1] === rowCount),
      cutSides: Number(bins[0] < EDGE_SHARE * binCount) + Number(bins[1] > (1 - EDGE_SHARE) * binCount),
      isSteady,
      outline,
      modulation: undefined,
      packets: undefined,
    };
  }
}
