// The direction of the sound that most of the band agrees on, from the time differences across a microphone array.
import type { Vector } from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import { fftLength } from '../fft.js';
import type { Look } from './correlations.js';
import { Ring } from './ring.js';
import { leadsOf, spectraOf } from './spectra.js';
import { MOST_WAVELENGTHS_ACROSS, SteeredArray, spanMetresOf } from './steering.js';

/** In air at 15 °C. An error here moves the elevation, and hardly the azimuth. */
const SOUND_METRES_PER_SECOND = 340;
/** Any longer, and a near drone moves too far. */
export const HEARD_SECONDS = 0.5;
/** Short enough to give many frames, and long enough to part the harmonics of rotors. */
const FRAME_SECONDS = 0.032;
/** Wind and traffic lie below, and resamplers cut above. */
const BAND_HZ = { low: 200, high: 7000 };
const PLACED_TO_METRES = 0.001;
const GROUP_COUNT = 16;
/** Neighbouring bins share their noise, so they go to one group. */
const BINS_TOGETHER = 4;

export class MicrophoneArray {
  private readonly array: SteeredArray;
  private readonly rings: readonly Ring[];
  private readonly frameLength: number;
  private readonly highestHz: number;

  constructor(
    elements: readonly Vector[],
    readonly rateHz: number,
  ) {
    const crossingSeconds = spanMetresOf(elements) / SOUND_METRES_PER_SECOND;
    this.array = new SteeredArray(elements);
    this.rings = elements.map(() => new Ring(Math.round(HEARD_SECONDS * rateHz)));
    this.frameLength = fftLength(Math.max(FRAME_SECONDS, 3 * crossingSeconds) * rateHz);
    this.highestHz = Math.min(BAND_HZ.high, 0.45 * rateHz, MOST_WAVELENGTHS_ACROSS / crossingSeconds);
  }

  hear(channels: readonly Float32Array[]): void {
    for (const [channel, ring] of this.rings.entries()) ring.write(channels[channel]!);
  }

  /** Over the last half second. */
  direction(): Direction | undefined {
    const { rings, frameLength, rateHz } = this;
    const starts: number[] = [];
    for (let start = rings[0]!.end - frameLength; start >= rings[0]!.start; start -= frameLength / 2)
      starts.push(start);
    const spectra = spectraOf(rings, starts, frameLength, 'real');
    const binHz = rateHz / frameLength;
    const groups = Array.from({ length: GROUP_COUNT }, (): Look[] => []);
    for (let bin = Math.ceil(BAND_HZ.low / binHz); bin * binHz < this.highestHz; bin++) {
      const look = { wavelengthMetres: SOUND_METRES_PER_SECOND / (bin * binHz), leads: leadsOf(spectra, [bin]) };
      groups[Math.floor(bin / BINS_TOGETHER) % GROUP_COUNT]!.push(look);
    }
    return this.array.directionOf(groups, PLACED_TO_METRES);
  }
}
