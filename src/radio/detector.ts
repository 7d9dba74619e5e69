// Timed I/Q samples in, findings and evidence out. It decodes no payloads, and no answer waits a second.
import { InputError } from '../core/errors.js';
import type { Cue, DroneEvidence, Health, RadioBurst, RadioEmitter } from '../core/evidence.js';
import type { IqChunk } from '../core/iq.js';
import type { RadioSpectrum } from '../core/radio.js';
import type { Burst } from './burst.js';
import { type BlockResult, BurstFinder } from './burst-finder.js';
import { Judge } from './judge.js';
import type { RadioModel } from './model.js';

export interface RadioOutput {
  readonly bursts: RadioBurst[];
  /** Each comes once, after 10 s of silence or at the end. */
  readonly emitters: RadioEmitter[];
  readonly health: Health[];
  readonly evidence: DroneEvidence[];
  readonly cues: Cue[];
}

const RATE_LIMITS_HZ = [1e5, 5e8] as const;
const MOST_CHANNELS = 8;
/** Measuring a group costs the same however few bursts it gained, so the bursts of a few blocks are judged together. */
const JUDGE_EVERY_SECONDS = 0.18;

export class RadioDetector {
  /** How far the source has been read, on its furthest channel. */
  timeSeconds = 0;
  private readonly finders = new Map<number, BurstFinder>();
  private readonly waiting = new Map<number, { sinceSeconds: number; bursts: Burst[] }>();
  private readonly judge: Judge;

  constructor(model: Pick<RadioModel, 'guessBursts' | 'judgeGroups'>, sensitivity?: number) {
    this.judge = new Judge(model, sensitivity);
  }

  /** A fault of any channel that has lasted long enough to count, and is still going on. */
  get problem(): Health['problem'] | undefined {
    return [...this.finders.values()].map(({ problems }) => problems.lasting).find(Boolean);
  }

  /** The waterfall and persistence spectrum of each channel so far. They can still be had after `finish`. */
  spectra(): RadioSpectrum[] {
    return [...this.finders.values()].map((finder) => finder.waterfall.spectrum());
  }

  async push(chunk: IqChunk): Promise<RadioOutput> {
    const output: RadioOutput = { bursts: [], emitters: [], health: [], evidence: [], cues: [] };
    const blocks = this.finderFor(chunk).push(chunk);
    this.timeSeconds = Math.max(this.timeSeconds, chunk.timeSeconds + chunk.samples.length / 2 / chunk.rateHz);
    for (const block of blocks) await this.take(chunk.channel, block, output);
    return output;
  }

  /** Reports what is left. The detector cannot be used again. */
  async finish(): Promise<RadioOutput> {
    const output: RadioOutput = { bursts: [], emitters: [], health: [], evidence: [], cues: [] };
    for (const [channel, finder] of this.finders) {
      const { blocks, health } = finder.finish();
      for (const block of blocks) await this.take(channel, block, output);
      await this.judgeWaiting(channel, blocks.at(-1)?.timeSeconds ?? this.timeSeconds, output);
      output.health.push(...health);
    }
    output.emitters.push(...this.judge.emitters.endBy(Infinity));
    return output;
  }

  private finderFor({ channel, rateHz, timeSeconds, samples }: IqChunk): BurstFinder {
    const refuse = (cause: string): never => {
      throw new InputError(`radio samples at ${timeSeconds} s: ${cause}`);
    };
    if (samples.length % 2 !== 0) refuse('the last sample has an I but no Q');
    if (!this.finders.has(channel)) {
      const [lowestHz, highestHz] = RATE_LIMITS_HZ;
      if (!(rateHz >= lowestHz && rateHz <= highestHz)) {
        refuse(
          `the rate is ${rateHz} Hz, and must be from ${lowestHz / 1e6} to ${highestHz / 1e6} million samples a second`,
        );
      }
      if (this.finders.size === MOST_CHANNELS) refuse(`there are more than ${MOST_CHANNELS} channels`);
      this.finders.set(channel, new BurstFinder(rateHz, channel));
    }
    const finder = this.finders.get(channel)!;
    return rateHz === finder.rateHz ? finder : refuse(`the rate changes from ${finder.rateHz} to ${rateHz} Hz`);
  }

  private async take(
    channel: number,
    { bursts, health, timeSeconds }: BlockResult,
    output: RadioOutput,
  ): Promise<void> {
    output.health.push(...health);
    const waiting = this.waiting.get(channel) ?? { sinceSeconds: -Infinity, bursts: [] };
    waiting.bursts.push(...bursts);
    this.waiting.set(channel, waiting);
    if (timeSeconds - waiting.sinceSeconds >= JUDGE_EVERY_SECONDS)
      await this.judgeWaiting(channel, timeSeconds, output);
  }

  private async judgeWaiting(channel: number, timeSeconds: number, output: RadioOutput): Promise<void> {
    const bursts = this.waiting.get(channel)?.bursts ?? [];
    this.waiting.set(channel, { sinceSeconds: timeSeconds, bursts: [] });
    output.emitters.push(...this.judge.emitters.endBy(timeSeconds));
    const judgement = await this.judge.judge(channel, bursts, timeSeconds);
    output.bursts.push(...judgement.bursts);
    output.evidence.push(...judgement.evidence);
    output.cues.push(...judgement.cues);
  }
}
