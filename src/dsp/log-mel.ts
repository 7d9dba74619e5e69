import { realFft } from './fft.js';
import { Workspace } from './workspace.js';

export interface MelSettings {
  readonly rateHz: number;
  readonly window: 'hamming' | 'hann';
  /** In samples, as is `hop`. */
  readonly length: number;
  readonly hop: number;
  readonly bands: number;
  readonly lowHz: number;
  readonly highHz: number;
}

/** Few enough to stay in the processor's nearest cache. */
const FRAMES_AT_ONCE = 4;
const POWER_FLOOR = 1e-10;

// Slaney's mel scale: linear up to 1 kHz, logarithmic above.
const KNEE_HZ = 1000;
const KNEE_MEL = 15;
const LOG_STEP = Math.log(6.4) / 27;
const melOf = (hz: number): number =>
  hz < KNEE_HZ ? (hz / KNEE_HZ) * KNEE_MEL : KNEE_MEL + Math.log(hz / KNEE_HZ) / LOG_STEP;
const hzOf = (mel: number): number =>
  mel < KNEE_MEL ? (mel / KNEE_MEL) * KNEE_HZ : KNEE_HZ * Math.exp((mel - KNEE_MEL) * LOG_STEP);

/** The centre of a band, counted from 0. */
export function bandCentreHz({ lowHz, highHz, bands }: MelSettings, band: number): number {
  return hzOf(melOf(lowHz) + ((band + 1) / (bands + 1)) * (melOf(highHz) - melOf(lowHz)));
}

/** Log-mel spectrograms, equal to librosa's with `center=False` and `top_db=None`. */
export class LogMel {
  private readonly space = new Workspace();
  private readonly at: Readonly<Record<'window' | 'filters' | 'weights' | 'samples' | 'frames' | 'powers', number>>;

  constructor(readonly settings: MelSettings) {
    const { length, hop, bands, window } = settings;
    const level = window === 'hamming' ? 0.54 : 0.5;
    const filters = Array.from({ length: bands }, (_, band) => triangle(settings, band));
    this.at = {
      window: this.store(Array.from({ length }, (_, n) => level - (1 - level) * Math.cos((2 * Math.PI * n) / length))),
      filters: this.store(filters.flatMap(({ firstBin, weights }) => [firstBin, weights.length / 4])),
      weights: this.store(filters.flatMap(({ weights }) => weights)),
      samples: this.space.allocate((length + FRAMES_AT_ONCE * hop) * 4),
      frames: this.space.allocate(FRAMES_AT_ONCE * length * 4),
      powers: this.space.allocate(FRAMES_AT_ONCE * bands * 4),
    };
  }

  /** Decibels, frame by frame, of every whole frame in the samples. */
  compute(samples: Float32Array): Float32Array {
    const { space, at } = this;
    const { length, hop, bands } = this.settings;
    const frameCount = Math.max(0, Math.floor((samples.length - length) / hop) + 1);
    const result = new Float32Array(frameCount * bands);
    for (let first = 0; first < frameCount; first += FRAMES_AT_ONCE) {
      const count = Math.min(FRAMES_AT_ONCE, frameCount - first);
      space.floats.set(samples.subarray(first * hop, (first + count - 1) * hop + length), at.samples / 4);
      space.kernels.windowFrames(at.samples, at.window, at.frames, length, hop, count);
      realFft(space.view(at.frames, count * length), length, 'forward');
      space.kernels.bandPowers(at.frames, length, count, at.filters, at.weights, bands, at.powers);
      space.kernels.decibels(at.powers, count * bands, POWER_FLOOR);
      result.set(space.view(at.powers, count * bands), first * bands);
    }
    return result;
  }

  private store(values: readonly number[]): number {
    const pointer = this.space.allocate(values.length * 4);
    this.space.floats.set(values, pointer / 4);
    return pointer;
  }
}

/** A filter of unit area, padded to whole vectors. It never reaches 0 Hz or half the rate, which share the first bin. */
function triangle(settings: MelSettings, band: number): { firstBin: number; weights: number[] } {
  const [low, centre, high] = [-1, 0, 1].map((step) => bandCentreHz(settings, band + step)) as [number, number, number];
  const binHz = settings.rateHz / settings.length;
  const firstBin = Math.floor(low / binHz) + 1;
  const endBin = Math.min(settings.length / 2, Math.ceil(high / binHz));
  const weights = Array.from({ length: Math.ceil((endBin - firstBin) / 4) * 4 }, (_, step) => {
    const hz = (firstBin + step) * binHz;
    const height = Math.min((hz - low) / (centre - low), (high - hz) / (high - centre));
    return firstBin + step < endBin ? (height * 2) / (high - low) : 0;
  });
  return { firstBin, weights };
}
