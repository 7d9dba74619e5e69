// A station's sources: read on worker threads, supervised from this one. See docs/live-sources.md.
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { addressOf } from '../../sources/live/address.js';
import type { Area, LiveView, Media, SensorReport, SourceState } from '../types.js';
import { viewOf } from './bearings.js';
import { saveWhole, writeClip } from './clip.js';
import type { Controls, ThreadSettings } from './messages.js';
import { placeOnThreads } from './placement.js';
import type { SourceConfig } from './source-config.js';
import { Supervisor, TIMING, type Timing } from './supervisor.js';
import { Thread, type ThreadListener } from './thread.js';

export interface SensingOptions extends ThreadSettings {
  readonly log: Pick<Logger, 'info' | 'warn'>;
  /** Clips are gathered in its `tapes` folder, which is emptied at the start. */
  readonly scratchFolder: string;
  readonly timing?: Partial<Timing> | undefined;
}

export type Saved = Pick<Media, 'byteCount' | 'startSeconds'>;

interface Source {
  readonly config: SourceConfig;
  readonly thread: Thread;
  readonly supervisor: Supervisor;
  readonly watchers: Set<(view: LiveView) => void>;
  controls: Controls;
}

const TICK_SECONDS = 0.1;
/** If this thread was held up, its sources' news is still waiting, and their silence proves nothing. */
const LONGEST_TICK_SECONDS = 0.5;
/** Sources start in waves: two dozen at once would keep the first from being read. A scene's files start together. */
const WAVE = { count: 4, seconds: 0.5 };
const INPUTS = { thermal: 'pictures', visible: 'pictures', audio: 'sound', rf: 'samples' } as const;

export class Sensing extends EventEmitter<{ report: [SensorReport]; state: [SourceState] }> {
  private readonly sources = new Map<string, Source>();
  private readonly threads: Thread[] = [];
  private readonly tapesFolder: string;
  private timer: NodeJS.Timeout | undefined;
  /** Clips are made one at a time. */
  private clipping: Promise<unknown> = Promise.resolve();
  private readonly saving = new Set<Promise<unknown>>();

  private constructor(
    private readonly configs: readonly SourceConfig[],
    private readonly options: SensingOptions,
  ) {
    super();
    const { sensitivity, modelPath, storeSound, position, scratchFolder } = options;
    this.tapesFolder = join(scratchFolder, 'tapes');
    for (const group of placeOnThreads(configs, availableParallelism())) {
      const sensors = [...new Set(group.map(({ sensor }) => sensor))];
      const thread = new Thread({ sensitivity, modelPath, storeSound, position, sensors }, this.listenerFor(group));
      this.threads.push(thread);
      for (const config of group) this.add(config, thread);
    }
  }

  /** It returns once the models are loaded, before any event. A source that cannot be opened is no error: it is blind. */
  static async start(sources: readonly SourceConfig[], options: SensingOptions): Promise<Sensing> {
    const sensing = new Sensing(sources, options);
    await rm(sensing.tapesFolder, { recursive: true, force: true });
    // On a full disk it is the clips that fail.
    await mkdir(sensing.tapesFolder, { recursive: true }).catch(() => {});
    sensing.startTicking();
    try {
      await Promise.all(sensing.threads.map((thread) => thread.start()));
    } catch (error) {
      await sensing.close();
      throw error;
    }
    for (const [place, { supervisor }] of [...sensing.sources.values()].entries()) {
      supervisor.start(Math.floor(place / WAVE.count) * WAVE.seconds);
    }
    return sensing;
  }

  states(): SourceState[] {
    return this.configs.map(({ name }) => this.stateOf(name));
  }

  setAreas(name: string, areas: readonly Area[]): void {
    this.control(name, { areas });
  }

  /** While a camera turns. The first picture after that goes to a fresh detector. */
  skipPictures(name: string, seconds: number): void {
    this.control(name, { skipUntilSeconds: process.uptime() + seconds });
  }

  watch(name: string, listener: (view: LiveView) => void): () => void {
    const watchers = this.sources.get(name)?.watchers;
    const watcher = (view: LiveView): void => listener(view);
    watchers?.add(watcher);
    this.control(name, { isWatched: true });
    return (): void => {
      if (watchers?.delete(watcher)) this.control(name, { isWatched: watchers.size > 0 });
    };
  }

  /** A JPEG of what the source last sensed, unless it has been blind for a while. */
  snapshot(name: string, path: string): Promise<Saved | undefined> {
    return this.save(async () => {
      const shot = await this.sources.get(name)?.thread.ask({ type: 'snapshot', name });
      if (!shot) return undefined;
      return {
        byteCount: await saveWhole(path, (partial) => writeFile(partial, shot.jpeg)),
        startSeconds: shot.startSeconds,
      };
    });
  }

  /** A camera's MP4 or a microphone's WAV. It starts at the key frame before `fromSeconds`, or as early as it can. */
  record(name: string, fromSeconds: number, path: string): { finish(): Promise<Saved | undefined> } {
    const thread = this.sources.get(name)?.thread;
    const tapePath = join(this.tapesFolder, randomUUID());
    thread?.send({ type: 'record', name, fromSeconds, path: tapePath });
    const finish = async (): Promise<Saved | undefined> => {
      try {
        const cut = await thread?.ask({ type: 'cut', path: tapePath });
        if (!cut) return undefined;
        const saved = this.clipping.then(() => saveWhole(path, (partial) => writeClip(tapePath, cut.format, partial)));
        this.clipping = saved.catch(() => {});
        return { byteCount: await saved, startSeconds: cut.startSeconds };
      } finally {
        await rm(tapePath, { force: true });
      }
    };
    let finished: Promise<Saved | undefined> | undefined;
    return { finish: (): Promise<Saved | undefined> => (finished ??= this.save(finish)) };
  }

  /** Waits for the snapshots and clips that are being saved. Recordings that were never finished are discarded. */
  async close(): Promise<void> {
    await Promise.allSettled(this.saving);
    await Promise.all(this.threads.map((thread) => thread.close()));
    clearInterval(this.timer);
    await rm(this.tapesFolder, { recursive: true, force: true });
  }

  private add(config: SourceConfig, thread: Thread): void {
    const { name, input, sensor, areas = [] } = config;
    const supervisor = new Supervisor(
      {
        canReconnect: addressOf(input, sensor).kind !== 'path',
        input: INPUTS[sensor],
        open: (lastTrack): void => thread.send({ type: 'open', source: config, controls: source.controls, lastTrack }),
        drop: (): void => thread.send({ type: 'drop', name }),
        changed: (): void => this.announce(this.stateOf(name)),
      },
      { ...TIMING, ...this.options.timing },
    );
    const controls = { areas, isWatched: false, skipUntilSeconds: 0 };
    const source: Source = { config, thread, supervisor, watchers: new Set(), controls };
    this.sources.set(name, source);
  }

  private listenerFor(group: readonly SourceConfig[]): ThreadListener {
    const named = (name: string): Source => this.sources.get(name)!;
    return {
      hear: (message): void => {
        if (message.type === 'pulses') for (const [name, pulse] of message.pulses) named(name).supervisor.feel(pulse);
        else if (message.type === 'closed') named(message.name).supervisor.closed(message.ending, message.pulse);
        else if (message.type === 'view') for (const watcher of named(message.name).watchers) watcher(message.view);
        else {
          const { evidence, cues } = message.report;
          // An empty report says that the sky is clear.
          const isSeeing = named(message.name).supervisor.standing.status === 'seeing';
          if (isSeeing || evidence.length + cues.length > 0) this.emit('report', message.report);
        }
      },
      crashed: (cause): void => {
        for (const { name } of group)
          named(name).supervisor.closed({ problem: `its detector crashed (${cause})`, isFinal: false });
      },
    };
  }

  private startTicking(): void {
    let lastMs = performance.now();
    this.timer = setInterval(() => {
      const seconds = Math.min((performance.now() - lastMs) / 1000, LONGEST_TICK_SECONDS);
      lastMs = performance.now();
      for (const thread of this.threads) thread.tick(seconds);
      for (const { thread, supervisor } of this.sources.values()) if (!thread.isClosed) supervisor.tick(seconds);
    }, 1000 * TICK_SECONDS);
  }

  private stateOf(name: string): SourceState {
    const { config, supervisor } = this.sources.get(name)!;
    const { sensor, position = this.options.position } = config;
    return { name, sensor, ...supervisor.standing, position, view: viewOf(config) };
  }

  private announce(state: SourceState): void {
    const { name: source, status, problem } = state;
    if (status === 'blind') this.options.log.warn({ source }, `${source} is blind: ${problem}`);
    else this.options.log.info({ source }, `${source} ${status === 'ended' ? 'has ended' : 'is seeing'}`);
    this.emit('state', state);
  }

  private control(name: string, change: Partial<Controls>): void {
    const source = this.sources.get(name);
    if (!source) return;
    source.controls = { ...source.controls, ...change };
    source.thread.send({ type: 'control', name, controls: source.controls });
  }

  private save<T>(work: () => Promise<T>): Promise<T> {
    const saved = work().finally(() => this.saving.delete(saved));
    this.saving.add(saved);
    return saved;
  }
}
