import { clamp, quantile } from '../../src/core/numbers.js';

export const HISTORY_SECONDS = 20;
export const RANGE_DB = 50;

const SLOTS_PER_SECOND = 10;
const SLOT_COUNT = HISTORY_SECONDS * SLOTS_PER_SECOND;
/** A row stands for the time since the one before, up to this. A longer gap stays empty. */
const LONGEST_ROW_SLOTS = 15;
/** The floor rises slowly, so that a drone does not dim itself. */
const FLOOR_SMOOTHING = { falling: 0.1, rising: 0.004 };

/** The last rows of a spectrum, in even steps of time. */
export class SpectrumHistory {
  /** The level that is drawn darkest. It follows the noise, since no receiver's gain is known. */
  floorDb = Number.NaN;
  readonly #levelsDb: Float32Array;
  #newestSlot = Number.NEGATIVE_INFINITY;

  constructor(readonly binCount: number) {
    this.#levelsDb = new Float32Array(SLOT_COUNT * binCount);
  }

  add(timeSeconds: number, levelsDb: readonly number[]): void {
    const { binCount } = this;
    const slot = Math.round(timeSeconds * SLOTS_PER_SECOND);
    // A clock that was set back starts the history afresh.
    const elapsed = slot < this.#newestSlot ? SLOT_COUNT : Math.min(slot - this.#newestSlot, SLOT_COUNT);
    this.#newestSlot = slot;
    this.#levelsDb.copyWithin(elapsed * binCount, 0).fill(Number.NEGATIVE_INFINITY, 0, elapsed * binCount);
    const filledSlots = elapsed > LONGEST_ROW_SLOTS ? 1 : Math.max(1, elapsed);
    for (let at = 0; at < filledSlots * binCount; at++) {
      this.#levelsDb[at] = Math.max(this.#levelsDb[at]!, levelsDb[at % binCount]!);
    }
    const quietDb = quantile(levelsDb, 0.2);
    const smoothing = FLOOR_SMOOTHING[quietDb < this.floorDb ? 'falling' : 'rising'];
    this.floorDb = elapsed === SLOT_COUNT ? quietDb : this.floorDb + smoothing * (quietDb - this.floorDb);
  }

  /** A waterfall falls from the top. A spectrogram moves left, with the low bins at the bottom. */
  picture(isWaterfall: boolean, colours: Uint32Array): ImageData {
    const { binCount, floorDb } = this;
    const image = isWaterfall ? new ImageData(binCount, SLOT_COUNT) : new ImageData(SLOT_COUNT, binCount);
    const pixels = new Uint32Array(image.data.buffer);
    const brightest = colours.length - 1;
    for (let age = 0; age < SLOT_COUNT; age++) {
      for (let bin = 0; bin < binCount; bin++) {
        const at = age * binCount + bin;
        const shade = clamp((this.#levelsDb[at]! - floorDb) / RANGE_DB, 0, 1) * brightest;
        pixels[isWaterfall ? at : (binCount - bin) * SLOT_COUNT - 1 - age] = colours[Math.round(shade)]!;
      }
    }
    return image;
  }
}
