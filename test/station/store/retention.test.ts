import { existsSync, mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cue, incident, openStore, START, source } from './incidents.js';

const DAY = 86_400;

function stocked(byteCount) {
  const { store, folder, addFile } = openStore();
  const files = {};
  for (const [place, id] of ['open', 'marked', 'older', 'newer'].entries()) {
    store.save(incident(id, { startSeconds: START + place * 60, state: id === 'open' ? 'open' : 'ended' }));
    for (const name of ['0.mp4', '0.jpg']) files[`${id} ${name}`] = addFile(id, name, 'x', { byteCount });
  }
  store.mark('marked', 'false', '');
  store.addHealth(source('roof'));
  const left = (store) => {
    const { incidents } = store.incidents();
    const onDisk = Object.keys(files).filter((name) => existsSync(files[name]));
    expect(incidents.flatMap(({ media }) => media).length).toBe(onDisk.length);
    return { files: onDisk, records: incidents.map(({ id }) => id).reverse() };
  };
  return { store, folder, left };
}

it('removes by age, media first, and never what is open or marked', async () => {
  const { store, left } = stocked(1);
  await store.prune(START + 29 * DAY);
  expect(left(store).files).toHaveLength(8);
  await store.prune(START + 31 * DAY);
  const files = ['open 0.mp4', 'open 0.jpg', 'marked 0.mp4', 'marked 0.jpg'];
  expect(left(store)).toEqual({ files, records: ['open', 'marked', 'older', 'newer'] });
  expect(store.healthLog().changes).toHaveLength(1);
  await store.prune(START + 366 * DAY);
  expect(left(store)).toEqual({ files, records: ['open', 'marked'] });
  expect(store.healthLog().changes).toEqual([]);
});

it('removes by size no more than it must: clips before snapshots, marked last, records after media', async () => {
  const { store: first, folder, left } = stocked(1e9);
  let before = left(first).files;
  first.close();
  const order = [];
  for (const maxGigabytes of [7.5, 6.5, 5.5, 4.5, 3.5, 2.5]) {
    const { store } = openStore(folder, { maxGigabytes });
    await store.prune(START);
    const { files, records } = left(store);
    order.push(before.filter((name) => !files.includes(name)).join());
    expect(records).toHaveLength(4);
    before = files;
    store.close();
  }
  expect(order).toEqual(['older 0.mp4', 'newer 0.mp4', 'older 0.jpg', 'newer 0.jpg', 'marked 0.mp4', 'marked 0.jpg']);
});

it('gives up unmarked records before marked ones, and hands their room back', async () => {
  const { store, folder } = openStore(undefined, { maxGigabytes: 0.0009 });
  const points = Array.from({ length: 5000 }, (_, place) => cue(START + place));
  for (const [place, id] of ['open', 'marked', 'a', 'b', 'c', 'd'].entries()) {
    store.save(incident(id, { startSeconds: START + place, state: id === 'open' ? 'open' : 'ended' }));
    store.addTrackPoints(id, points);
  }
  store.mark('marked', 'true', '');
  await store.prune(START);
  expect(store.incidents().incidents.map(({ id }) => id)).toEqual(['d', 'marked', 'open']);
  store.close();
  expect(statSync(join(folder, 'lapwing.sqlite')).size).toBeLessThan(0.9e6);

  const tiny = openStore(folder, { maxGigabytes: 1e-9 }).store;
  await tiny.prune(START);
  expect(tiny.incidents().incidents.map(({ id }) => id)).toEqual(['open']);
});

it('clears orphaned media, but not a clip in the making or anything outside media/', async () => {
  const { store, folder, addFile } = openStore();
  const now = Date.now() / 1000;
  store.save(incident('a', { startSeconds: now }));
  mkdirSync(join(folder, 'media/gone'), { recursive: true });
  const known = addFile('a', '0.mp4', 'clip');
  const [orphan, fresh, notes] = ['media/gone/0.mp4', 'media/a/1.mp4', 'notes.txt'].map((path) => join(folder, path));
  for (const path of [orphan, fresh, notes]) writeFileSync(path, 'x');
  for (const path of [known, orphan, notes, join(folder, 'media/gone')]) utimesSync(path, now - DAY, now - DAY);
  await store.prune();
  expect([known, fresh, notes, join(folder, 'media/gone')].map(existsSync)).toEqual([true, true, true, false]);
});

it('goes on past a file that cannot be removed', async () => {
  const { store, folder, addFile } = openStore();
  store.save(incident('a'));
  store.addMedia('a', { kind: 'clip', path: 'media/a', byteCount: 1, startSeconds: START - 1 });
  const clip = addFile('a', '0.mp4', 'clip');
  await store.prune(START + 31 * DAY);
  expect([existsSync(clip), existsSync(join(folder, 'media'))]).toEqual([false, true]);
});

it('can be closed in the middle of a pass', async () => {
  const { store, folder, left } = stocked(1);
  const pass = store.prune(START + 31 * DAY);
  store.close();
  await pass;
  const again = openStore(folder).store;
  await again.prune(START + 31 * DAY);
  expect(left(again).files).toHaveLength(4);
});
