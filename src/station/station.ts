// Joins the parts of a station, and starts and stops them in order.
import { EventEmitter } from 'node:events';
import { join, resolve } from 'node:path';
import { type Logger, pino } from 'pino';
import { InputError } from '../core/errors.js';
import { Fusion } from '../fusion/fusion.js';
import { Models } from '../pipeline/models.js';
import { addressOf } from '../sources/live/address.js';
import { originOf } from '../sources/live/origin.js';
import { steadySeconds, wallSeconds } from './clock.js';
import type { StationFace } from './http/face.js';
import { serve } from './http/server.js';
import { MediaKeeper } from './incidents/media.js';
import { Recorder } from './incidents/recorder.js';
import type { Hub } from './nats/hub.js';
import type { NodeLink } from './nats/node.js';
import { startOutputs } from './outputs/outputs.js';
import { keepPruning } from './pruning.js';
import { viewOf } from './sensing/bearings.js';
import { Sensing } from './sensing/sensing.js';
import { checkSite } from './site/complaint.js';
import type { Site, SiteInput } from './site/schema.js';
import { Store } from './store/store.js';
import type { Area, LiveView, SourceState, StationEvents, StationStatus, StoredIncident } from './types.js';
import { isWatched } from './watched.js';

const SETTLE_EVERY_MS = 500;
const STATUS_EVERY_SECONDS = 0.75;

export interface StationOptions {
  /** By default, warnings go to standard error as JSON. */
  readonly log?: Logger | undefined;
  /** To hear of what happens during the start too. */
  readonly events?: EventEmitter<StationEvents> | undefined;
}

export interface RunningStation {
  /** Of the console and the API. */
  readonly url: string;
  readonly events: EventEmitter<StationEvents>;
  status(): StationStatus;
  /** Ends the open incident, except at a hub, whose nodes go on watching. */
  close(): Promise<void>;
}

/** Resolves once the console answers. A fault in the site is an `InputError`, and leaves nothing running. */
export async function startStation(site: SiteInput, options: StationOptions = {}): Promise<RunningStation> {
  const { log = pino({ level: 'warn' }, process.stderr), events = new EventEmitter<StationEvents>() } = options;
  const checked = checkSite(site);
  // A camera may come back, but a file that is not there is a slip of the hand.
  for (const { input, sensor } of checked.sources) await originOf(addressOf(input, sensor));
  const station = new Station(
    checked,
    await Models.open({ modelPath: checked.models }),
    log,
    events.setMaxListeners(0),
  );
  try {
    const url = await station.start();
    return { url, events, status: station.status.bind(station), close: station.close.bind(station) };
  } catch (error) {
    await station.close();
    throw error;
  }
}

class Station implements StationFace {
  readonly dataFolder: string;
  readonly store: Store;
  readonly settings: StationFace['settings'];
  private readonly recorder: Recorder;
  private sensing: Sensing | undefined;
  private noteSensing!: (sensing: Sensing) => void;
  private readonly whenSensing = new Promise<Sensing>((resolve) => (this.noteSensing = resolve));
  private hub: Hub | undefined;
  private node: NodeLink | undefined;
  private readonly warners: { warnings(): string[] }[];
  /** Run last first. */
  private readonly stops: (() => Promise<void> | void)[] = [];
  private closing: Promise<void> | undefined;
  private toldSteadySeconds = -Infinity;

  constructor(
    private readonly site: Site,
    private readonly models: Models,
    readonly log: Logger,
    readonly events: EventEmitter<StationEvents>,
  ) {
    this.dataFolder = resolve(site.data);
    this.settings = { sensitivity: site.sensitivity, modelPath: site.models };
    this.store = Store.open(site.data, site.retention);
    const newFusion = (): Fusion => new Fusion({ sensitivity: site.sensitivity }, () => models.fusion());
    this.recorder = new Recorder({ store: this.store, events, log, newFusion });
    this.warners = [this.store, this.recorder];
    this.stops.push(() => this.store.close());
  }

  /** Whatever can refuse the site comes before any report is taken. */
  async start(): Promise<string> {
    const { site, store, events, log, dataFolder, recorder } = this;
    const status = (): StationStatus => this.status();
    const server = await serve(this, site.http);
    this.stops.push(() => server.close());
    this.own(await startOutputs(site.outputs, { store, events, status, log }));
    if (site.node)
      this.node = this.own(new (await import('./nats/node.js')).NodeLink(site.node, { dataFolder, log, status }));
    const onSnapshot = this.node?.addSnapshot.bind(this.node);
    const media = new MediaKeeper({ store, events, log, dataFolder, onSnapshot });
    this.warners.push(media);
    if (site.hub) this.hub = new (await import('./nats/hub.js')).Hub(site.hub, { dataFolder, log, recorder, media });
    const cueing = site.cueing.length > 0 ? await import('./cueing/cueing.js') : undefined;
    const skipPictures = (name: string, seconds: number): void => this.sensing?.skipPictures(name, seconds);
    if (cueing) this.own(await cueing.startCueing(site.cueing, { events, status, log, skipPictures }));
    // Loaded now, so that the first alarm does not wait for it.
    this.stops.push(() => this.models.release());
    await this.models.fusion();
    await this.startWatching(media);
    this.stops.push(keepPruning(store, log));
    return server.url;
  }

  status(): StationStatus {
    const { site, hub } = this;
    const sources = [
      ...(this.sensing?.states() ?? site.sources.map((each) => unstarted(each, site))),
      ...(hub?.roster.states ?? []),
    ];
    const unheardNodes = hub?.roster.neverHeard;
    return {
      // Stopping ends the incident, though the drone may still be there.
      sky: this.recorder.isAlarming
        ? 'drone'
        : isWatched({ sources, unheardNodes }) && !this.closing
          ? 'clear'
          : 'blind',
      name: site.name,
      position: site.position,
      sources,
      warnings: this.warners.flatMap((part) => part.warnings()),
      unheardNodes,
      skippedMessages: hub && { ...hub.skipped.counts },
    };
  }

  /** A console is back before the models have loaded, and asks once. A node's live view is at the node's own console. */
  watch(name: string, listener: (view: LiveView) => void): () => void {
    const watching = this.whenSensing.then((sensing) => sensing.watch(name, listener));
    return (): void => void watching.then((stop) => stop());
  }

  areasOf(name: string): readonly Area[] {
    return this.store.areasOf(name) ?? this.site.sources.find((source) => source.name === name)?.areas ?? [];
  }

  setAreas(name: string, areas: readonly Area[]): void {
    if (name.includes('/')) throw new InputError(`${name}: its masks and zones are set at its node's console`);
    if (!this.sensing) throw new InputError(`${name}: is still starting; try again`);
    this.sensing.setAreas(name, areas);
    this.store.setAreas(name, areas);
  }

  close(): Promise<void> {
    this.closing ??= (async (): Promise<void> => {
      for (const stop of this.stops.toReversed()) {
        await Promise.resolve()
          .then(stop)
          .catch((error: Error) => this.log.error(error, `While stopping: ${error.message}`));
      }
    })();
    return this.closing;
  }

  private own<Part extends { warnings(): string[]; close(): Promise<void> }>(part: Part): Part {
    this.warners.push(part);
    this.stops.push(() => part.close());
    return part;
  }

  private async startWatching(media: MediaKeeper): Promise<void> {
    const { site, events, log, recorder, node, hub } = this;
    const { storeSound, position } = site;
    const sources = site.sources.map((source) => ({
      ...source,
      areas: (this.store.areasOf(source.name) as typeof source.areas) ?? source.areas,
    }));
    const scratchFolder = join(this.dataFolder, 'scratch');
    const sensing = await Sensing.start(sources, { ...this.settings, storeSound, position, log, scratchFolder });
    this.sensing = sensing;
    this.noteSensing(sensing);
    // After a crash, these are the health log's only sign of the break.
    for (const state of sensing.states()) this.store.addHealth(state);
    const onIncident = (event: string, incident: StoredIncident): void => {
      // Everyone hears of the alarm before any work goes into its pictures.
      queueMicrotask(() => media.follow(incident, sensing));
      if (event !== 'updated') queueMicrotask(() => this.tell());
    };
    events.on('incident', onIncident);
    if (node) events.on('report', (report) => node.addReport(report));
    sensing.on('report', (report) => void recorder.takeLocal(report)).on('state', (state) => this.noteState(state));
    const timer = setInterval(() => this.tick(), SETTLE_EVERY_MS);
    this.stops.push(async () => {
      clearInterval(timer);
      sensing.removeAllListeners('report').removeAllListeners('state');
      await (hub ? recorder.settle() : recorder.endIncidents());
      await media.close().finally(() => sensing.close());
      events.off('incident', onIncident);
    });
    this.stops.push(() => this.logStop());
    if (hub) this.own(hub).start();
    this.tick();
  }

  private tick(): void {
    void this.recorder.settle();
    const changed = this.hub?.review() ?? [];
    for (const state of changed) this.store.addHealth(state);
    if (changed.length > 0 || steadySeconds() - this.toldSteadySeconds > STATUS_EVERY_SECONDS) this.tell();
  }

  private noteState(state: SourceState): void {
    this.store.addHealth(state);
    if (!this.hub && this.sensing!.states().every(({ status }) => status === 'ended'))
      void this.recorder.endIncidents();
    this.tell();
  }

  /** The health log must not show a source as seeing while the station is down. */
  private logStop(): void {
    const stopped = { status: 'blind', problem: 'the station stopped', sinceSeconds: wallSeconds() } as const;
    for (const state of this.status().sources)
      if (state.status === 'seeing') this.store.addHealth({ ...state, ...stopped });
  }

  private tell(): void {
    this.toldSteadySeconds = steadySeconds();
    this.events.emit('status', this.status());
  }
}

function unstarted(source: Site['sources'][number], site: Site): SourceState {
  const { name, sensor, position } = source;
  const counts = { readCount: 0, droppedCount: 0, restartCount: 0 };
  return {
    name,
    sensor,
    status: 'starting',
    sinceSeconds: wallSeconds(),
    position: position ?? site.position,
    view: viewOf(source),
    ...counts,
  };
}
