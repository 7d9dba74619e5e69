// The wall clock can be set at any moment, by NTP or by hand. Waits are timed by the steady one.

/** Less than this is drift, or the time between two readings. */
const LEAST_STEP_SECONDS = 2;

export function wallSeconds(): number {
  return Date.now() / 1000;
}

export function steadySeconds(): number {
  return performance.now() / 1000;
}

export class StepWatch {
  private leadSeconds = wallSeconds() - steadySeconds();

  /** How far the wall clock has been set forward since the last call, if it has been set. */
  take(): number | undefined {
    const before = steadySeconds();
    const leadSeconds = wallSeconds() - before;
    // A process that was paused between the two readings has learnt nothing.
    if (steadySeconds() - before > LEAST_STEP_SECONDS / 4) return undefined;
    const stepSeconds = leadSeconds - this.leadSeconds;
    this.leadSeconds = leadSeconds;
    return Math.abs(stepSeconds) < LEAST_STEP_SECONDS ? undefined : stepSeconds;
  }
}
