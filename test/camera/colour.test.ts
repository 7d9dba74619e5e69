// The colour networks beside the tracker: photos, near objects and overlapping boxes.
import { readdirSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { loadCameraModel, shippedCameraModel } from '../../src/camera/model.js';
import { withoutOverlaps } from '../../src/camera/overlaps.js';
import { distinctFinds, scaledSize } from '../../src/camera/whole-frame/finder.js';
import { readColourModel } from '../../src/camera/whole-frame/model.js';
import { intersectionOverUnion } from '../../src/core/box.js';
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
  const photoOf = (width, height, spanPixels) =>
    daytime([drone(() => ({ x: 0.6 * width, y: 0.25 * height }), spanPixels)], { width, height, seconds: 0.01 });

  test('of a near drone opens an incident', async () => {
    const [photo] = photoOf(640, 480, 90);
    const { detections, incidents } = await watch([photo], {}, model);
    expect(detections).toMatchObject([{ class: 'drone', frame: 0, track: 1 }]);
    expect(intersectionOverUnion(detections[0].box, photo.labels[0].box)).toBeGreaterThan(0.5);
    expect(incidents).toMatchObject([{ tracks: [1] }]);
  });

  // Seen from the side, a small drone of rods has much the outline of an airplane of rods, so the class is left open.
  test('in 4K does not lose a target of 26 pixels', async () => {
    const [photo] = photoOf(3840, 2160, 26);
    const { detections } = await watch([photo], {}, model);
    expect(detections).toHaveLength(1);
    expect(intersectionOverUnion(detections[0].box, photo.labels[0].box)).toBeGreaterThan(0.5);
  });

  test('of an empty sky shows nothing', async () => {
    expect(await watch(daytime([], { seconds: 0.01 }), {}, model)).toMatchObject({ detections: [], incidents: [] });
  });
});

test('near, simulated drones keep one box and one track each, and most open an incident', async () => {
  let incidents = 0;
  for (const seed of [1, 2, 3, 4, 5]) {
    const flight = drone((time) => ({ x: 2 * wandering(time).x, y: 140 }), 110);
    const frames = daytime([flight], { width: 640, height: 512, frameRateHz: 15, seed });
    const found = await watch(frames, {}, model);
    expect(followed(frames, found)).toMatchObject({ share: expect.toSatisfy((share) => share > 0.7), tracks: [1] });
    expect(new Set(found.detections.map(({ frame }) => frame)).size).toBe(found.detections.length);
    expect(found.longestWaitSeconds).toBeLessThanOrEqual(1.001);
    incidents += found.incidents.length;
  }
  expect(incidents).toBeGreaterThanOrEqual(3);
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
    'a model for visible, not for the close-look network',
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
