import type { Box } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass, type Detection } from '../../core/evidence.js';

export interface Sighting {
  readonly frame: number;
  readonly timeSeconds: number;
  readonly box: Box;
}

export interface TrackSummary {
  readonly id: number;
  /** The class with the highest total score over the track's life. */
  readonly class: CameraClass;
  /** The best score for that class. */
  readonly score: number;
  readonly frameCount: number;
  /** Evenly spread from its first sighting to its last. */
  readonly path: readonly Sighting[];
}

interface Tally {
  readonly id: number;
  readonly scores: Map<CameraClass, { total: number; best: number }>;
  count: number;
  stride: number;
  path: Sighting[];
  last: Sighting;
}

const MAX_SHOWN_TRACKS = 48;
const MAX_PATH_POINTS = 128;
/** Far more than are in view at once, so those that are dropped have all but surely ended. */
const RECENT_TRACKS = 500;

/** Sums up the tracks most worth showing, in a fixed amount of memory: drones first, then the longest. */
export class TrackDigest {
  private tallies = new Map<number, Tally>();

  add({ track: id, frame, timeSeconds, box, score, class: name }: Detection): void {
    const sighting = { frame, timeSeconds, box };
    const tally: Tally = this.tallies.get(id) ?? {
      id,
      scores: new Map(),
      count: 0,
      stride: 1,
      path: [],
      last: sighting,
    };
    this.tallies.set(id, tally);

    const { total, best } = tally.scores.get(name) ?? { total: 0, best: 0 };
    tally.scores.set(name, { total: total + score, best: Math.max(best, score) });
    tally.last = sighting;
    if (tally.count++ % tally.stride === 0) tally.path.push(sighting);
    if (tally.path.length > MAX_PATH_POINTS) {
      tally.path = tally.path.filter((_, place) => place % 2 === 0);
      tally.stride *= 2;
    }
    if (this.tallies.size > 2 * RECENT_TRACKS) this.dropMinorTracks();
  }

  select(): { tracks: TrackSummary[]; complete: boolean } {
    const tracks = [...this.tallies.values()].map(summarise).sort(byRelevance).slice(0, MAX_SHOWN_TRACKS);
    return { tracks, complete: tracks.length === this.tallies.size };
  }

  private dropMinorTracks(): void {
    const recent = [...this.tallies.values()].sort((a, b) => b.last.frame - a.last.frame).slice(0, RECENT_TRACKS);
    this.tallies = new Map([...recent, ...this.select().tracks].map(({ id }) => [id, this.tallies.get(id)!]));
  }
}

function summarise({ id, scores, count, path, last }: Tally): TrackSummary {
  const totalOf = (name: CameraClass): number => scores.get(name)?.total ?? -Infinity;
  const name = CAMERA_CLASSES.reduce((best, each) => (totalOf(each) > totalOf(best) ? each : best));
  const wholePath = path.at(-1) === last ? path : [...path, last];
  return { id, class: name, score: scores.get(name)!.best, frameCount: count, path: wholePath };
}

function byRelevance(a: TrackSummary, b: TrackSummary): number {
  return Number(b.class === 'drone') - Number(a.class === 'drone') || b.frameCount - a.frameCount || a.id - b.id;
}
