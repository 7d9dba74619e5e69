// The shipped colour weights on simulated skies and on real footage.
import { describe, expect, test } from 'vitest';
import { loadCameraModel, readCameraModel, shippedCameraModel } from '../../src/camera/model.js';
import { filmByHand } from '../../src/lab/simulation/hand-held.js';
import { openVideo } from '../../src/sources/video.js';
import { describeWithRealData, realData } from '../shared-data.js';
import { drone, followed, sky, wandering, watch } from './sky.js';

const model = await loadCameraModel(undefined, 'visible');
const daytime = (flights, changes = {}) => sky(flights, { sensor: 'visible', seconds: 3, ...changes });

async function expectOneDrone(frames) {
  const found = await watch(frames, {}, model);
  const { share, tracks } = followed(frames, found);
  expect(tracks).toHaveLength(1);
  expect(share).toBeGreaterThan(0.85);
  expect(found.incidents).toMatchObject([{ tracks, sensors: ['visible'] }]);
  expect(new Set(found.detections.map(({ sensor }) => sensor))).toEqual(new Set(['visible']));
}

describe('a drone keeps one track and opens one incident', () => {
  test.each([14, 30])('when it is %i pixels wide', async (spanPixels) => {
    await expectOneDrone(daytime([drone(wandering, spanPixels)]));
  });

  test('when it is paler than the sky', async () => {
    const inverted = (frame) => ({ ...frame, pixels: frame.pixels.map((level) => 255 - level) });
    await expectOneDrone(daytime([drone(wandering, 20)]).map(inverted));
  });

  test('under a panning camera', async () => {
    const path = (time) => ({ x: 200 + 10 * time, y: wandering(time).y });
    await expectOneDrone(daytime([drone(path, 20)], { panPixelsPerSecond: 45 }));
  });

  test('when it is 12 pixels wide in 1080p', async () => {
    await expectOneDrone(daytime([drone(wandering, 12)], { width: 1920, height: 1080, frameRateHz: 10 }));
  });
});

test.each(['bird', 'airplane', 'helicopter'])('a passing %s is followed and opens no incident', async (name) => {
  const frames = daytime([{ class: name, spanPixels: 24, path: (time) => ({ x: 30 + 80 * time, y: 80 }) }]);
  const found = await watch(frames, {}, model);
  expect(followed(frames, found).share).toBeGreaterThan(0.7);
  expect(found.incidents).toEqual([]);
});

test.each([1, 2, 3])('trees and a mast, filmed by hand, open no incident (%i)', async (seed) => {
  const [still] = daytime([], { width: 400, height: 320, seconds: 0.01, seed });
  const frames = filmByHand(still, { width: 340, height: 272, frameRateHz: 15, seconds: 5, seed });
  expect(await watch(frames, {}, model)).toMatchObject({ incidents: [], health: [] });
});

test("a model says which camera it is for, and is refused for the other's", async () => {
  expect((await readCameraModel(shippedCameraModel('visible'))).sensor).toBe('visible');
  await expect(readCameraModel(shippedCameraModel('thermal'), 'visible')).rejects.toThrow(
    'a model for thermal, not for a visible camera',
  );
});

describeWithRealData('the colour detector on real footage', () => {
  // Training clips: this guards the path from file to incident, and says nothing of accuracy.
  test.each([
    ['DRONE_030', 1],
    ['BIRD_017', 0],
    ['AIRPLANE_003', 0],
    ['HELICOPTER_002', 0],
  ])('%s opens %i incidents', async (name, count) => {
    const video = await openVideo(realData('halmstad', 'Video_V', `V_${name}.mp4`), { sensor: 'visible' });
    const { incidents, detections } = await watch(video, {}, model);
    expect(incidents).toHaveLength(count);
    expect(detections.filter((one) => name.startsWith(one.class.toUpperCase())).length).toBeGreaterThan(200);
  });
});
