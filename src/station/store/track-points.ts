import type { Box } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass, type Cue, type Incident } from '../../core/evidence.js';
import type { Connection } from './connection.js';

/** For one camera in one incident, which may stay open for days. */
export const MAX_TRACK_POINTS = 10_000;

export interface TrackPoint extends Box {
  readonly timeSeconds: number;
  readonly track: number;
  /** The likeliest, and its score. */
  readonly class: CameraClass;
  readonly score: number;
}

/** Keeps the cues that are of a camera's track. A point that is already there is passed over. */
export function writeTrackPoints(db: Connection, number: number, cues: readonly Cue[]): void {
  for (const { source, timeSeconds, track, box, scores } of cues) {
    if (source === undefined || track === undefined || !box) continue;
    const likeliest = CAMERA_CLASSES.reduce((best, each) => ((scores[each] ?? 0) > scores[best]! ? each : best));
    db.run(
      `INSERT OR IGNORE INTO track_points
       SELECT :number, :source, :timeSeconds, :track, :x, :y, :width, :height, :likeliest, :score
       WHERE NOT EXISTS (
         SELECT 1 FROM track_counts WHERE incident = :number AND source = :source AND point_count >= ${MAX_TRACK_POINTS})`,
      { number, source, timeSeconds, track, ...box, likeliest, score: scores[likeliest] },
    );
  }
}

export function trackedSources(db: Connection, number: number): string[] {
  const rows = db.all<{ source: string }>('SELECT source FROM track_counts WHERE incident = ?', number);
  return rows.map(({ source }) => source);
}

/** In order of time. */
export function readTrackPoints(db: Connection, number: number, source: string): TrackPoint[] {
  const sql = `SELECT time_seconds AS timeSeconds, track, x, y, width, height, class, score
    FROM track_points WHERE incident = ? AND source = ? ORDER BY time_seconds, track`;
  return db.all(sql, number, source);
}

/** Whether a track is one of the reasons for an incident. */
export function isWitness({ witnesses }: Incident, source: string, track: number): boolean {
  return witnesses.some((witness) => witness.source === source && witness.track === track);
}
