import { InputError } from '../../core/errors.js';
import type { SoundClass } from '../../core/sound.js';
import { openAudio } from '../../sources/audio.js';
import type { LabelledSound } from '../datasets/sounds.js';

/** Decoded recordings, each at least a second long. */
export type SoundLibrary = Readonly<Record<SoundClass, readonly Float32Array[]>>;

/** 2 GB in memory: over eight hours at 16 kHz. */
const MOST_SAMPLES = 500e6;

/** A whole recording. One of under a second is repeated to fill it, as the detector does. */
export async function readSamples(path: string, rateHz: number, mostSamples = MOST_SAMPLES): Promise<Float32Array> {
  const chunks: Uint8Array[] = [];
  let count = 0;
  for await (const { samples } of await openAudio(path, { rateHz })) {
    count += samples.length;
    if (count > mostSamples) {
      throw new InputError(
        `${path}: takes the sound past the limit of ${(MOST_SAMPLES / rateHz / 3600).toFixed(1)} hours in all`,
      );
    }
    chunks.push(new Uint8Array(samples.slice().buffer));
  }
  const whole = new Float32Array(new Uint8Array(Buffer.concat(chunks)).buffer);
  return count >= rateHz ? whole : Float32Array.from({ length: rateHz }, (_, at) => whole[at % count]!);
}

export async function readLibrary(
  sounds: readonly LabelledSound[],
  rateHz: number,
  onRead: (doneCount: number) => void,
): Promise<SoundLibrary> {
  const library: Record<SoundClass, Float32Array[]> = { drone: [], helicopter: [], background: [] };
  let room = MOST_SAMPLES;
  for (const [done, sound] of sounds.entries()) {
    const samples = await readSamples(sound.path, rateHz, room);
    room -= samples.length;
    library[sound.class].push(samples);
    onRead(done + 1);
  }
  return library;
}
