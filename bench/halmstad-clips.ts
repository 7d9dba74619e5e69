import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Sensor } from '../src/core/evidence.js';
import type { Settings } from './suite.js';

export const HALMSTAD_RATE_HZ = 30;

export interface Clip {
  readonly path: string;
  readonly class: string;
  readonly frameCount: number;
}

type Row = Record<'path' | 'sensor' | 'class' | 'split' | 'frames', string>;

/** The same clips on every run: as many of each class as can be, spread evenly over that class. */
export function halmstadClips({ dataFolder, split, clipCount }: Settings, sensor: Sensor): Clip[] {
  const folder = join(dataFolder, 'halmstad');
  const table = parse<Row>(readFileSync(join(folder, 'clips.csv')), { columns: true, bom: true });
  const rows = table.filter((row) => row.sensor === sensor && row.split === split);
  if (rows.length === 0) throw new Error(`${join(folder, 'clips.csv')} lists no ${sensor} clip in split "${split}".`);
  const classes = [...new Set(rows.map((row) => row.class))].sort();
  // The rarest class goes first, so that the others can make up what it lacks.
  const groups = classes.map((name) => rows.filter((row) => row.class === name)).sort((a, b) => a.length - b.length);
  let wanted = clipCount;
  return groups.flatMap((members, place) => {
    const count = Math.min(members.length, Math.ceil(wanted / (groups.length - place)));
    wanted -= count;
    return Array.from({ length: count }, (_, i) => {
      const row = members[Math.floor((i * members.length) / count)]!;
      return { path: join(folder, row.path), class: row.class, frameCount: Number(row.frames) };
    });
  });
}

export function droneClip(settings: Settings, sensor: Sensor): Clip {
  const clips = halmstadClips({ ...settings, clipCount: 4 }, sensor);
  return clips.find((clip) => clip.class === 'drone') ?? clips[0]!;
}
