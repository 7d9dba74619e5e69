import type { RadioBurst, RadioEmitter } from '../core/evidence.js';
import type { IqChunk } from '../core/iq.js';
import { sum } from '../core/numbers.js';
import { isDroneLink, type RadioKind, type RadioSpectrum } from '../core/radio.js';
import type { CaptureStart, RadioFindings } from '../outputs/index.js';
import type { RadioModel } from '../radio/model.js';
import { RADIO_KIND_NAMES } from '../radio/wording.js';
import { type IqOptions, type IqSource, openIq } from '../sources/iq/index.js';
import { delayed, delayedStep } from './delay.js';
import { EvenSample } from './even-sample.js';
import { radioDetector, runRadio } from './radio.js';
import { type SensorRun, withFileName } from './scene.js';
import type { DetectorSettings, RadioSummary } from './types.js';

const MOST = { emitters: 100, burstsOfAKind: 5000, captures: 4096, tunings: 16 };

/** Runs one receiver's recording through the detector, and keeps a bounded account of it on the recording's own clock. */
export class RadioReading {
  /** The time of its first sample, on the scene's clock. */
  startSeconds = 0;
  readSeconds = 0;
  private readonly tunings = new Set<number>();
  private readonly captures = new EvenSample<CaptureStart>(MOST.captures);
  private readonly bursts = new Map<RadioKind, EvenSample<RadioBurst>>();
  private emitters: RadioEmitter[] = [];
  private emitterCount = 0;
  private spectra: readonly RadioSpectrum[] = [];

  private constructor(
    readonly source: string,
    readonly iq: IqSource,
  ) {}

  static async open(source: string, options: IqOptions): Promise<RadioReading> {
    return new RadioReading(source, await openIq(source, options));
  }

  /** As the file declares it, if it does, without its gaps. */
  get durationSeconds(): number | undefined {
    return this.iq.sampleCount && this.iq.sampleCount / this.iq.rateHz;
  }

  get beganUnixSeconds(): number | undefined {
    return Date.parse(this.iq.metadata.captures[0]?.['core:datetime'] ?? '') / 1000 || undefined;
  }

  /** On the scene's clock. */
  async *run(model: RadioModel, settings: DetectorSettings, onChunk: () => void): SensorRun {
    const detector = await radioDetector(model, settings);
    try {
      for await (const step of runRadio(this.chunks(onChunk), detector)) {
        this.keep(step.bursts ?? [], step.emitters ?? []);
        yield delayedStep(step, this.startSeconds);
      }
    } catch (error) {
      throw withFileName(error, this.source);
    }
    this.spectra = detector.spectra();
  }

  summary(): RadioSummary {
    const { kind, rateHz, channels, isReal } = this.iq;
    return {
      source: this.source,
      format: kind,
      rateHz,
      channelCount: channels,
      isReal,
      centresHz: [...this.tunings],
      durationSeconds: this.readSeconds,
      emitters: this.emitters.map((emitter) => delayed(emitter, this.startSeconds)),
      emitterCount: this.emitterCount,
      unknownBurstCount: this.bursts.get('unknown')?.offeredCount ?? 0,
    };
  }

  findings(): RadioFindings {
    const { source, iq, startSeconds, emitters, emitterCount, spectra } = this;
    const samples = [...this.bursts.values()];
    return {
      source,
      iq,
      startSeconds,
      durationSeconds: this.readSeconds,
      captures: this.captures.items,
      spectra,
      bursts: samples.flatMap(({ items }) => items).sort((a, b) => a.firstSample - b.firstSample),
      // The detector rations its records, but an emitter counts its bursts all the same.
      burstCount: Math.max(
        sum(samples.map(({ offeredCount }) => offeredCount)),
        sum(emitters.map(({ burstCount }) => burstCount)),
      ),
      emitters,
      emitterCount,
      kindNames: RADIO_KIND_NAMES,
    };
  }

  private async *chunks(onChunk: () => void): AsyncGenerator<IqChunk, void> {
    for await (const chunk of this.iq) {
      const { timeSeconds, rateHz, centreHz, channel, firstSample, continues, samples } = chunk;
      this.readSeconds = Math.max(this.readSeconds, timeSeconds + samples.length / 2 / rateHz);
      if (centreHz !== undefined && this.tunings.size < MOST.tunings) this.tunings.add(centreHz);
      // The channels of a file break at the same places.
      if (!continues && channel === 0) this.captures.add({ firstSample, timeSeconds });
      onChunk();
      yield chunk;
    }
  }

  private keep(bursts: readonly RadioBurst[], emitters: readonly RadioEmitter[]): void {
    for (const burst of bursts) {
      if (!this.bursts.has(burst.kind)) this.bursts.set(burst.kind, new EvenSample(MOST.burstsOfAKind));
      this.bursts.get(burst.kind)!.add(burst);
    }
    if (emitters.length === 0) return;
    this.emitterCount += emitters.length;
    this.emitters = [...this.emitters, ...emitters]
      .sort((a, b) => Number(isDroneLink(b.kind)) - Number(isDroneLink(a.kind)) || b.burstCount - a.burstCount)
      .slice(0, MOST.emitters);
  }
}
