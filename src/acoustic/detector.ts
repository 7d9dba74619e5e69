// Timed samples in, findings and evidence out. Every answer rests on sound up to its own time, and on none after.
import { InputError } from '../core/errors.js';
import {
  type Cue,
  type DroneEvidence,
  FAINTEST_CUE,
  type Health,
  type SoundProblem,
  type SoundWindow,
} from '../core/evidence.js';
import { clamp, logit, mean, sigmoid, softmax, sum } from '../core/numbers.js';
import { barAt } from '../core/sensitivity.js';
import { ROTOR_SOUND, SOUND_CLASSES, type SoundChunk } from '../core/sound.js';
import type { SoundModel } from './model.js';
import { problemOf } from './problems.js';

export interface SoundOutput {
  readonly windows: SoundWindow[];
  readonly health: Health[];
  readonly evidence: DroneEvidence[];
  readonly cues: Cue[];
}

/** Codecs pad a recording by a few hundredths of a second, which get no record of their own. */
const SHORTEST_TAIL_SECONDS = 0.1;
/** A chunk may start this far from where the last one ended. */
const JITTER_SECONDS = 0.05;
/** No one look can count for more than this, so one odd second can neither raise an alarm nor hold one off for long. */
const MOST_LOG_ODDS = 4;
/** When a look gives the class so far less than this, the sound has changed, and the past counts for one look at most. */
const SURPRISING_SHARE = 0.03;
/** A door can slam into a microphone, and a stream can drop a second. */
const LASTING_SECONDS = 2;

interface Look {
  readonly startSeconds: number;
  readonly droneLogOdds: number;
}

export class SoundDetector {
  /** The latest second, followed by the samples that have come since the last look. */
  private readonly buffer: Float32Array;
  private readonly hop: number;
  private fresh = 0;
  private sampleCount = 0;
  private originSeconds: number | undefined;
  private reportedSeconds = 0;
  private looks: Look[] = [];
  private remembered = { logits: SOUND_CLASSES.map(() => 0), weight: 0 };
  private fault: Health | undefined;

  constructor(
    private readonly model: Omit<SoundModel, 'metadata' | 'release'>,
    private readonly sensitivity?: number,
  ) {
    this.hop = model.rateHz / model.recipe.looksPerSecond;
    this.buffer = new Float32Array(model.rateHz + this.hop);
  }

  /** How far the source has been read. */
  get timeSeconds(): number {
    return (this.originSeconds ?? 0) + this.sampleCount / this.model.rateHz;
  }

  /** A fault that has lasted long enough to count, and is still going on. */
  get problem(): Health['problem'] | undefined {
    const { fault } = this;
    return fault && fault.endSeconds - fault.startSeconds >= LASTING_SECONDS ? fault.problem : undefined;
  }

  async push(chunk: SoundChunk): Promise<SoundOutput> {
    const { rateHz } = this.model;
    this.originSeconds ??= chunk.timeSeconds;
    this.check(chunk);
    const output: SoundOutput = { windows: [], health: [], evidence: [], cues: [] };
    for (let taken = 0; taken < chunk.samples.length; ) {
      const part = chunk.samples.subarray(taken, taken + this.hop - this.fresh);
      this.buffer.set(part, rateHz + this.fresh);
      taken += part.length;
      this.fresh += part.length;
      this.sampleCount += part.length;
      if (this.fresh < this.hop) break;
      this.buffer.copyWithin(0, this.hop);
      this.fresh = 0;
      if (this.sampleCount < rateHz) continue;
      const second = this.buffer.subarray(0, rateHz);
      const problem = await this.look(second, output);
      if (this.sampleCount % rateHz === 0) this.report(problem, output);
    }
    return output;
  }

  /** Reports the last part of a second, and a problem that lasted to the end. */
  async finish(): Promise<SoundOutput> {
    const { rateHz } = this.model;
    const output: SoundOutput = { windows: [], health: [], evidence: [], cues: [] };
    const tailSeconds = this.sampleCount / rateHz - this.reportedSeconds;
    if (tailSeconds >= SHORTEST_TAIL_SECONDS || (tailSeconds > 0 && this.reportedSeconds === 0)) {
      const heard = this.buffer.subarray(this.fresh + Math.max(0, rateHz - this.sampleCount), this.fresh + rateHz);
      // A recording of under a second is repeated to fill one.
      const second = Float32Array.from({ length: rateHz }, (_, at) => heard[at % heard.length]!);
      const lookedAlready = this.fresh === 0 && this.sampleCount > rateHz;
      this.report(lookedAlready ? problemOf(second) : await this.look(second, output), output);
    }
    if (this.fault) output.health.push(this.fault);
    return output;
  }

  private check({ rateHz, timeSeconds, samples }: SoundChunk): void {
    const where = `sound at ${timeSeconds} s`;
    if (rateHz !== this.model.rateHz) {
      throw new InputError(`${where}: its rate is ${rateHz} Hz, but the model takes ${this.model.rateHz} Hz`);
    }
    if (!(Math.abs(timeSeconds - this.timeSeconds) <= JITTER_SECONDS)) {
      throw new InputError(`${where}: the chunk before it ended at ${this.timeSeconds} s; fill a gap with zeros`);
    }
    for (let at = 0; at < samples.length; at++) {
      if (!Number.isFinite(samples[at])) throw new InputError(`${where}: holds a sample that is not a finite number`);
    }
  }

  /** Clipped sound is still classified, since a drone that is near enough can be what clips it. */
  private async look(second: Float32Array, output: SoundOutput): Promise<SoundProblem | undefined> {
    const { alarmLooks, alarmLogOdds } = this.model.recipe;
    const problem = problemOf(second);
    if (problem === 'silent') {
      this.looks = [];
      this.remembered.weight = 0;
      return problem;
    }
    const logits = await this.model.classify(second);
    this.remember(logits);
    const [drone, ...others] = softmax(logits);
    const droneLogOdds = clamp(Math.log(drone! / sum(others)), -MOST_LOG_ODDS, MOST_LOG_ODDS);
    const { timeSeconds } = this;
    this.looks = [...this.looks, { startSeconds: timeSeconds - 1, droneLogOdds }].slice(-alarmLooks);
    const logOdds = this.looks.map((look) => look.droneLogOdds);
    const sinceSeconds = (this.looks.find((look) => look.droneLogOdds > 0) ?? this.looks.at(-1)!).startSeconds;
    const sensed = { sensor: 'audio', sinceSeconds, timeSeconds, description: ROTOR_SOUND } as const;
    const helicopter = others[0]!;
    if (drone! + helicopter >= FAINTEST_CUE) output.cues.push({ ...sensed, scores: { drone: drone!, helicopter } });
    const leastLogOdds = logit(barAt(this.sensitivity, sigmoid(alarmLogOdds)));
    // Looks that have not happened yet count as even odds, so only a clear sound raises the alarm early.
    if (droneLogOdds > 0 && sum(logOdds) >= leastLogOdds * alarmLooks)
      output.evidence.push({ ...sensed, score: sigmoid(mean(logOdds)) });
    return problem;
  }

  private remember(logits: readonly number[]): void {
    const old = this.remembered.logits;
    const kept = this.remembered.weight * this.model.recipe.memory;
    const hasChanged = softmax(logits)[old.indexOf(Math.max(...old))]! < SURPRISING_SHARE;
    const weight = 1 + (hasChanged ? Math.min(1, kept) : kept);
    this.remembered = { logits: old.map((logit, at) => logit + (logits[at]! - logit) / weight), weight };
  }

  private report(problem: SoundProblem | undefined, output: SoundOutput): void {
    const span = { startSeconds: this.originSeconds! + this.reportedSeconds++, endSeconds: this.timeSeconds };
    const shares = problem === 'silent' ? undefined : softmax(this.remembered.logits);
    const score = shares ? Math.max(...shares) : 0;
    output.windows.push({
      type: 'window',
      sensor: 'audio',
      ...span,
      class: shares ? SOUND_CLASSES[shares.indexOf(score)]! : 'background',
      score,
      scores: shares && { drone: shares[0]!, helicopter: shares[1]!, background: shares[2]! },
      problem,
    });
    if (this.fault && this.fault.problem !== problem) {
      output.health.push(this.fault);
      this.fault = undefined;
    }
    const startSeconds = this.fault?.startSeconds ?? span.startSeconds;
    if (problem) this.fault = { type: 'health', sensor: 'audio', problem, ...span, startSeconds };
  }
}
