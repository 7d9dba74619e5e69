// Gives each incident its snapshots and clips.
import { randomBytes } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import type { Logger } from 'pino';
import { steadySeconds } from '../clock.js';
import { LONGEST_CLIP } from '../sensing/recording.js';
import type { Saved, Sensing } from '../sensing/sensing.js';
import { MEDIA_FOLDER } from '../store/prune.js';
import type { Store } from '../store/store.js';
import type { Media, SourceState, StationEvents, StoredIncident } from '../types.js';
import { contextCameras } from './context-cameras.js';
import { PRE_ROLL_SECONDS } from './lookout.js';

/** A node's snapshot is taken a little after the evidence that called for it. */
const SNAPSHOT_REACH_SECONDS = 10;
/** A clip that began for a sound or a radio link may be full before a drone that comes into view later than this. */
const SAME_CLIP_SECONDS = 20;
/** Of one source in one incident. A clip ends with its connection, and a poor link may break again and again. */
const MOST_CLIPS = 5;
const WARNING_SECONDS = 600;

export interface MediaContext {
  readonly store: Store;
  readonly dataFolder: string;
  readonly events: EventEmitter<StationEvents>;
  readonly log: Logger;
  readonly onSnapshot?: ((media: Media) => void) | undefined;
}

type Cameras = Pick<Sensing, 'states' | 'snapshot' | 'record'>;
type Subject = Pick<Media, 'source' | 'sensor' | 'picture'>;

interface Clip {
  readonly finish: () => void;
  /** Where its pre-roll ends. */
  readonly sinceSeconds: number;
  /** The source's, when the clip began. */
  readonly restartCount: number;
  /** From 1. */
  readonly number: number;
}

export class MediaKeeper {
  /** Of the open incident, by source. */
  private readonly clips = new Map<string, Clip>();
  private readonly pictured = new Set<string>();
  private readonly writes = new Set<Promise<void>>();
  private fault: { readonly message: string; readonly steadySeconds: number } | undefined;
  private openId: string | undefined;
  private isClosed = false;

  constructor(private readonly context: MediaContext) {}

  warnings(): string[] {
    return this.fault && steadySeconds() - this.fault.steadySeconds < WARNING_SECONDS ? [this.fault.message] : [];
  }

  /** Call it on every change to an incident. */
  follow(incident: StoredIncident, sensing: Cameras): void {
    // A hub's incident stays open as it stops, and storing its last clip is a change too.
    if (this.isClosed) return;
    if (incident.state === 'ended' && incident.id === this.openId) this.finishClips();
    if (incident.state === 'ended' || incident.isLate || !this.context.store.hasRoomForMedia()) return;
    this.openId = incident.id;
    const states = sensing.states();
    const witnesses = states.flatMap((state) => {
      const own = incident.witnesses.filter(({ source }) => source === state.name);
      return own.length > 0 ? { state, sinceSeconds: Math.min(...own.map((each) => each.sinceSeconds)) } : [];
    });
    for (const { state, sinceSeconds } of witnesses) {
      if (state.status !== 'starting' && !this.pictured.has(state.name)) {
        this.pictured.add(state.name);
        this.capture(sensing, incident, state, sinceSeconds);
      }
    }
    const cameras = contextCameras(incident, states, (name) => this.clips.has(name));
    for (const state of cameras) this.capture(sensing, incident, state, incident.startSeconds);
    for (const state of states) {
      const clip = this.clips.get(state.name);
      if (clip && clip.number < MOST_CLIPS && state.status === 'seeing' && state.restartCount > clip.restartCount) {
        this.record(sensing, incident, state, state.sinceSeconds);
      }
    }
  }

  /** Files a node's snapshot under the incident of its time. The same one again is left out. */
  async adopt(subject: Subject, startSeconds: number, jpeg: Uint8Array): Promise<void> {
    const { store } = this.context;
    const near = store.overlapping(startSeconds - SNAPSHOT_REACH_SECONDS, startSeconds + SNAPSHOT_REACH_SECONDS);
    const incident = near.findLast((each) => each.startSeconds <= startSeconds) ?? near[0];
    if (!incident || !store.hasRoomForMedia()) return;
    if (incident.media.some((media) => media.source === subject.source && media.startSeconds === startSeconds)) return;
    const path = pathFor(incident, 'jpg');
    await this.keep(incident.id, { ...subject, kind: 'snapshot', path }, async () => {
      await writeFile(this.placeFor(path), jpeg, { fsync: false });
      return { byteCount: jpeg.length, startSeconds };
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.finishClips();
    await Promise.all(this.writes);
  }

  private capture(sensing: Cameras, incident: StoredIncident, state: SourceState, sinceSeconds: number): void {
    const snapshot = { ...subjectOf(state), kind: 'snapshot', path: pathFor(incident, 'jpg') } as const;
    void this.keep(incident.id, snapshot, () => sensing.snapshot(state.name, this.placeFor(snapshot.path)));
    const clip = this.clips.get(state.name);
    if (!clip || sinceSeconds - clip.sinceSeconds > SAME_CLIP_SECONDS)
      this.record(sensing, incident, state, sinceSeconds);
  }

  private record(sensing: Cameras, incident: StoredIncident, state: SourceState, sinceSeconds: number): void {
    const { name, sensor, restartCount } = state;
    const clip = {
      ...subjectOf(state),
      kind: 'clip',
      path: pathFor(incident, sensor === 'audio' ? 'wav' : 'mp4'),
    } as const;
    const earlier = this.clips.get(name);
    earlier?.finish();
    const number = (earlier?.number ?? 0) + 1;
    const ended = new Promise<void>((finish) => this.clips.set(name, { finish, sinceSeconds, restartCount, number }));
    void this.keep(incident.id, clip, async () => {
      const recording = sensing.record(name, sinceSeconds - PRE_ROLL_SECONDS, this.placeFor(clip.path));
      // A long incident's clip is stored when it is full, so that it can be seen, and outlives a crash.
      const timer = setTimeout(this.clips.get(name)!.finish, LONGEST_CLIP.seconds * 1000);
      await ended;
      clearTimeout(timer);
      return recording.finish();
    });
  }

  private finishClips(): void {
    for (const { finish } of this.clips.values()) finish();
    this.clips.clear();
    this.pictured.clear();
    this.openId = undefined;
  }

  private placeFor(path: string): string {
    const place = join(this.context.dataFolder, path);
    mkdirSync(dirname(place), { recursive: true });
    return place;
  }

  private keep(id: string, planned: Omit<Media, keyof Saved>, write: () => Promise<Saved | undefined>): Promise<void> {
    const { store, events, onSnapshot } = this.context;
    const writing = (async (): Promise<void> => {
      const saved = await write();
      const stored = saved && store.addMedia(id, { ...planned, ...saved });
      if (!stored) return;
      events.emit('incident', 'updated', stored);
      if (planned.kind === 'snapshot') onSnapshot?.({ ...planned, ...saved });
    })()
      .catch((error: Error) => {
        const message = `A ${planned.kind} from ${planned.source} could not be stored: ${error.message}`;
        this.context.log.warn(message);
        this.fault = { message, steadySeconds: steadySeconds() };
      })
      .finally(() => this.writes.delete(writing));
    this.writes.add(writing);
    return writing;
  }
}

function subjectOf({ name, sensor, width, height }: SourceState): Subject {
  return { source: name, sensor, picture: width && height ? { width, height } : undefined };
}

/** A source's name may not suit every file system, and a resumed incident must not write over its earlier files. */
function pathFor({ id, startSeconds }: StoredIncident, extension: string): string {
  const day = new Date(startSeconds * 1000).toISOString().slice(0, 10);
  return `${MEDIA_FOLDER}/${day}/${id}-${randomBytes(4).toString('hex')}.${extension}`;
}
