// The shipped weights on simulated skies.
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RECIPES } from '../../src/camera/recipes.js';
import { openVideo } from '../../src/sources/video.js';
import { ffmpeg, scratchFolder } from '../sources/media.js';
import { drone, followed, sky, wandering, watch } from './sky.js';

async function expectOneDrone(frames, options = {}) {
  const found = await watch(frames, options);
  const { share, tracks } = followed(frames, found);
  expect(tracks).toHaveLength(1);
  expect(share).toBeGreaterThan(0.85);
  expect(found.incidents).toMatchObject([{ tracks }]);
  return found;
}

const plain = sky([drone(wandering)]);

describe('a drone keeps one track and opens one incident', () => {
  test('within a second, looking no further ahead than that', async () => {
    const { incidents, longestWaitSeconds, health } = await expectOneDrone(plain);
    expect(incidents[0].alertedSeconds).toBeLessThanOrEqual(1);
    expect(longestWaitSeconds).toBeLessThanOrEqual(1 + 1e-9);
    expect(health).toEqual([]);
  });

  test.each([
    ['through a dead-still hover', (time) => wandering(Math.min(time, 1.5)), { seconds: 10 }],
    [
      'through a right-angled turn',
      (time) => ({ x: 30 + 100 * Math.min(time, 2), y: 160 - 60 * Math.max(0, time - 2) }),
      {},
    ],
    ['through a turn on the spot', (time) => ({ x: 250 - 100 * Math.abs(time - 2), y: 90 + 5 * Math.sin(time) }), {}],
    [
      'through a second out of sight',
      (time) => (time > 1.5 && time < 2.5 ? undefined : wandering(time)),
      { seconds: 5 },
    ],
    ['at 9 frames a second', wandering, { frameRateHz: 9 }],
    ['at 60 frames a second', wandering, { frameRateHz: 60 }],
    ['under a panning camera', (time) => ({ x: 200 + 10 * time, y: wandering(time).y }), { panPixelsPerSecond: 45 }],
    ['in an odd-sized picture', wandering, { width: 641, height: 479 }],
  ])('%s', async (_, path, changes) => {
    await expectOneDrone(sky([drone(path)], changes));
  });

  test.each([8, 30, 80])('when it is %i pixels wide', async (spanPixels) => {
    await expectOneDrone(sky([drone(wandering, spanPixels)]));
  });

  test('in 16 bits with a narrow range and a stuck pixel', async () => {
    const widen = (pixels) => Uint16Array.from(pixels, (value, at) => (at === 9000 ? 65_535 : 7000 + 2 * value));
    await expectOneDrone(plain.map((frame) => ({ ...frame, pixels: widen(frame.pixels) })));
  });

  test.each(Object.keys(RECIPES).filter((name) => !/published$|dsdem|literal/.test(name)))(
    'with the recipe %s',
    async (recipe) => {
      await expectOneDrone(plain, { recipe });
    },
  );
});

test('DSDEM as published finds a drone', async () => {
  expect((await watch(plain, { recipe: 'published' })).incidents).toHaveLength(1);
});

test('black-hot gives the boxes and scores of white-hot', async () => {
  const white = await watch(plain);
  const black = await watch(plain.map((frame) => ({ ...frame, pixels: frame.pixels.map((value) => 255 - value) })));
  expect(black.detections).toHaveLength(white.detections.length);
  black.detections.forEach(({ score, box }, index) => {
    expect(score).toBeCloseTo(white.detections[index].score, 2);
    expect(box.x).toBeCloseTo(white.detections[index].box.x, 1);
  });
});

test('a target two pixels wide is tracked', async () => {
  const frames = sky([drone(wandering, 2.5)]);
  const { share, tracks } = followed(frames, await watch(frames, { minScore: 0.2 }));
  expect(share).toBeGreaterThan(0.85);
  expect(tracks).toHaveLength(1);
});

test('a drone and a bird keep their tracks when they cross', async () => {
  const bird = { class: 'bird', spanPixels: 13, path: (time) => ({ x: 260 - 50 * time, y: 70 + 10 * time }) };
  const frames = sky([drone((time) => ({ x: 60 + 50 * time, y: 110 - 10 * time })), bird]);
  const found = await watch(frames);
  const apart = frames.filter(({ timeSeconds }) => Math.abs(timeSeconds - 2) > 0.3);
  const [first, second] = [followed(apart, found, 1), followed(apart, found, 2)];
  expect([first.tracks.length, second.tracks.length]).toEqual([1, 1]);
  expect([first.hits.at(-1).class, second.hits.at(-1).class]).toEqual(['drone', 'bird']);
  expect(found.incidents).toMatchObject([{ tracks: first.tracks }]);
});

test('a track does not jump to something far away', async () => {
  const frames = sky([
    drone((time) => (time < 2 ? wandering(time) : undefined)),
    drone((time) => (time >= 2 ? { x: 270 - 9 * time, y: 30 + 4 * time } : undefined)),
  ]);
  const found = await watch(frames);
  expect(followed(frames, found, 2).tracks).toEqual([followed(frames, found, 1).tracks[0] + 1]);
  expect(found.incidents).toHaveLength(1);
});

test('a still is judged on its own', async () => {
  const { detections } = await watch([{ ...plain[40], index: 0, timeSeconds: 0 }]);
  expect(detections).toMatchObject([{ frame: 0, class: 'drone', track: 1 }]);
});

describe('no incident opens', () => {
  test.each([0, 45])('on an empty scene, panning at %i pixels a second', async (panPixelsPerSecond) => {
    expect(await watch(sky([], { panPixelsPerSecond }))).toMatchObject({ detections: [], incidents: [], health: [] });
  });

  test.each(['bird', 'airplane', 'helicopter'])('for a %s', async (name) => {
    const classes = [];
    for (const seed of [5, 6, 7]) {
      const frames = sky([{ class: name, spanPixels: 22, path: (time) => ({ x: 40 + 40 * time, y: 80 - 3 * time }) }], {
        seed,
      });
      const found = await watch(frames);
      expect(found.incidents).toEqual([]);
      classes.push(followed(frames, found).hits.at(-1).class);
    }
    // A bird that hardly beats its wings can be taken for a drone, though not surely enough to alarm.
    expect(classes.filter((found) => found === name).length).toBeGreaterThanOrEqual(2);
  });
});

describe('health', () => {
  const empty = sky([], { seconds: 8 });
  const at = scratchFolder();
  const still = at('still.raw');
  writeFileSync(still, empty[0].pixels);
  const during = (from, to, change) =>
    empty.map((frame) =>
      frame.timeSeconds >= from && frame.timeSeconds < to ? { ...frame, pixels: change(frame) } : frame,
    );

  test('a frozen picture is reported', async () => {
    const { health } = await watch(during(2, 6, () => empty[60].pixels));
    expect(health).toMatchObject([{ problem: 'frozen', startSeconds: 2, endSeconds: expect.closeTo(6, 1) }]);
  });

  test('so is one with a clock that ticks on over it', async () => {
    const ticking = ({ index }) => empty[60].pixels.slice().fill(index % 2 ? 255 : 0, 320 * 10 + 20, 320 * 10 + 40);
    expect((await watch(during(2, 6, ticking))).health).toMatchObject([{ problem: 'frozen' }]);
  });

  test('so is one that flips between two versions of itself', async () => {
    const versions = [empty[60].pixels, empty[60].pixels.map((value, at) => value + Number(at % 9 === 0))];
    const { health } = await watch(during(2, 6, ({ index }) => versions[index % 2]));
    expect(health).toMatchObject([{ problem: 'frozen' }]);
  });

  test.each([['libx264'], ['mpeg4']])('so is one that %s keeps repainting', async (codec) => {
    ffmpeg(
      [
        '-f',
        'rawvideo',
        '-pix_fmt',
        'gray',
        '-s',
        '320x256',
        '-stream_loop',
        '119',
        '-r',
        '30',
        '-i',
        still,
        '-c:v',
        codec,
        '-pix_fmt',
        'yuv420p',
      ],
      at(`${codec}.mp4`),
    );
    const [fault, ...others] = (await watch(await openVideo(at(`${codec}.mp4`)))).health;
    expect([fault.problem, others]).toEqual(['frozen', []]);
    expect(fault.endSeconds - fault.startSeconds).toBeGreaterThan(3);
  });

  test('a blank picture is reported, even as a still', async () => {
    const blank = during(0, 8, ({ pixels }) => pixels.map(() => 16));
    expect((await watch(blank)).health).toMatchObject([{ problem: 'blank', startSeconds: 0 }]);
    expect((await watch(blank.slice(0, 1))).health).toMatchObject([{ problem: 'blank' }]);
  });

  test('a calibration pause is no fault, nor is a slow camera recorded at a high rate', async () => {
    expect((await watch(during(2, 3, () => empty[60].pixels))).health).toEqual([]);
    expect((await watch(during(0, 8, ({ index }) => empty[index - (index % 6)].pixels))).health).toEqual([]);
  });
});
