// One channel's samples in, measured bursts out, a block at a time.
import { InputError } from '../core/errors.js';
import type { Health } from '../core/evidence.js';
import type { IqChunk } from '../core/iq.js';
import { clamp } from '../core/numbers.js';
import { Cells, FRAMES_PER_ROW } from '../dsp/cells.js';
import { Block, type Origin } from './block.js';
import { Budget } from './budget.js';
import { type Burst, bandwidthOf, secondsOf } from './burst.js';
import { noiseFloor } from './noise-floor.js';
import { ProblemLog, problemOf } from './problems.js';
import { Waterfall } from './waterfall.js';

export interface BlockResult {
  /** The end of the block. */
  readonly timeSeconds: number;
  readonly bursts: readonly Burst[];
  readonly health: readonly Health[];
}

const WIDEST_BIN_HZ = 100e3;
const BLOCK_SECONDS = { usual: 0.05, longest: 0.25 };
const BLOCK_SAMPLES = { fewest: 2 ** 19, most: 2 ** 21 };
/** Blocks overlap, so that a burst up to this long is always seen whole. A longer one is joined from its parts. */
const OVERLAP_SECONDS = 1e-3;
const LONGEST_BURST_SECONDS = 0.5;
const STEADY_EVERY_SECONDS = 0.3;
const FEWEST_ROWS = 4;
/** In a capture's first block, which may be all of it, and in each later one. */
const MOST_BRIEF = { first: 200, later: 25 };

export class BurstFinder {
  readonly waterfall: Waterfall;
  private readonly cells: Cells;
  private readonly overlapRows: number;
  private readonly budget = new Budget();
  readonly problems = new ProblemLog();
  private origin: Origin | undefined;
  /** How many of the block's rows the last block held too. */
  private seenRows = 0;
  private floor: Float32Array | undefined;
  private unfinished: Burst[] = [];
  private steadySeconds = -Infinity;
  private steadyLooks = 0;

  constructor(
    readonly rateHz: number,
    channel: number,
  ) {
    const binCount = Math.max(64, 2 ** Math.ceil(Math.log2(rateHz / WIDEST_BIN_HZ)));
    const usual = clamp(BLOCK_SECONDS.usual * rateHz, BLOCK_SAMPLES.fewest, BLOCK_SAMPLES.most);
    const rowsOf = (samples: number): number => Math.ceil(samples / (FRAMES_PER_ROW * binCount));
    this.cells = new Cells(binCount, rowsOf(Math.min(usual, BLOCK_SECONDS.longest * rateHz)));
    this.overlapRows = Math.max(FEWEST_ROWS, rowsOf(OVERLAP_SECONDS * rateHz));
    this.waterfall = new Waterfall(this.cells, channel, rateHz);
  }

  push({ timeSeconds, firstSample, centreHz, continues, samples }: IqChunk): BlockResult[] {
    const results: BlockResult[] = [];
    const { origin, rateHz } = this;
    if (!origin || !continues || centreHz !== origin.centreHz) {
      results.push(...this.endCapture());
      if (centreHz !== origin?.centreHz) [this.floor, this.steadySeconds] = [undefined, -Infinity];
      this.origin = { capture: origin ? origin.capture + 1 : 0, timeSeconds, firstSample, rateHz, centreHz };
    }
    for (let taken = 0; taken < samples.length; ) {
      taken += 2 * this.cells.append(samples.subarray(taken));
      if (this.cells.isFull) results.push(this.endBlock(this.overlapRows));
    }
    return results;
  }

  finish(): { blocks: BlockResult[]; health: Health[] } {
    const blocks = this.endCapture();
    this.cells.release();
    return { blocks, health: this.problems.finish() };
  }

  private endCapture(): BlockResult[] {
    return this.cells.sampleCount > 0 ? [this.endBlock(0)] : [];
  }

  private endBlock(keptRows: number): BlockResult {
    const { cells, rateHz, seenRows } = this;
    const origin = this.origin!;
    const timeAt = (sample: number): number => origin.timeSeconds + sample / rateHz;
    const [seenSamples, timeSeconds] = [seenRows * cells.samplesPerRow, timeAt(cells.sampleCount)];
    const meanPower = cells.rowCount > seenRows ? this.waterfall.add(origin, seenRows) : 0;
    if (!Number.isFinite(meanPower)) {
      throw new InputError(`radio samples before ${timeSeconds} s: one is not a finite number, or is far too large`);
    }
    const isTooShort = cells.rowCount < FEWEST_ROWS;
    const fault = problemOf(cells.samples.subarray(0, 2 * cells.sampleCount));
    const health = this.problems.note(
      fault ?? (isTooShort ? 'fragmented' : undefined),
      timeAt(seenSamples),
      timeSeconds,
    );
    // A clipped block is still searched, since a drone that is near enough can be what clips it.
    const isDead = isTooShort || fault === 'no-signal' || fault === 'stuck';
    const bursts = isDead ? this.unfinished.splice(0) : this.search(origin, meanPower, keptRows, timeSeconds);
    const passed = cells.sampleCount - keptRows * cells.samplesPerRow;
    this.origin = { ...origin, timeSeconds: timeAt(passed), firstSample: origin.firstSample + passed };
    this.seenRows = keptRows;
    cells.restart(keptRows);
    return { timeSeconds, bursts, health };
  }

  private search(origin: Origin, meanPower: number, keptRows: number, timeSeconds: number): Burst[] {
    const { cells, rateHz } = this;
    // The short tail of a capture says less about the floor than the block before it did.
    const isTail = this.floor && this.seenRows > 0 && cells.rowCount < 4 * this.overlapRows;
    const floor = isTail ? this.floor! : noiseFloor(cells, meanPower, this.floor);
    this.floor = floor;
    cells.divideBy(floor);
    const block = new Block(cells, origin);
    const looksForSteady = timeSeconds - this.steadySeconds >= STEADY_EVERY_SECONDS;
    if (looksForSteady) this.steadySeconds = timeSeconds;
    const steady = looksForSteady ? block.steadyBursts(floor, this.steadyLooks++) : [];

    const sampleAt = (row: number): number => origin.firstSample + row * cells.samplesPerRow;
    const endOf = (burst: Burst): number => burst.firstSample + burst.sampleCount;
    const goesOn = (burst: Burst): boolean => keptRows > 0 && endOf(burst) >= sampleAt(cells.rowCount - 1);
    const isForNextBlock = (burst: Burst): boolean =>
      goesOn(burst) && burst.firstSample > sampleAt(cells.rowCount - keptRows);
    const wasTold = (burst: Burst): boolean => endOf(burst) < sampleAt(this.seenRows - 1);
    const earlier = this.unfinished;
    const [fresh, joined]: [Burst[], Burst[]] = [[], []];
    for (const burst of block.bursts(this.seenRows === 0 ? MOST_BRIEF.first : MOST_BRIEF.later)) {
      const head = burst.firstSample <= sampleAt(2) ? earlier.findIndex((each) => sharesBand(each, burst)) : -1;
      if (head >= 0) joined.push(join(earlier.splice(head, 1)[0]!, burst));
      else if (!isForNextBlock(burst) && !wasTold(burst)) fresh.push(burst);
    }
    this.budget.earn(cells.sampleCount, rateHz);
    const chosen = new Set(this.budget.choose(fresh, rateHz));
    const bursts = [...joined, ...fresh.map((burst) => (chosen.has(burst) ? block.examined(burst) : burst))];
    const isHeld = (burst: Burst): boolean => goesOn(burst) && secondsOf(burst) < LONGEST_BURST_SECONDS;
    this.unfinished = bursts.filter(isHeld);
    return [...earlier, ...bursts.filter((burst) => !isHeld(burst)), ...steady];
  }
}

function sharesBand(a: Burst, b: Burst): boolean {
  const sharedHz = Math.min(a.highOffsetHz, b.highOffsetHz) - Math.max(a.lowOffsetHz, b.lowOffsetHz);
  return sharedHz > 0.45 * Math.max(bandwidthOf(a), bandwidthOf(b));
}

function join(head: Burst, tail: Burst): Burst {
  return {
    ...(head.sampleCount > tail.sampleCount ? head : tail),
    startSeconds: head.startSeconds,
    endSeconds: tail.endSeconds,
    firstSample: head.firstSample,
    sampleCount: tail.firstSample + tail.sampleCount - head.firstSample,
    // The two ends at which they meet are no longer ends.
    cutEnds: Math.max(0, head.cutEnds - 1) + Math.max(0, tail.cutEnds - 1),
    modulation: head.modulation,
    packets: undefined,
  };
}
