import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadDataset } from '../../../src/lab/datasets/index.js';
import { folderWith, label, picture } from './scratch.js';

const object = (name, [xmin, ymin, xmax, ymax], more = '') =>
  `<object><name>${name}</name>${more}<bndbox><xmin>${xmin}</xmin><ymin>${ymin}</ymin><xmax>${xmax}</xmax><ymax>${ymax}</ymax></bndbox></object>`;
const annotation = (objects, width = 200) =>
  `<annotation><filename>old.jpg</filename><size><width>${width}</width><height>100</height></size>${objects}</annotation>`;
const drone = object('UAV', [11, 21, 40, 30.5]);

it("reads VOC's own layout, with its splits and difficult objects", async () => {
  const root = folderWith({
    'VOC2007/JPEGImages/a.png': picture,
    'VOC2007/JPEGImages/b.png': picture,
    'VOC2007/Annotations/a.xml': `\ufeff<?xml version="1.0"?>\r\n${annotation(drone + object('bird', [0, 1, 5, 5], '<difficult>1</difficult>'))}`,
    'VOC2007/Annotations/b.xml': annotation(''),
    'VOC2007/ImageSets/Main/trainval.txt': 'a\r\n',
    'VOC2007/ImageSets/Main/test.txt': 'b\r\n',
  });
  const [a, b] = await loadDataset(root);
  expect([a.split, a.labels.get(0), a.ignored.get(0)]).toEqual([
    'train',
    [label('drone', 10, 20, 30, 10.5)],
    [{ x: 0, y: 0, width: 5, height: 5 }],
  ]);
  expect([b.split, b.labels.get(0)]).toEqual(['test', []]);
});

it('reads annotations beside their pictures, and passes other XML over', async () => {
  const root = folderWith({ 'valid/a.png': picture, 'valid/a.xml': annotation(drone), 'notes.xml': '<notes/>' });
  expect(await loadDataset(root)).toMatchObject([{ name: 'valid/a.png', split: 'val' }]);
});

it.each([
  [annotation(drone).slice(0, -20), 'not a VOC annotation'],
  ['<labels/>', 'must be <annotation>'],
  [annotation(drone, 400), 'labelled at 400x100'],
  [annotation(object('drone', [9, 9, 2, 20])), 'no area'],
  [annotation(object('drone', ['1,5', 9, 20, 20])), 'xmin'],
  [annotation(object('drone', [0.1, 0.2, 0.4, 0.5])), 'in pixels'],
  [annotation(object('kite', [1, 1, 9, 9])), 'unknown class'],
])('names the fault in %s', async (text, cause) => {
  await expect(loadDataset(folderWith({ 'a.png': picture, 'a.xml': text }))).rejects.toThrow(cause);
});

it("reads one split's folder of a YOLO dataset with the dataset's names", async () => {
  const root = folderWith({
    'data.yaml': 'names: [bird, drone]',
    'test/images/a.png': picture,
    'test/labels/a.txt': '1 0.5 0.5 0.5 0.5',
  });
  const [{ split, labels }] = await loadDataset(join(root, 'test'));
  expect([split, labels.get(0)]).toEqual(['test', [label('drone', 50, 25, 100, 50)]]);
});

it('takes unlabelled pictures one by one, but only when told that they hold no drone', async () => {
  const root = folderWith({ '1.png': picture, '2.png': picture });
  await expect(loadDataset(root)).rejects.toThrow('--drone-free');
  expect(await loadDataset(root, { droneFree: true })).toMatchObject([
    { name: '1.png' },
    { name: '2.png', droneFree: true },
  ]);
});
