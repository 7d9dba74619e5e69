import type { RadioBurst, RadioEmitter } from '../core/evidence.js';
import type { IqChunk } from '../core/iq.js';
import type { RadioKind, RadioSpectrum } from '../core/radio.js';
import type { IqAnnotation, IqSource } from '../sources/iq/index.js';

export type CaptureStart = Pick<IqChunk, 'firstSample' | 'timeSeconds'>;

/** What a radio recording held, at a bounded size. Times count from its own first sample. */
export interface RadioFindings {
  readonly source: string;
  readonly iq: IqSource;
  /** The time of that sample on the report's clock. */
  readonly startSeconds: number;
  readonly durationSeconds: number;
  readonly captures: readonly CaptureStart[];
  readonly spectra: readonly RadioSpectrum[];
  /** In order. Of a kind that has very many, an even sample. */
  readonly bursts: readonly RadioBurst[];
  /** There were at least this many. */
  readonly burstCount: number;
  /** Drone links first, then the busiest. */
  readonly emitters: readonly RadioEmitter[];
  readonly emitterCount: number;
  readonly kindNames: Readonly<Record<RadioKind, string>>;
}

export function annotationsOf({ bursts, kindNames, iq }: RadioFindings): IqAnnotation[] {
  return bursts.map(({ firstSample, sampleCount, centreHz = 0, kind, emitter, channel, ...burst }) => {
    const facts = [
      kindNames[kind],
      // SigMF's annotations have no field for a channel.
      iq.channels > 1 && `channel ${channel}`,
      emitter !== undefined && `emitter ${emitter}, score ${burst.score.toFixed(2)}`,
      `SNR ${Math.round(burst.snrDb)} dB`,
    ];
    return {
      firstSample,
      sampleCount,
      lowHz: Math.round(centreHz + burst.lowOffsetHz),
      highHz: Math.round(centreHz + burst.highOffsetHz),
      label: kind,
      comment: facts.filter(Boolean).join(', '),
    };
  });
}
