// A recording's spectrogram with the scores under it, in bounded memory however long it is.
import type { SoundWindow } from '../../core/evidence.js';
import { quantile } from '../../core/numbers.js';
import type { SoundChunk } from '../../core/sound.js';
import { bandCentreHz, LogMel } from '../../dsp/log-mel.js';
import { HEAT } from '../palette.js';
import { levelPicture } from './level-picture.js';
import { html, type Markup } from './markup.js';
import { section } from './page.js';
import { laneRow, timeAxis } from './timeline.js';

const BANDS = 192;
const FRAMES_PER_SECOND = 8;
const MOST_COLUMNS = 960;
const RANGE_DB = 55;
const SCORED = ['drone', 'helicopter'] as const;

export class SoundDigest {
  endSeconds = 0;
  /** The highest level in each band, then the highest of each score. Pairs merge when there are too many. */
  private columns: Float32Array[] = [];
  private framesPerColumn = 1;
  private frameCount = 0;
  private mel: LogMel | undefined;
  private startSeconds = 0;

  /** Chunks are half a second long, and come before their windows. */
  hear({ timeSeconds, rateHz, samples }: SoundChunk): void {
    if (!this.mel) this.startSeconds = timeSeconds;
    this.endSeconds = timeSeconds + samples.length / rateHz;
    const [length, hop] = [Math.round(rateHz * 0.12), rateHz / FRAMES_PER_SECOND];
    this.mel ??= new LogMel({ rateHz, window: 'hann', length, hop, bands: BANDS, lowHz: 20, highHz: 7800 });
    // Even the shortest recording gets one column.
    const isTooShort = this.frameCount === 0 && samples.length < length;
    const levels = this.mel.compute(isTooShort ? new Float32Array(length).map((_, at) => samples[at] ?? 0) : samples);
    for (let at = 0; at < levels.length; at += BANDS) {
      if (this.frameCount === MOST_COLUMNS * this.framesPerColumn) this.halve();
      const place = Math.floor(this.frameCount++ / this.framesPerColumn);
      this.columns[place] ??= new Float32Array(BANDS + SCORED.length).fill(Number.NEGATIVE_INFINITY, 0, BANDS);
      raise(this.columns[place], levels.subarray(at, at + BANDS), 0);
    }
  }

  add({ startSeconds, endSeconds, scores }: SoundWindow): void {
    const placeOf = (seconds: number): number =>
      Math.round((seconds - this.startSeconds) * FRAMES_PER_SECOND) / this.framesPerColumn;
    const values = SCORED.map((name) => scores?.[name] ?? 0);
    for (const column of this.columns.slice(placeOf(startSeconds), Math.ceil(placeOf(endSeconds)))) {
      raise(column, values, BANDS);
    }
  }

  /** `false` if nothing was heard. */
  async section(): Promise<Markup | false> {
    if (!this.mel) return false;
    const { settings } = this.mel;
    const lanes = SCORED.map((name, place) =>
      laneRow({
        label: `${name} score`,
        tone: name,
        heights: Float32Array.from(this.columns, (column) => column[BANDS + place]!),
      }),
    );
    const ticks = [1, 2 / 3, 1 / 3, 0].map(
      (share) => html`<span>${(bandCentreHz(settings, share * (BANDS - 1)) / 1000).toFixed(1)} kHz</span>`,
    );
    return section(
      'Sound',
      html`<div class="timeline"><div class="pitches muted">${ticks}</div>
<img class="spectrogram" alt="Spectrogram" src="${await this.picture()}">
${lanes}${timeAxis(this.startSeconds, this.endSeconds)}</div>
<p class="muted">Brighter is louder. A drone draws a stack of wavering lines. Scores run from 0 to 1.</p>`,
    );
  }

  private halve(): void {
    const kept = this.columns.filter((_, place) => place % 2 === 0);
    for (const [place, column] of kept.entries()) raise(column, this.columns[2 * place + 1]!, 0);
    this.columns = kept;
    this.framesPerColumn *= 2;
  }

  private picture(): Promise<string> {
    const width = this.columns.length;
    const levels = Float32Array.from(
      { length: width * BANDS },
      (_, at) => this.columns[at % width]![BANDS - 1 - Math.floor(at / width)]!,
    );
    // Digital silence stays dark.
    const floorDb = Math.max(quantile(levels, 0.995) - RANGE_DB, -100);
    return levelPicture(
      levels.map((level) => (level - floorDb) / RANGE_DB),
      width,
      HEAT,
    );
  }
}

function raise(column: Float32Array, values: ArrayLike<number>, start: number): void {
  for (let at = 0; at < values.length; at++) column[start + at] = Math.max(column[start + at]!, values[at]!);
}
