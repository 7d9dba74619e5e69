import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { retentionSchema } from '../../../src/station/store/retention.js';
import { Store } from '../../../src/station/store/store.js';
import type { StationIncident } from '../../../src/station/types.js';

export const START = 1_800_000_000;

/** An ended incident of ten seconds, seen as track 3 of each source. */
export function incident(id, { sources = { roof: 'thermal' }, ...changes } = {}): StationIncident {
  const { startSeconds = START, score = 0.9 } = changes;
  const lastSeconds = startSeconds + 10;
  return {
    type: 'incident',
    id,
    state: 'ended',
    startSeconds,
    alertedSeconds: startSeconds + 0.5,
    endSeconds: lastSeconds,
    score,
    sensors: [...new Set(Object.values(sources))],
    tracks: [3],
    reasons: Object.keys(sources).map((source) => `${source} track 3`),
    witnesses: Object.entries(sources).map(([source, sensor]) => ({
      source,
      sensor,
      track: 3,
      sinceSeconds: startSeconds,
      lastSeconds,
      score,
    })),
    isLate: false,
    bearings: [],
    position: undefined,
    ...changes,
  };
}

export function cue(timeSeconds, changes = {}) {
  const box = { x: 10, y: 20, width: 8, height: 6 };
  const sensed = { sensor: 'thermal', source: 'roof', sinceSeconds: START, timeSeconds, track: 3, box };
  return { ...sensed, scores: { drone: 0.9, bird: 0.05 }, ...changes };
}

export function source(name, changes = {}) {
  const counts = { readCount: 100, droppedCount: 2, restartCount: 1 };
  return { name, sensor: 'thermal', status: 'seeing', sinceSeconds: START, ...counts, ...changes };
}

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function openStore(folder = newFolder(), retention = {}) {
  const store = Store.open(folder, retentionSchema.parse(retention));
  onTestFinished(() => store.close());
  const addFile = (id, name, content, changes = {}) => {
    const path = `media/${id}/${name}`;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    const kind = name.endsWith('.jpg') ? 'snapshot' : 'clip';
    const { startSeconds } = store.incident(id);
    const media = { kind, source: 'roof', sensor: 'thermal', path, byteCount: content.length, startSeconds };
    store.addMedia(id, { ...media, ...changes });
    return join(folder, path);
  };
  return { store, folder, addFile };
}
