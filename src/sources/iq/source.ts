import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import type { SigmfMetadata } from './sigmf-metadata.js';

/** The most samples in one chunk. */
export const CHUNK_SAMPLES = 2 ** 17;

/** These fill in what a recording does not say itself. They never overrule it. */
export interface IqOptions {
  /** A SigMF sample type, such as `ci8` or `cf32_le`. */
  readonly format?: string;
  readonly rateHz?: number;
  readonly centreHz?: number;
  /** Whether a CSV holds I and Q in turn (the default) or real samples, as DroneRF's authors read it. */
  readonly csvReading?: 'iq' | 'real';
  /** Aborting ends the wait for a pipe's next samples. */
  readonly signal?: AbortSignal;
}

/** A radio recording. Iterating reads it from the start; a pipe can be read once. */
export interface IqSource extends AsyncIterable<IqChunk> {
  readonly kind: 'SigMF' | 'headerless I/Q' | 'I/Q WAV' | 'DroneRF CSV' | 'DroneRFa HDF5';
  readonly rateHz: number;
  readonly channels: number;
  /** Real samples come with Q at 0, so their spectrum below the centre mirrors the one above. */
  readonly isReal: boolean;
  /** For each channel. Unknown for pipes and CSV. */
  readonly sampleCount: number | undefined;
  /** The recording's own SigMF metadata, or what SigMF would say of it. */
  readonly metadata: SigmfMetadata;
  /** The file that `metadata` describes byte for byte, if there is one. */
  readonly dataPath: string | undefined;
}

export function requireRate(path: string, rateHz: number | undefined): number {
  if (rateHz === undefined) throw new InputError(`${path}: the sample rate is unknown; give it with --rate HZ`);
  if (!(rateHz >= 1 && rateHz <= 1e12)) throw new InputError(`${path}: ${rateHz} is not a sample rate`);
  return rateHz;
}
