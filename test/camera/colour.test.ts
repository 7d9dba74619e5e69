// The colour networks beside the tracker: photos, near objects and overlapping boxes.
import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { loadCameraModel, shippedCameraModel } from '../../src/camera/model.js';
import { withoutOverlaps } from '../../src/camera/overlaps.js';
import { distinctFinds, scaledSize } from '../../src/camera/whole-frame/finder.js';
import { readColourModel } from '../../src/camera/whole-frame/model.js';
import { centreOf, contains, intersectionOverUnion } from '../../src/core/box.js';
import { detect } from '../../src/index.js';
import { loadDataset } from '../../src/lab/index.js';
import { filmByHand } from '../../src/lab/simulation/hand-held.js';
import { openVideo } from '../../src/sources/video.js';
import { describeWithRealData, realData } from '../shared-data.js';
import { collect, scratchFolder } from '../sources/media.js';
import { drone, followed, sky, wandering, watch } from './sky.js';

const at = scratchFolder();
const model = await loadCameraModel(undefined, 'visible');
const daytime = (flights, changes) => sky(flights, { sensor: 'visible', ...changes });
const box = (x, y, width, height = width) => ({ x, y, width, height });
const scored = (where, score) => ({ box: where, scores: [score, 0, 0, 0] });

describe('a simulated photo', () => {
  test.each([
    [640, 480, 90],
    [3840, 2160, 26],
  ])('of %ix%i shows a drone %i pixels wide', async (width, height, spanPixels) => {
    const frames = daytime([drone(() => ({ x: 0.6 * width, y: 0.25 * height }), spanPixels)], {
      width,
      height,
      seconds: 0.01,
    });
    const { detections, incidents } = await watch(frames, {}, model);
    expect(detections).toMatchObject([{ class: 'drone', frame: 0, track: 1 }]);
    expect(contains(detections[0].box, centreOf(frames[0].labels[0].box))).toBe(true);
    expect(incidents).toMatchObject([{ tracks: [1] }]);
  });

  test('of an empty sky shows nothing', async () => {
    expect(await watch(daytime([], { seconds: 0.01 }), {}, model)).toMatchObject({ detections: [], incidents: [] });
  });
});

test('a near, simulated drone is one box in a frame and one incident', async () => {
  const frames = daytime([drone((time) => ({ x: 2 * wandering(time).x, y: 140 }), 110)], {
    width: 640,
    height: 512,
    frameRateHz: 15,
  });
  const found = await watch(frames, {}, model);
  expect(found.incidents).toHaveLength(1);
  expect(followed(frames, found).share).toBeGreaterThan(0.7);
  expect(new Set(found.detections.map(({ frame }) => frame)).size).toBe(found.detections.length);
  expect(found.longestWaitSeconds).toBeLessThanOrEqual(1.001);
});

test("a detector's boxes of one object become one, between those that agree", () => {
  const finds = [
    scored(box(0, 0, 100), 0.8),
    scored(box(10, 0, 100), 0.8),
    scored(box(25, 0, 100), 0.1),
    scored(box(200, 0, 50), 0.3),
  ];
  expect(distinctFinds(finds)).toEqual([
    scored(box(expect.closeTo(5), 0, expect.closeTo(100)), 0.8),
    scored(box(expect.closeTo(200), 0, expect.closeTo(50)), 0.3),
  ]);
});

test('a picture one sliver high is not scaled to a huge width', () => {
  const { width, height } = scaledSize({ width: 4_000_000, height: 16 }, 256 ** 2, 32);
  expect([height, width * height]).toEqual([32, 2 * 256 ** 2]);
});

test('two far birds both stay, but a second box on a large object and the parts of a near one go', () => {
  const birds = [scored(box(0, 0, 24), 0.9), scored(box(12, 0, 24), 0.8)];
  const [large, twin] = [scored(box(100, 0, 80), 0.9), scored(box(150, 0, 80), 0.7)];
  const [near, part] = [scored(box(0, 200, 300), 0.9), scored(box(50, 250, 24), 0.99)];
  expect(withoutOverlaps([...birds, large, twin, part], [near, scored(box(102, 0, 80), 0.99)])).toEqual([
    ...birds,
    large,
    near,
  ]);
});

test("another network's file is refused by name", async () => {
  await expect(readColourModel('close-look', shippedCameraModel('visible'))).rejects.toThrow(
    'a visible model, not a close-look one',
  );
});

// Training photos: these guard the path from file to incident, and say nothing of accuracy.
describeWithRealData('real photos', () => {
  const photo = (name) => realData('photos', 'train', 'images', name);
  const recordsOf = async (path, type) => (await collect(detect(path))).filter((record) => record.type === type);

  test('a drone is boxed and opens an incident with no options, also in black and white', async () => {
    const { labels } = (await loadDataset(realData('photos'), { split: 'train' })).find(({ name }) =>
      name.endsWith('pic_134.jpg'),
    );
    await sharp(photo('pic_134.jpg')).greyscale().linear(0.8).toFile(at('grey.png'));
    for (const path of [photo('pic_134.jpg'), at('grey.png')]) {
      const [best] = await recordsOf(path, 'detection');
      expect(best).toMatchObject({ sensor: 'visible', class: 'drone' });
      expect(intersectionOverUnion(best.box, labels.get(0)[0].box)).toBeGreaterThan(0.5);
      expect(await recordsOf(path, 'incident')).toHaveLength(1);
    }
  });

  test('birds open none', async () => {
    for (const name of readdirSync(photo('.')).sort().slice(0, 8))
      expect(await recordsOf(photo(name), 'incident')).toEqual([]);
  });

  test('a drone that fills a constructed hand-held video opens an incident', async () => {
    for await (const still of await openVideo(photo('pic_134.jpg'), { sensor: 'visible' })) {
      const frames = filmByHand(still, { width: 640, height: 640, frameRateHz: 15, seconds: 5, seed: 1 });
      expect((await watch(frames, {}, model)).incidents).toHaveLength(1);
    }
  });
});
