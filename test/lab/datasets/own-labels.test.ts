import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { loadDataset } from '../../../src/lab/datasets/index.js';
import { cocoLines, motLines } from '../../../src/outputs/result-formats.js';
import { describeWithRealData, realData } from '../../shared-data.js';
import { folderWith, label, picture } from './scratch.js';

const drone = label('drone', 75, 12.5, 50, 25);
const load = (files, options) => loadDataset(folderWith(files), options);
const brief = (recordings) => recordings.map(({ name, split, labels }) => [name, split, ...labels.values()]);

async function written(lines, detections) {
  let text = '';
  for await (const line of lines(detections)) text += line;
  return text;
}

const line = '1 0.5 0.25 0.25 0.25\n';
const yolo = { 'data.yaml': 'train: images\nnames: [Birds, UAV]', 'images/a.png': picture, 'labels/a.txt': line };
const annotation = { image_id: 7, category_id: 2, bbox: [75, 12.5, 50, 25] };
const coco = (changes) => ({
  images: [{ id: 7, file_name: 'a.png', width: 200, height: 100 }],
  annotations: [annotation],
  categories: [
    { id: 0, name: 'unused' },
    { id: 2, name: 'Drone' },
  ],
  ...changes,
});
const mot = {
  'img1/1.png': picture,
  'img1/2.png': picture,
  'gt/labels.txt': 'bird\ndrone',
  'gt/gt.txt': '2,5,75,12.5,50,25,1,2,1',
};

describe('YOLO', () => {
  test("Roboflow's layout, with a polygon and a picture without targets", async () => {
    const recordings = await load({
      'data.yaml': "train: ../train/images\nval: ../valid/images\nnc: 2\nnames: ['bird', 'drone']",
      'train/images/a.png': picture,
      'train/images/b.png': picture,
      'train/labels/a.txt': line,
      'valid/images/a.png': picture,
      'valid/labels/a.txt': '\uFEFF1 0.375 0.125 0.625 0.125\t0.5 0.375\r\n\r\n',
    });
    expect(brief(recordings)).toEqual([
      ['train/images/a.png', 'train', [drone]],
      ['train/images/b.png', 'train', []],
      ['valid/images/a.png', 'val', [drone]],
    ]);
  });

  test.each([
    [
      'numbered names and a list',
      { ...yolo, 'data.yaml': 'path: /elsewhere\ntrain: t.txt\ntest:\nnames:\n  1: uav', 't.txt': 'data/images/a.png' },
    ],
    [
      'key points',
      { ...yolo, 'data.yaml': `${yolo['data.yaml']}\nkpt_shape: [1, 2]`, 'labels/a.txt': '1 0.5 0.25 0.25 0.25 0 0' },
    ],
    ['classes.txt', { 'classes.txt': 'bird\ndrone\n', 'a.png': picture, 'a.txt': line }],
  ])('%s', async (_, files) => {
    expect((await load(files)).map(({ labels }) => labels.get(0))).toEqual([[drone]]);
  });

  test('scales by the displayed size of a turned photo', async () => {
    const turned = await sharp(picture).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const [{ labels }] = await load({ 'a.jpg': turned, 'a.txt': line }, { classes: { 1: 'drone' } });
    expect(labels.get(0)).toEqual([label('drone', 37.5, 25, 25, 50)]);
  });
});

describe('COCO', () => {
  test.each([
    [{ 'valid/_annotations.coco.json': coco(), 'valid/a.png': picture }, 'valid/a.png', 'val'],
    [{ 'annotations/instances_Train.json': coco(), 'images/Train/a.png': picture }, 'images/Train/a.png', 'train'],
    [{ 'labels.json': coco(), 'data/a.png': picture }, 'data/a.png', undefined],
  ])('finds the images of layout %#', async (files, name, split) => {
    expect(brief(await load(files))).toEqual([[name, split, [drone]]]);
  });

  test('a crowd is an ignored region', async () => {
    const [still] = await load({ 'a.json': coco({ annotations: [{ ...annotation, iscrowd: 1 }] }), 'a.png': picture });
    expect([still.labels.get(0), still.ignored.get(0)]).toEqual([[], [drone.box]]);
  });

  test("a video's frames are one recording, and the results of detect serve as its annotations", async () => {
    const annotations = JSON.parse(await written(cocoLines, [{ ...drone, frame: 2, track: 3, score: 0.9 }]));
    const images = [0, 2].map((id) => ({ id, file_name: `clip\\${id}.png`, video_id: 1 }));
    const frames = { 'clip/0.png': picture, 'clip/1.png': picture, 'clip/2.png': picture };
    const recordings = await load({
      'a.json': { images, annotations, categories: [{ id: 1, name: 'drone' }] },
      ...frames,
    });
    expect(recordings.map(({ name, labels }) => [name, ...labels])).toEqual([
      ['clip', [0, []], [2, [{ ...drone, track: 3 }]]],
    ]);
  });
});

describe('MOTChallenge', () => {
  test("CVAT's export counts pixels from 0 and can ignore a box", async () => {
    const [{ labels, ignored }] = await load({ ...mot, 'gt/gt.txt': `${mot['gt/gt.txt']}\n1,6,75,12.5,50,25,0,1,1` });
    expect([...labels]).toEqual([
      [0, []],
      [1, [{ ...drone, track: 5 }]],
    ]);
    expect([...ignored]).toEqual([[0, [drone.box]]]);
  });

  test('frames play at the stated rate', async () => {
    expect(await load({ ...mot, 'seqinfo.ini': '[Sequence]\nframeRate=9' })).toMatchObject([{ frameRateHz: 9 }]);
  });

  test('as a European spreadsheet saves it', async () => {
    const text = 'sep=;\r\nframe;id;x;y;w;h\r\n2;5;75;"12,5";50;25;1;2;1;\r\n;;;\r\n';
    expect(brief(await load({ ...mot, 'gt/gt.txt': text }))[0].slice(2)).toEqual([[], [{ ...drone, track: 5 }]]);
  });

  test('the results of detect read back, beside a video', async () => {
    const files = {
      'test/one/seqinfo.ini': '[Sequence]\r\nseqLength = 3 ; frames\r\n',
      'test/one/clip.mp4': '',
      'test/one/gt/gt.txt': await written(motLines, [{ ...drone, frame: 1, track: 3, score: 0.9 }]),
    };
    await expect(load(files)).rejects.toThrow('--classes "unnamed=drone"');
    expect(brief(await load(files, { classes: { unnamed: 'drone' } }))).toEqual([
      ['test/one', 'test', [], [{ ...drone, track: 3 }], []],
    ]);
  });
});

test('classes can be renamed and ignored', async () => {
  const files = {
    ...yolo,
    'data.yaml': 'train: images\nnames: [car, DJI]',
    'labels/a.txt': `${line}0 0.1 0.1 0.1 0.1`,
  };
  await expect(load(files)).rejects.toThrow(/a.txt, line 1: unknown class "DJI".*--classes "DJI=drone"/);
  expect((await load(files, { classes: { dji: 'drone', car: 'ignore' } }))[0].labels.get(0)).toEqual([drone]);
});

test.each([
  [{ 'a.png': picture }, /found no recordings/],
  [{ ...yolo, 'labels/a.txt': '1 100 25 50 25' }, /line 1: coordinates must be scaled/],
  [{ ...yolo, 'labels/a.txt': '1 0,5 0,2 0,2 0,2' }, /"0,5" is not a number/],
  [{ ...yolo, 'labels/a.txt': '1 0.5 0.2 0.2 0.2 0.9' }, /expected a class, then/],
  [{ ...yolo, 'labels/a.txt': '2 0.5 0.2 0.2 0.2' }, /class 2 is not in the list/],
  [{ ...yolo, 'labels/a.txt': Buffer.from(`\uFEFF${line}`, 'utf16le') }, /save it as UTF-8/],
  [
    { ...yolo, 'data.yaml': `${yolo['data.yaml']}\nval: more`, 'more/b.png': picture },
    /no picture here has a label file/,
  ],
  [{ ...yolo, 'images/a.png': '' }, /a.png: the file is empty/],
  [{ 'a.json': coco() }, /cannot find the image "a.png"/],
  [
    { 'a.json': coco({ images: [{ id: 7, file_name: 'a.png', width: 400, height: 200 }] }), 'a.png': picture },
    /labelled at 400x200/,
  ],
  [{ 'a.json': coco({ images: [] }) }, /names image 7/],
  [
    { 'a.json': coco({ annotations: [{ ...annotation, bbox: [1, 2, 0, 4] }] }) },
    /annotations.0.bbox.2: the box has no area/,
  ],
  [{ 'a.coco.json': '[]' }, /list of results/],
  [{ ...mot, 'gt/gt.txt': '0,1,1,1,1,1,1,1,1' }, /frame number is 0/],
  [{ ...mot, 'gt/gt.txt': '3,1,1,1,1,1,1,1,1' }, /from 1 to 2/],
  [{ ...mot, 'seqinfo.ini': 'seqLength=9' }, /holds 2 frames/],
])('names fault %#', async (files, cause) => {
  await expect(load(files)).rejects.toThrow(cause);
});

test.each([
  ['data.yaml', yolo],
  ['labels/a.txt', yolo],
  ['gt/gt.txt', mot],
  ['a.json', { 'a.json': JSON.stringify(coco()), 'a.png': picture }],
])('a mangled %s gives sound boxes or a one-line message', async (name, files) => {
  const root = folderWith(files);
  const text = files[name];
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(4),
    fc.string({ unit: fc.constantFrom(...'019-.e, \n\0:*&[]{}"/'), maxLength: 3 }),
  );
  const property = fc.asyncProperty(edit, ([at, cut, added]) => {
    writeFileSync(join(root, name), text.slice(0, at) + added + text.slice(at + cut));
    return loadDataset(root).then(
      (recordings) =>
        recordings
          .flatMap(({ labels }) => [...labels.values()].flat())
          .every(({ box }) => Number.isFinite(box.x) && box.width > 0),
      (error) => error instanceof InputError && !error.message.includes('\n'),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 250 });
});

describeWithRealData('real photos', () => {
  test('load with both classes and both splits', async () => {
    const stills = await loadDataset(realData('photos'));
    expect(new Set(stills.map(({ split }) => split))).toEqual(new Set(['train', 'test']));
    expect(new Set(stills.flatMap(({ labels }) => labels.get(0).map((label) => label.class)))).toEqual(
      new Set(['bird', 'drone']),
    );
  });
});
