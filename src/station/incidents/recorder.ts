// Turns the reports of local sources and of nodes into stored incidents, one step at a time.
import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import type { Fusion } from '../../fusion/fusion.js';
import { StepWatch, steadySeconds, wallSeconds } from '../clock.js';
import type { Store } from '../store/store.js';
import type { SensorReport, StationEvents } from '../types.js';
import { Ledger } from './ledger.js';
import { Lookout } from './lookout.js';
import { shiftReport } from './shift.js';

/** Older reports would be out of order among the present ones, so each node's are fused apart. */
const PROMPT_SECONDS = 3;
const MOST_AHEAD_SECONDS = 2;
/** For this long after the clock is set, a report may still bear the old time. */
const IN_FLIGHT_SECONDS = 5;
/** After a restart, sources get this long to find the drone of an incident that was open. */
const REGAIN_SECONDS = 15;
const IDLE_LOOKOUT_SECONDS = 60;

export interface RecorderContext {
  readonly store: Store;
  readonly events: EventEmitter<StationEvents>;
  readonly log: Logger;
  /** Any number are made and dropped, so they must share their model. */
  newFusion(): Fusion;
}

/** What a node sensed up to some time, on this station's clock. */
export interface Delivery {
  readonly node: string;
  readonly timeSeconds: number;
  readonly reports: readonly SensorReport[];
}

export class Recorder {
  private fault: { readonly message: string; readonly steadySeconds: number } | undefined;
  private readonly ledger: Ledger;
  private prompt: Lookout;
  private readonly delayed = new Map<string, { readonly lookout: Lookout; readonly usedSteadySeconds: number }>();
  private readonly nodeSeconds = new Map<string, number>();
  private readonly steps = new StepWatch();
  private step = { seconds: 0, steadySeconds: -Infinity };
  private readonly regainedSteadySeconds: number;
  private queue = Promise.resolve();

  constructor(private readonly context: RecorderContext) {
    this.ledger = new Ledger(context.store, context.events, (source) => this.heardUpTo(source));
    this.prompt = this.resumedLookout();
    this.regainedSteadySeconds = this.isAlarming ? steadySeconds() + REGAIN_SECONDS : 0;
  }

  get isAlarming(): boolean {
    return this.ledger.alarm !== undefined;
  }

  /** A step that failed is shown for a minute. */
  warnings(): string[] {
    const { fault } = this;
    return fault && steadySeconds() - fault.steadySeconds < 60 ? [fault.message] : [];
  }

  /** A local source never falls behind, so a report that seems old has only a wrong time. */
  takeLocal(report: SensorReport): Promise<void> {
    return this.inTurn(() => {
      const lagSeconds = wallSeconds() - report.timeSeconds;
      const shiftSeconds = lagSeconds > IN_FLIGHT_SECONDS ? lagSeconds : this.correctionOf(report.timeSeconds);
      return this.takePrompt(shiftReport(report, shiftSeconds), undefined);
    });
  }

  takeDelivery({ node, timeSeconds, reports }: Delivery): Promise<void> {
    return this.inTurn(async () => {
      for (const sent of reports) {
        const report = shiftReport(sent, this.correctionOf(sent.timeSeconds));
        if (wallSeconds() - report.timeSeconds > PROMPT_SECONDS) await this.delayedLookout(node).take(report, node);
        else await this.takePrompt(report, node);
      }
      this.nodeSeconds.set(node, timeSeconds + this.correctionOf(timeSeconds));
    });
  }

  /** Commits all that has been taken, and ends what is over. Call it a few times a second. */
  settle(): Promise<void> {
    return this.inTurn(() => {
      this.harvest();
      this.ledger.endQuiet();
      for (const [node, { usedSteadySeconds }] of this.delayed) {
        if (steadySeconds() - usedSteadySeconds > IDLE_LOOKOUT_SECONDS) this.delayed.delete(node);
      }
    });
  }

  /** For when no more evidence can come. */
  endIncidents(): Promise<void> {
    return this.inTurn(() => {
      this.prompt.finish();
      this.harvest();
      this.ledger.endAll();
    });
  }

  private inTurn(work: () => Promise<void> | void): Promise<void> {
    this.queue = this.queue
      .then(() => {
        this.followClock();
        return work();
      })
      .catch((error: Error) => {
        const message = `Evidence could not be recorded: ${error.message}`;
        if (!this.warnings().includes(message)) this.context.log.error(error, message);
        this.fault = { message, steadySeconds: steadySeconds() };
      });
    return this.queue;
  }

  private async takePrompt(report: SensorReport, node: string | undefined): Promise<void> {
    await this.prompt.take(report, node);
    if (!this.isAlarming && this.prompt.isSighting) this.harvest();
    this.context.events.emit('report', report);
  }

  /** Backlogs go first, since a present sighting may be the continuation of one of theirs. */
  private harvest(): void {
    const delayed = [...this.delayed.values()].flatMap(({ lookout }) => lookout.harvest());
    delayed.sort((a, b) => a.incident.startSeconds - b.incident.startSeconds);
    for (const sighting of delayed) this.ledger.place(sighting, wallSeconds());
    for (const sighting of this.prompt.harvest()) this.ledger.place(sighting, sighting.incident.alertedSeconds);
  }

  private heardUpTo(source = ''): number {
    if (source.includes('/')) return this.nodeSeconds.get(source.split('/')[0]!) ?? -Infinity;
    return steadySeconds() < this.regainedSteadySeconds ? -Infinity : wallSeconds();
  }

  private correctionOf(timeSeconds: number): number {
    const lagSeconds = wallSeconds() - timeSeconds;
    const { seconds } = this.step;
    const isInFlight = steadySeconds() - this.step.steadySeconds < IN_FLIGHT_SECONDS;
    if (isInFlight && Math.abs(lagSeconds - seconds) < Math.min(Math.abs(lagSeconds), IN_FLIGHT_SECONDS))
      return seconds;
    return lagSeconds < -MOST_AHEAD_SECONDS ? lagSeconds : 0;
  }

  /** Fusion remembers times, so it starts afresh from the open incident. */
  private followClock(): void {
    const seconds = this.steps.take();
    if (seconds === undefined) return;
    this.context.log.warn(
      `The clock was set ${seconds > 0 ? 'forward' : 'back'} by ${Math.abs(seconds).toFixed(0)} s.`,
    );
    this.step = { seconds, steadySeconds: steadySeconds() };
    this.ledger.shift(seconds);
    for (const [node, heardSeconds] of this.nodeSeconds) this.nodeSeconds.set(node, heardSeconds + seconds);
    this.delayed.clear();
    this.prompt = this.resumedLookout();
  }

  private resumedLookout(): Lookout {
    const lookout = new Lookout(this.context.newFusion());
    if (this.ledger.alarm) lookout.resume(this.ledger.alarm);
    return lookout;
  }

  private delayedLookout(node: string): Lookout {
    const lookout = this.delayed.get(node)?.lookout ?? new Lookout(this.context.newFusion());
    this.delayed.set(node, { lookout, usedSteadySeconds: steadySeconds() });
    return lookout;
  }
}
