import { StepWatch, wallSeconds } from '../clock.js';

/** A smaller change is the network's jitter, and following it would make one emitter look like several. */
const STEADY_WITHIN_SECONDS = 0.02;

/** How far a node's clock is ahead of its hub's. */
export class ClockOffset {
  /** Unknown until a hub has answered. */
  seconds: number | undefined;
  private readonly steps = new StepWatch();
  /** Clocks that were in use before it was set, latest first, each by its span and how far it was then set forward. */
  private readonly formerClocks: { fromSeconds: number; toSeconds: number; behindSeconds: number }[] = [];
  private fromSeconds = wallSeconds();

  /** `beforeStep` is called if the clock has been set, with the time that it would have shown. */
  follow(beforeStep: (formerSeconds: number) => void): void {
    const stepSeconds = this.steps.take();
    if (stepSeconds === undefined) return;
    const toSeconds = wallSeconds() - stepSeconds;
    beforeStep(toSeconds);
    if (this.seconds !== undefined) this.seconds += stepSeconds;
    this.formerClocks.unshift({ fromSeconds: this.fromSeconds, toSeconds, behindSeconds: 0 });
    for (const clock of this.formerClocks) clock.behindSeconds += stepSeconds;
    this.fromSeconds = wallSeconds();
  }

  /** The hub read its clock at some point of a round trip that has just ended. */
  measure(hubSeconds: number, roundTripSeconds: number): void {
    const measured = wallSeconds() - roundTripSeconds / 2 - hubSeconds;
    const isExplained = Math.abs(measured - (this.seconds ?? Infinity)) < roundTripSeconds / 2 + STEADY_WITHIN_SECONDS;
    if (!isExplained) this.seconds = measured;
  }

  /** For a time read before any answer. A board with no battery starts with a wrong clock, which is set later. */
  formerlyAt(timeSeconds: number): number {
    const clock = this.formerClocks.find(
      ({ fromSeconds, toSeconds }) => timeSeconds >= fromSeconds && timeSeconds <= toSeconds,
    );
    return this.seconds! - (clock?.behindSeconds ?? 0);
  }
}
