import { type DecodedSound, decodeSound } from '../audio.js';
import type { MediaOrigin, MediaWishes } from './input-arguments.js';
import { LiveInput } from './live-input.js';
import { labelOf } from './origin.js';
import type { Pace } from './pace.js';

const CHUNK_SECONDS = 0.05;

/** A live microphone's sound, with what `pace` says of each chunk. It throws unless a recording has come to its end. */
export async function* liveSound(
  origin: MediaOrigin,
  { rateHz, ...wishes }: MediaWishes & { readonly rateHz: number },
  pace: Pace,
  signal: AbortSignal,
): AsyncGenerator<DecodedSound & { readonly isAdmitted: boolean }, void> {
  const input = new LiveInput(origin, 'sound', wishes, { first: ['-flush_packets', '1'], second: [] });
  for await (const chunk of decodeSound(input, labelOf(origin), { rateHz, signal }, CHUNK_SECONDS)) {
    pace.supply = input.supply;
    yield { ...chunk, isAdmitted: await pace.admit(chunk.timeSeconds + chunk.samples.length / rateHz) };
    pace.ask();
  }
}
