/** A stretch of one channel of sound. Each follows the last with no gap. */
export interface SoundChunk {
  /** Of the first sample, from the source's own timestamps. */
  readonly timeSeconds: number;
  readonly rateHz: number;
  /** Full scale is -1 to 1. A source may reuse the memory for its next chunk. */
  readonly samples: Float32Array;
}

export const SOUND_CLASSES = ['drone', 'helicopter', 'background'] as const;
export type SoundClass = (typeof SOUND_CLASSES)[number];

/** What a microphone's evidence is called in an incident's reasons. */
export const ROTOR_SOUND = 'rotor sound';

/** The standard deviation: the root mean square with any constant offset taken out. */
export function loudnessOf(samples: Float32Array): number {
  let total = 0;
  let squares = 0;
  for (let at = 0; at < samples.length; at++) {
    total += samples[at]!;
    squares += samples[at]! * samples[at]!;
  }
  return Math.sqrt(Math.max(0, squares / samples.length - (total / samples.length) ** 2));
}
