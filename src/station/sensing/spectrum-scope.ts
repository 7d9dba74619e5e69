// What a live microphone or radio shows people: rows of a spectrum while someone watches, and a picture of the latest.
import type { Cue } from '../../core/evidence.js';
import { quantile } from '../../core/numbers.js';
import { complexFft } from '../../dsp/fft.js';
import { HEAT } from '../../outputs/palette.js';
import { levelImage } from '../../outputs/report/level-picture.js';
import type { SensorReport } from '../types.js';
import type { Connection } from './connection.js';
import type { Replies } from './messages.js';

interface Chunk {
  readonly timeSeconds: number;
  readonly rateHz: number;
  readonly centreHz?: number | undefined;
  readonly samples: Float32Array;
}

const BIN_COUNT = 256;
const ROW_SECONDS = 0.095;
const KEPT_ROWS = 100;
/** Enough to catch a burst of a millisecond. */
const LOOKS_PER_SECOND = 1000;
const CUE_SECONDS = 1;
const FLOOR_DB = -160;
const SHOWN_DB = 45;
const PICTURE = { width: 640, height: 400 };

export class SpectrumScope {
  private readonly length: number;
  private readonly window: Float32Array;
  private readonly run: Float32Array;
  private readonly peaks = new Float32Array(BIN_COUNT);
  private rows: { unixSeconds: number; levelsDb: Float32Array }[] = [];
  private rowSeconds: number | undefined;
  private cues: readonly Cue[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly kind: 'sound' | 'radio',
  ) {
    // Half of a sound's spectrum mirrors the other.
    const length = kind === 'sound' ? 2 * BIN_COUNT : BIN_COUNT;
    this.length = length;
    this.window = Float32Array.from({ length }, (_, at) => (2 * Math.sin((Math.PI * at) / length) ** 2) / length);
    this.run = new Float32Array(2 * length);
  }

  note({ cues }: SensorReport): void {
    if (cues.length > 0) this.cues = cues;
  }

  take({ timeSeconds, rateHz, centreHz = 0, samples }: Chunk): void {
    const { connection, length } = this;
    const isSound = this.kind === 'sound';
    const count = isSound ? samples.length : samples.length / 2;
    const hop = Math.max(length / 2, Math.round(rateHz / LOOKS_PER_SECOND));
    for (let start = 0; start + length <= count; start += hop) this.look(samples, start);
    const endSeconds = timeSeconds + count / rateHz;
    this.rowSeconds ??= timeSeconds;
    if (endSeconds - this.rowSeconds < ROW_SECONDS) return;
    this.rowSeconds = endSeconds;
    const levelsDb = this.peaks.map((power) => Math.max(FLOOR_DB, 10 * Math.log10(power)));
    this.peaks.fill(0);
    const unixSeconds = connection.unixOf(endSeconds);
    this.rows = [...this.rows.slice(1 - KEPT_ROWS), { unixSeconds, levelsDb }];
    connection.post.snapshot = (): Promise<Replies['snapshot']> => this.snapshot();
    if (!connection.post.controls.isWatched) return;
    connection.show({
      kind: 'spectrum',
      timeSeconds: unixSeconds,
      levelsDb: Array.from(levelsDb, (level) => Math.round(10 * level) / 10),
      lowHz: isSound ? 0 : centreHz - rateHz / 2,
      highHz: centreHz + rateHz / 2,
      cues: this.cues.filter((cue) => unixSeconds - cue.timeSeconds < CUE_SECONDS),
    });
  }

  private look(samples: Float32Array, start: number): void {
    const { run, window, peaks, length } = this;
    const isSound = this.kind === 'sound';
    for (let at = 0; at < length; at++) {
      run[2 * at] = window[at]! * samples[isSound ? start + at : 2 * (start + at)]!;
      run[2 * at + 1] = isSound ? 0 : window[at]! * samples[2 * (start + at) + 1]!;
    }
    complexFft(run, length, 'forward');
    for (let bin = 0; bin < BIN_COUNT; bin++) {
      const at = 2 * (isSound ? bin : (bin + BIN_COUNT / 2) % BIN_COUNT);
      const power = run[at]! * run[at]! + run[at + 1]! * run[at + 1]!;
      if (power > peaks[bin]!) peaks[bin] = power;
    }
  }

  /** A radio's waterfall has the newest row at the top. A sound's time runs to the right. */
  private async snapshot(): Promise<Replies['snapshot']> {
    const rows = this.rows.filter(({ unixSeconds }) => Date.now() / 1000 - unixSeconds < KEPT_ROWS * ROW_SECONDS);
    if (rows.length === 0) return undefined;
    const isSound = this.kind === 'sound';
    const levels = Float32Array.from({ length: rows.length * BIN_COUNT }, (_, at) =>
      isSound
        ? rows[at % rows.length]!.levelsDb[BIN_COUNT - 1 - Math.floor(at / rows.length)]!
        : rows.at(-1 - Math.floor(at / BIN_COUNT))!.levelsDb[at % BIN_COUNT]!,
    );
    const lowDb = quantile(levels, 0.1);
    const image = levelImage(
      levels.map((level) => (level - lowDb) / SHOWN_DB),
      isSound ? rows.length : BIN_COUNT,
      HEAT,
    );
    const jpeg = await image
      .resize({ ...PICTURE, fit: 'fill' })
      .jpeg({ quality: 85 })
      .toBuffer();
    return { jpeg, startSeconds: rows[0]!.unixSeconds };
  }
}
