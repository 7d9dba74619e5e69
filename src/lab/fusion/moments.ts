// The moments of a timeline at which some sensor suspects a drone, which are those that the network may be asked about.
import type { Sensor } from '../../core/evidence.js';
import { LOOK_EVERY_SECONDS } from '../../fusion/corroboration.js';
import type { SensorStep } from '../../fusion/fusion.js';
import { CueMemory, type Tokens } from '../../fusion/tokens.js';

export interface Moment extends Tokens {
  readonly timeSeconds: number;
  readonly isAlarming: boolean;
  readonly suspicious: readonly Sensor[];
}

export function* momentsOf(steps: readonly SensorStep[]): Generator<Moment, void> {
  const memory = new CueMemory();
  let lookedSeconds = -Infinity;
  for (const step of steps) {
    const { timeSeconds } = step;
    memory.add(timeSeconds, step);
    if (step.cues.length === 0 || timeSeconds - lookedSeconds < LOOK_EVERY_SECONDS) continue;
    const suspicious = memory.suspectsAt(timeSeconds).map(({ sensor }) => sensor);
    if (suspicious.length === 0) continue;
    lookedSeconds = timeSeconds;
    yield { timeSeconds, suspicious, isAlarming: memory.isAlarmingAt(timeSeconds), ...memory.tokensAt(timeSeconds) };
  }
}
