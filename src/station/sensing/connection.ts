// One connection to a source, from its opening to its end, as a sensing thread holds it.
import { InputError } from '../../core/errors.js';
import type { Health } from '../../core/evidence.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { Models } from '../../pipeline/models.js';
import { addressOf } from '../../sources/live/address.js';
import { labelOf, type Origin, originOf, whenReplaced } from '../../sources/live/origin.js';
import { Pace, realClock } from '../../sources/live/pace.js';
import { redact } from '../../sources/live/redact.js';
import type { Size } from '../../sources/picture.js';
import type { LiveView, SensorReport } from '../types.js';
import { type BearingMeter, bearingMeterFor } from './bearings.js';
import type { Controls, Ending, Pulse, Replies, SourceNews, ThreadSettings } from './messages.js';
import type { Reel } from './recording.js';
import { Reporter } from './reporter.js';
import type { SourceConfig } from './source-config.js';
import type { Turns } from './turns.js';

/** What the sources of one thread share. */
export interface Host {
  readonly models: Models;
  readonly settings: ThreadSettings;
  readonly turns: Turns;
  send(news: SourceNews): void;
  /** Sends the pulses now, rather than when they are due. */
  beat(): void;
}

/** What a source keeps from one connection to the next, since an alarm's media may be asked for after a break. */
export interface Post {
  controls: Controls;
  snapshot?: () => Promise<Replies['snapshot']>;
  reel?: Reel;
}

/** Reads a source through its detector until it ends. */
export type Feed = (connection: Connection, origin: Origin) => Promise<void>;

const PROBLEMS: Readonly<Record<Health['problem'], string>> = {
  frozen: 'the picture is frozen',
  blank: 'the picture is blank; check the lens cap, and that there is light',
  sparse: 'its frames are too far apart to follow a drone; raise its frame rate',
  unreadable: 'its data cannot be read',
  silent: 'the microphone is silent; check its cable, and that it is not muted',
  clipping: 'the sound is clipping; turn the gain down',
  'no-signal': 'the radio gives only zeros',
  stuck: 'the radio is stuck on one value',
  overloaded: 'the radio is overloaded; turn its gain down',
  fragmented: 'its captures are too short to hold a burst',
};
const OVERLOADED = 'this machine is too busy for it, and drops too much of it to detect';
const QUIET_REPORT_SECONDS = 0.5;
/** Of a camera with tracks but no evidence. */
const CUE_REPORT_SECONDS = 0.09;

export class Connection {
  readonly pace: Pace;
  readonly meter: BearingMeter | undefined;
  readonly reporter: Reporter;
  readonly signal: AbortSignal;
  /** A feed sets these, if it has them. */
  size: Size | undefined;
  inputProblem: string | undefined;
  private readonly stopper = new AbortController();
  private lastStep: SensorStep | undefined;
  private reportedSeconds = -Infinity;

  constructor(
    readonly source: SourceConfig,
    readonly post: Post,
    readonly host: Host,
    lastTrack: number,
  ) {
    this.signal = this.stopper.signal;
    this.pace = new Pace(
      source.sensor === 'audio' || source.sensor === 'rf' ? 'samples' : 'frames',
      realClock(this.signal),
    );
    this.meter = bearingMeterFor(source, host.settings.position);
    this.reporter = new Reporter(source, this.meter, lastTrack);
  }

  get pulse(): Pulse {
    const { pace, size, lastStep } = this;
    const sensed = lastStep?.problem && PROBLEMS[lastStep.problem];
    const problem = sensed ?? this.inputProblem ?? (pace.isOverloaded ? OVERLOADED : undefined);
    const { readCount, droppedCount } = pace;
    return {
      readCount,
      droppedCount,
      isDetecting: lastStep !== undefined,
      problem,
      size,
      lastTrack: this.reporter.lastTrack,
    };
  }

  async run(loadFeed: () => Promise<Feed>): Promise<Ending> {
    const { input, sensor, loop } = this.source;
    let origin: Origin | undefined;
    try {
      const feed = await loadFeed();
      origin = await originOf(addressOf(input, sensor));
      const replaced = new InputError(`${labelOf(origin)}: the pipe was removed or replaced`);
      if (origin.kind === 'pipe') whenReplaced(origin.path, this.signal, () => this.stopper.abort(replaced));
      await feed(this, origin);
      return { isFinal: !loop };
    } catch (error) {
      const cause = this.signal.aborted ? this.signal.reason : error;
      const hasBeenRead = origin?.kind === 'stdin' || (origin?.kind === 'file' && !loop && this.lastStep !== undefined);
      if (cause instanceof InputError) return { problem: redact(cause.message), isFinal: hasBeenRead };
      if (this.signal.aborted) return { isFinal: false };
      return { problem: `its detector failed (${redact(String(cause))})`, isFinal: hasBeenRead };
    } finally {
      this.drop();
    }
  }

  drop(): void {
    this.stopper.abort();
  }

  unixOf(streamSeconds: number): number {
    return Date.now() / 1000 - this.pace.ageOf(streamSeconds);
  }

  /** `missedSeconds` is how far the detector's clock is behind the stream's. */
  publish(step: SensorStep, missedSeconds = 0): SensorReport {
    const { size, host, lastStep } = this;
    const picture = size && { size, areas: this.post.controls.areas };
    const report = this.reporter.reportOf(step, this.unixOf(missedSeconds), picture);
    this.lastStep = step;
    if (!lastStep || step.problem !== lastStep.problem) host.beat();
    const now = performance.now() / 1000;
    const cueSeconds = size ? CUE_REPORT_SECONDS : 0;
    const dueSeconds = report.evidence.length > 0 ? 0 : report.cues.length > 0 ? cueSeconds : QUIET_REPORT_SECONDS;
    if (now - this.reportedSeconds >= dueSeconds) {
      this.reportedSeconds = now;
      host.send({ type: 'report', name: this.source.name, report });
    }
    return report;
  }

  show(view: LiveView): void {
    this.host.send({ type: 'view', name: this.source.name, view });
  }
}
