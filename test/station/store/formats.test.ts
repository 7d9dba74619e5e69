import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { MIGRATIONS } from '../../../src/station/store/migrations.js';
import { Store } from '../../../src/station/store/store.js';
import { cue, incident, newFolder, openStore, START } from './incidents.js';

function folderWith(sql) {
  const folder = newFolder();
  new Sqlite(join(folder, 'lapwing.sqlite')).exec(sql).close();
  return folder;
}
const dump = (format) => readFileSync(new URL(`format-${format}.sql`, import.meta.url), 'utf8');

it('opens a database of format 1 whole, and goes on in it', () => {
  const { store } = openStore(folderWith(dump(1)));
  const bearing = { source: 'roof', timeSeconds: START + 9, azimuthDegrees: 40, deviationDegrees: 2 };
  const media = { kind: 'clip', source: 'roof', sensor: 'thermal', path: 'media/first/0.mp4', byteCount: 4 };
  expect(store.incident('first')).toEqual({
    ...incident('first', { sources: { roof: 'thermal', yard: 'audio' }, bearings: [bearing] }),
    acknowledgedSeconds: START + 3,
    mark: 'true',
    media: [{ ...media, startSeconds: START, picture: { width: 640, height: 512 } }],
  });
  const ids = (filter) => store.incidents(filter).incidents.map(({ id }) => id);
  expect(ids({})).toEqual(['second', 'first']);
  expect(ids({ source: 'yard', sensor: 'audio', mark: 'true', acknowledged: true, minScore: 0.9 })).toEqual(['first']);
  expect(store.openIncidents()).toMatchObject([{ id: 'second' }]);
  expect(store.trackPoints('first', 'roof')).toMatchObject([{ timeSeconds: START + 1, x: 10, class: 'drone' }]);
  expect(store.actionsOn('first').map(({ action }) => action)).toEqual(['acknowledged', 'marked true']);
  expect(store.healthLog().changes).toEqual([{ time: START, source: 'roof', status: 'blind', problem: 'no frames' }]);
  expect(store.areasOf('roof')).toMatchObject([{ kind: 'mask', name: 'road', points: { length: 3 } }]);

  store.addTrackPoints('second', [cue(START + 61)]);
  store.save({ ...store.incident('second'), state: 'ended' }, 'ended');
  const unsent = store.announcementsAfter(store.cursorOf('webhook'), 10);
  expect(unsent.map(({ id }) => id)).toEqual(['first-ended', 'second-opened', 'second-ended']);
});

it('gives an old database the tables of a new one', () => {
  const schemaIn = (folder) => {
    Store.open(folder).close();
    const sqlite = new Sqlite(join(folder, 'lapwing.sqlite'));
    const schema = sqlite.prepare('SELECT sql FROM sqlite_schema ORDER BY name').pluck().all();
    sqlite.close();
    return schema;
  };
  const fresh = schemaIn(newFolder());
  for (let format = 1; format <= MIGRATIONS.length; format++) expect(schemaIn(folderWith(dump(format)))).toEqual(fresh);
});

it.each([
  [`${dump(1)}; PRAGMA user_version = 999`, /has format 999, from a newer Lapwing/],
  ['CREATE TABLE recipes (name)', /another program's database/],
])('refuses a database that is not for this release, and leaves it untouched (%#)', (sql, message) => {
  const folder = folderWith(sql);
  const before = readFileSync(join(folder, 'lapwing.sqlite'));
  expect(() => Store.open(folder)).toThrow(message);
  expect(readFileSync(join(folder, 'lapwing.sqlite')).equals(before)).toBe(true);
  expect(readdirSync(folder)).toEqual(['lapwing.sqlite']);
});

it('names a damaged database, a folder that is a file, and a folder in use', () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'lapwing.sqlite'), 'not a database, but long enough to have been one'.repeat(9));
  expect(() => Store.open(folder)).toThrow(/lapwing.sqlite: cannot be opened \(file is not a database/);
  expect(() => Store.open(join(folder, 'lapwing.sqlite'))).toThrow(InputError);
  expect(() => Store.open(openStore().folder)).toThrow('another station is using this data folder');
});
