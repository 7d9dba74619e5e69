// Decides whether one source is seeing, and when to try it again. It has no clock: time passes by `tick`.
import { clamp } from '../../core/numbers.js';
import type { SourceState } from '../types.js';
import type { Ending, Pulse } from './messages.js';

export const TIMING = {
  /** Silence for this long is blindness: at the start, and once input has come. */
  startSeconds: 4.5,
  stallSeconds: 3,
  /** And for this long ends the connection. A camera may take a while to send its first key frame. */
  connectSeconds: 20,
  reconnectSeconds: 5,
  /** Each of these doubles when the source fails again soon. */
  firstRetrySeconds: 0.5,
  firstRecoverySeconds: 1,
};
export type Timing = typeof TIMING;

const LONGEST_RETRY_SECONDS = 10;
const LONGEST_RECOVERY_SECONDS = 30;
/** After working for this long, a source's earlier faults are forgotten. */
const SETTLED_SECONDS = 30;
/** A fresh detector takes up to this long to notice a frozen picture or a dead microphone. */
const NOTICING_SECONDS = 4;

export interface Supervised {
  /** Closing a pipe would kill the program that writes to it, and a file would start again. */
  readonly canReconnect: boolean;
  /** For messages. */
  readonly input: 'pictures' | 'sound' | 'samples';
  open(lastTrack: number): void;
  drop(): void;
  changed(): void;
}

type Standing = Pick<
  SourceState,
  'status' | 'problem' | 'sinceSeconds' | 'readCount' | 'droppedCount' | 'restartCount' | 'width' | 'height'
>;

interface Link {
  pulse: Pulse | undefined;
  silentSeconds: number;
  /** For how long it has worked with no break. */
  wellSeconds: number;
  isDropped: boolean;
}

export class Supervisor {
  private current: Standing = {
    status: 'starting',
    sinceSeconds: Date.now() / 1000,
    readCount: 0,
    droppedCount: 0,
    restartCount: 0,
  };
  private link: Link | undefined;
  private retryInSeconds = Infinity;
  private retrySeconds: number;
  private recoverySeconds = 0;
  private openCount = 0;
  private lastTrack = 0;

  constructor(
    private readonly source: Supervised,
    private readonly timing: Timing,
  ) {
    this.retrySeconds = timing.firstRetrySeconds;
  }

  get standing(): Standing {
    return this.current;
  }

  start(delaySeconds: number): void {
    this.retryInSeconds = delaySeconds;
    if (delaySeconds === 0) this.open();
  }

  private open(): void {
    this.current = { ...this.current, restartCount: this.openCount++ };
    this.link = { pulse: undefined, silentSeconds: 0, wellSeconds: 0, isDropped: false };
    this.source.open(this.lastTrack);
  }

  tick(seconds: number): void {
    const { link, timing, source } = this;
    if (!link) {
      this.retryInSeconds -= seconds;
      if (this.retryInSeconds <= 0) this.open();
      return;
    }
    const hasBegun = Boolean(link.pulse?.readCount);
    link.silentSeconds += seconds;
    const isWell = link.pulse?.isDetecting && !link.pulse.problem && link.silentSeconds < timing.stallSeconds;
    link.wellSeconds = isWell ? link.wellSeconds + seconds : 0;
    if (link.wellSeconds >= SETTLED_SECONDS && this.current.status === 'seeing') {
      this.retrySeconds = timing.firstRetrySeconds;
      if (link.wellSeconds >= SETTLED_SECONDS + this.recoverySeconds) this.recoverySeconds = 0;
    }
    if (
      link.silentSeconds >= (hasBegun || this.current.status === 'seeing' ? timing.stallSeconds : timing.startSeconds)
    ) {
      this.goBlind(hasBegun ? `it has stalled, and sends no more ${source.input}` : `it has sent no ${source.input}`);
    }
    const isHopeless = link.silentSeconds >= (hasBegun ? timing.reconnectSeconds : timing.connectSeconds);
    if (isHopeless && source.canReconnect && !link.isDropped) {
      link.isDropped = true;
      source.drop();
    }
  }

  feel(pulse: Pulse): void {
    const { link } = this;
    if (!link || !this.count(link, pulse)) return;
    if (pulse.problem) {
      link.wellSeconds = 0;
      this.goBlind(pulse.problem);
    } else if (pulse.isDetecting && (this.current.status !== 'blind' || link.wellSeconds >= this.recoverySeconds)) {
      this.become('seeing');
    }
  }

  /** A thread that crashed has no last pulse. */
  closed({ problem, isFinal }: Ending, pulse?: Pulse): void {
    const { link } = this;
    if (!link) return;
    const wasFaulty = link.pulse?.problem !== undefined;
    if (pulse) this.count(link, pulse);
    this.link = undefined;
    if (problem) this.goBlind(problem);
    else if (isFinal) this.become('ended');
    if (wasFaulty) this.recoverySeconds = Math.max(this.recoverySeconds, NOTICING_SECONDS);
    const isLooping = !problem && !link.isDropped;
    this.retryInSeconds = isFinal ? Infinity : isLooping ? 0 : this.retrySeconds;
    if (!isLooping) this.retrySeconds = Math.min(2 * this.retrySeconds, LONGEST_RETRY_SECONDS);
  }

  /** Says whether the pulse holds any news. */
  private count(link: Link, pulse: Pulse): boolean {
    const { current } = this;
    const read = pulse.readCount - (link.pulse?.readCount ?? 0);
    const dropped = pulse.droppedCount - (link.pulse?.droppedCount ?? 0);
    const isNews = read > 0 || pulse.isDetecting !== (link.pulse?.isDetecting ?? false);
    this.current = {
      ...current,
      ...pulse.size,
      readCount: current.readCount + read,
      droppedCount: current.droppedCount + dropped,
    };
    this.lastTrack = pulse.lastTrack;
    link.pulse = pulse;
    if (read > 0) link.silentSeconds = 0;
    return isNews;
  }

  private goBlind(problem: string): void {
    if (this.current.status === 'seeing') {
      this.recoverySeconds = clamp(
        2 * this.recoverySeconds,
        this.timing.firstRecoverySeconds,
        LONGEST_RECOVERY_SECONDS,
      );
    }
    this.become('blind', problem);
  }

  private become(status: SourceState['status'], problem?: string): void {
    const { current } = this;
    if (status === current.status && problem === current.problem) return;
    const sinceSeconds = status === current.status ? current.sinceSeconds : Date.now() / 1000;
    this.current = { ...current, status, problem, sinceSeconds };
    this.source.changed();
  }
}
