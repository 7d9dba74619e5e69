import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprint, loadDataset } from '../../../src/lab/datasets/index.js';
import { describeWithRealData, realData } from '../../shared-data.js';
import { groundTruthFile } from './mat-writer.js';
import { folderWith } from './scratch.js';

const labels = groundTruthFile([{ DRONE: [[1, 1, 5, 5]] }]);
const clips = (...names) =>
  Object.fromEntries(
    names.flatMap((name) => [
      [`Video_IR/${name}.mp4`, name],
      [`Video_IR/${name}_LABELS.mat`, labels],
    ]),
  );

test('without clips.csv, each class splits 60/40, the same from either folder', async () => {
  const numbered = (stem, count) => Array.from({ length: count }, (_, place) => `IR_${stem}_00${place}`);
  const root = folderWith(clips(...numbered('DRONE', 10), ...numbered('BIRD', 5)));
  const train = await loadDataset(root, { split: 'train' });
  expect(train.map(({ name }) => name.split('_')[1])).toEqual([...Array(3).fill('BIRD'), ...Array(6).fill('DRONE')]);
  expect(await loadDataset(join(root, 'Video_IR'), { split: 'train' })).toEqual(train);
  expect(train[0].distance).toBeUndefined();
});

test.each([
  'clip,split,distance,drone_scene\nA,train,close,field\nB,test,,\n',
  '\uFEFFMy clips;;\r\n\r\nClip;Split ;Distance;Drone scene\r\n"A"; Train;close;field\n;;;\r\nB;test\r\n',
])('clips.csv gives split, distance and scene: %j', async (table) => {
  const root = folderWith({ ...clips('A', 'B'), 'clips.csv': table });
  expect(await loadDataset(root, { scene: 'field' })).toMatchObject([{ name: 'A', split: 'train', distance: 'close' }]);
  await expect(loadDataset(root, { split: 'val' })).rejects.toThrow('no split "val"; it has test, train');
});

test.each([
  [{ 'Video_IR/B.mp4': '' }, /B_LABELS.mat: no such file/],
  [{ 'Video_IR/B_LABELS.mat': labels }, /B_LABELS.mat: its .mp4 video is missing/],
  [{ 'Video_IR/A_LABELS.mat': '' }, /A_LABELS.mat: cannot read the labels/],
  [{ 'clips.csv': 'clip,split\nB,train' }, /no split for A/],
  [{ 'clips.csv': 'clip,split\nA,train\nA,test' }, /A is listed twice/],
])('an incomplete dataset is refused: %#', async (files, cause) => {
  await expect(loadDataset(folderWith({ ...clips('A'), ...files }))).rejects.toThrow(cause);
});

test('a label file past the size limit is refused unread', async () => {
  const root = folderWith(clips('A'));
  truncateSync(join(root, 'Video_IR/A_LABELS.mat'), 65 * 2 ** 20);
  await expect(loadDataset(root)).rejects.toThrow(/limit of 64 MiB/);
});

test('a fingerprint is the hash of a file, or of the frames of a folder', async () => {
  const root = folderWith({ 'a.mp4': 'abc', 'frames/2.png': 'a', 'frames/10.png': 'bc', 'frames/notes.txt': 'x' });
  const expected = createHash('sha256').update('abc').digest('hex');
  expect(await fingerprint({ path: join(root, 'a.mp4') })).toBe(expected);
  expect(await fingerprint({ path: join(root, 'frames') })).toBe(expected);
});

describeWithRealData('the Halmstad dataset', () => {
  test('every thermal and visible box equals what SciPy decoded', async () => {
    const table = execFileSync('xz', ['-dc', realData('halmstad/boxes.csv.xz')], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    const expected = new Map();
    for (const row of table.trim().split(/\r?\n/).slice(1)) {
      const [clip, frame, name, ...box] = row.split(',');
      if (!expected.has(clip)) expected.set(clip, []);
      expected.get(clip).push({ key: `${frame} ${name}`, box: box.map(Number) });
    }
    const recordings = [
      ...(await loadDataset(realData('halmstad'))),
      ...(await loadDataset(realData('halmstad/Video_V'))),
    ];
    expect(recordings.map(({ name }) => name).sort()).toEqual([...expected.keys()].sort());
    for (const { name, labels } of recordings) {
      const found = [...labels].flatMap(([frame, present]) => present.map((label) => ({ frame, ...label })));
      const rows = expected.get(name);
      expect(found.map((label) => `${label.frame} ${label.class}`).join(), name).toBe(
        rows.map(({ key }) => key).join(),
      );
      const errors = found.flatMap(({ box }, row) =>
        [box.x, box.y, box.width, box.height].map((value, place) => Math.abs(value - rows[row].box[place])),
      );
      // The table is rounded to two decimals.
      expect(Math.max(...errors), name).toBeLessThan(0.00501);
    }
  });
});
