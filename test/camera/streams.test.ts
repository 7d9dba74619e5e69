// The shipped weights on simulated skies, as recorders and slow cameras deliver them.
import { describe, expect, test } from 'vitest';
import { CameraDetector, loadCameraModel } from '../../src/camera/detector.js';
import { drone, followed, model, sky, wandering, watch } from './sky.js';

const colourModel = await loadCameraModel(undefined, 'visible');
const later = (frames, seconds) => frames.map((frame) => ({ ...frame, timeSeconds: frame.timeSeconds + seconds }));

describe('a slow camera', () => {
  test.each([1, 2])('at %i frames a second raises the alarm', async (frameRateHz) => {
    const frames = sky([drone((time) => wandering(time / 2))], { frameRateHz, seconds: 8 });
    expect(await watch(frames)).toMatchObject({ incidents: [{ tracks: [1] }], health: [] });
  });

  test('at one frame in 5 s does not vouch for a clear sky', async () => {
    const detector = new CameraDetector(model);
    const problems = [];
    for (const frame of sky([], { frameRateHz: 0.2, seconds: 20 })) problems.push((await detector.push(frame)).problem);
    // A station has seen a single break for itself, and must not go blind again when it ends.
    expect(problems).toEqual([undefined, undefined, 'sparse', 'sparse']);
    expect((await detector.finish()).health).toMatchObject([{ problem: 'sparse', startSeconds: 0, endSeconds: 15 }]);
  });

  test('of 9 Hz, recorded at 30, keeps a fast drone boxed in every frame', async () => {
    const path = (time) => (time < 3 ? undefined : { x: 20 + 130 * (time - 3), y: 90 + 8 * Math.sin(2 * time) });
    const pictures = sky([drone(path)], { frameRateHz: 9, seconds: 5 });
    const frames = Array.from({ length: 150 }, (_, index) => ({
      ...pictures[Math.floor(0.3 * index)],
      index,
      timeSeconds: index / 30,
    }));
    const found = await watch(frames);
    expect(followed(frames, found)).toMatchObject({ share: 1, tracks: [1] });
    expect(found).toMatchObject({ incidents: [{ tracks: [1] }], health: [] });
  });
});

test('a break in the frames is reported, and no track or incident reaches across it', async () => {
  const frames = sky([drone(wandering)], { frameRateHz: 10 });
  const { incidents, health } = await watch([...frames.slice(0, 20), ...later(frames.slice(20), 60)]);
  expect(incidents).toMatchObject([
    { tracks: [1], startSeconds: 0 },
    { tracks: [2], startSeconds: 62 },
  ]);
  expect(health).toMatchObject([{ problem: 'sparse', startSeconds: 1.9, endSeconds: 62 }]);
});

test.each([
  ['half a second', 30, 0.5],
  ['two frames a second apart', 1, 2],
  ['four frames at 2 a second', 2, 2],
])('a recording of %s, too brief for a track to alarm, is judged as it ends', async (_, frameRateHz, seconds) => {
  const airplane = { class: 'airplane', spanPixels: 22, path: wandering };
  expect((await watch(sky([drone(wandering)], { frameRateHz, seconds }))).incidents).toHaveLength(1);
  expect((await watch(sky([airplane], { frameRateHz, seconds }))).incidents).toEqual([]);
});

test('fixtures that have taken every track give way to a drone', async () => {
  const path = (time) => (time < 18 ? undefined : { x: 20 + 40 * (time - 18), y: 150 + 8 * Math.sin(2 * time) });
  const frames = sky([drone(path)], { frameRateHz: 4, seconds: 21 });
  // Each is brighter than the one before, as stars come out, so that each in turn is among the candidates.
  for (const { index, pixels } of frames) {
    for (let lamp = 0; lamp < Math.min(30, 3 * index); lamp++) {
      const centre = 320 * (16 + 18 * Math.floor(lamp / 10)) + 20 + 30 * (lamp % 10);
      for (const y of [-1, 0, 1])
        for (const x of [-1, 0, 1]) pixels[centre + 320 * y + x] += (30 + 2 * lamp) / (1 + x * x + y * y);
    }
  }
  // A patch network that takes every spot with some contrast for a target holds each track for good.
  const run = async (feeds) => {
    const answer = await model.patchSession.run(feeds);
    for (let row = 0; row < feeds.pixelSizes.length; row++) {
      if (feeds.pixelSizes[row] === 1 && feeds.patches[2048 * row + 16 * 32 + 16] > 0.3)
        answer.classLogits[5 * row + 4] = -20;
    }
    return answer;
  };
  const found = await watch(frames, {}, { ...model, patchSession: { run } });
  expect(followed(frames, found).share).toBeGreaterThan(0.85);
});

test('a dark, noisy picture is blank to a colour camera, and a clear sky to a thermal one', async () => {
  const dark = sky([], { frameRateHz: 2 }).map((frame) => ({
    ...frame,
    pixels: frame.pixels.map((level) => level % 9),
  }));
  expect((await watch(dark, {}, colourModel)).health).toMatchObject([{ problem: 'blank', startSeconds: 0 }]);
  expect((await watch(dark)).health).toEqual([]);
});
