import type { RadioKind } from '../../../core/radio.js';
import type { Draws } from './draws.js';

/** Complex baseband at a rate that suits the modulation. It is made only if the receiver can hear it. */
export interface Waveform {
  readonly rateHz: number;
  readonly seconds: number;
  /** The power that counts as the emitter's level, where the waveform's own mean does not. */
  readonly fullPower?: number;
  make(): Float32Array;
}

export interface Transmission {
  readonly startSeconds: number;
  readonly frequencyHz: number;
  readonly waveform: Waveform;
  /** Over the emitter's own level, such as for the far end of a link. */
  readonly gainDb?: number;
  /** Carries on from the last one, with no new phase or fading. */
  readonly continues?: boolean;
}

/** An emitter's transmissions in order of time, without end. A hopper covers the band that holds `frequencyHz`. */
export type Transmitter = (draws: Draws, frequencyHz: number) => Generator<Transmission, never>;

/** `unknown` stands for the many signals that the detector has no name for. */
export type SimulatedKind = RadioKind;

export const isSubGigahertz = (frequencyHz: number): boolean => frequencyHz < 1e9;

/** Tiles waveforms end to end, from a moment before the recording starts. */
export function* continuously(
  draws: Draws,
  frequencyHz: number,
  waveformAt: (index: number) => Waveform,
): Generator<Transmission, never> {
  let startSeconds = -draws.uniform(0, waveformAt(0).seconds);
  for (let index = 0; ; index++) {
    const waveform = waveformAt(index);
    yield { startSeconds, frequencyHz, waveform, continues: index > 0 };
    startSeconds += waveform.seconds;
  }
}

export function several<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
