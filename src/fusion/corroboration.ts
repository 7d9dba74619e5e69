// Asks the attention network what the sensors of one place say together.
import type { Cue, DroneEvidence, Present } from '../core/evidence.js';
import { barAt, DEFAULT_SENSITIVITY } from '../core/sensitivity.js';
import type { FusionModel } from './model.js';
import { CueMemory } from './tokens.js';

export const LOOK_EVERY_SECONDS = 0.25;
/** What the network must give one cue, and a second. Lowering the second lets birds in while a drone is heard. */
const BARS = { leading: 0.96, agreeing: 0.85 };

export interface Corroborated {
  /** Cues that would not raise an alarm alone, and do with another sensor's. */
  readonly evidence: readonly DroneEvidence[];
  readonly score: number;
}

export class Corroboration {
  private readonly memory = new CueMemory();
  private lookedSeconds = -Infinity;

  constructor(
    private readonly model: () => Promise<FusionModel>,
    private readonly sensitivity = DEFAULT_SENSITIVITY,
  ) {}

  /** Backing brings alerts a little sooner, and false ones with them, so it is for sites that have asked for that trade. */
  private get mayBack(): boolean {
    return this.sensitivity > DEFAULT_SENSITIVITY;
  }

  /** Under an empty sky, and while one sensor merely suspects something, the network is not even loaded. */
  advance(timeSeconds: number, present: Present): Promise<Corroborated> | undefined {
    this.memory.add(timeSeconds, present);
    if (present.cues.length === 0 || Math.abs(timeSeconds - this.lookedSeconds) < LOOK_EVERY_SECONDS) return undefined;
    if (present.evidence.length === 0 && !(this.mayBack && this.memory.suspectsAt(timeSeconds).length > 1))
      return undefined;
    this.lookedSeconds = timeSeconds;
    return this.look(timeSeconds);
  }

  private async look(timeSeconds: number): Promise<Corroborated> {
    const { score, scoreOf } = await (await this.model()).judge(this.memory.tokensAt(timeSeconds));
    // An alarm that stands needs no backing, and must not draw in whatever else is in view.
    if (!this.mayBack || this.memory.isAlarmingAt(timeSeconds)) return { score, evidence: [] };
    const meets = ({ sensor }: Cue, bar: number): boolean => scoreOf(sensor) >= barAt(this.sensitivity, bar);
    // A fixture that passes for a drone would alarm with every passing engine.
    const agreeing = this.memory
      .suspectsAt(timeSeconds)
      .filter((cue) => cue.hasMoved !== false && meets(cue, BARS.agreeing));
    const isBacked = agreeing.length > 1 && agreeing.some((cue) => meets(cue, BARS.leading));
    return {
      score,
      evidence: isBacked ? agreeing.map(({ scores, ...sensed }) => ({ ...sensed, score: scores.drone })) : [],
    };
  }
}
