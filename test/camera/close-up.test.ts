import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLOSE_UP, CLOSE_UP_SIZE, magnify } from '../../src/camera/close-up.js';
import { loadCameraModel, readCameraModel } from '../../src/camera/model.js';
import { exportCamera } from '../../src/lab/camera/train-camera.js';
import { scratchFolder } from '../sources/media.js';
import { drone, followed, model, sky, wandering, watch } from './sky.js';

const at = scratchFolder();
const frames = sky([drone(wandering)]);

/** The shipped model, with a count of what one of its networks is asked. */
function counting(session, input) {
  const counts = { runs: 0 };
  const run = (feeds) => {
    counts.runs += feeds[input].length;
    return model[session].run(feeds);
  };
  return { counts, weights: { ...model, [session]: { ...model[session], run } } };
}

test('a close-up centres a blob between pixels, and keeps its flicker', () => {
  const crop = (x, height) => ({
    width: 40,
    height: 40,
    pixels: Uint8ClampedArray.from(
      { length: 1600 },
      (_, at) => 50 + height * Math.exp(-(((at % 40) + 0.5 - x) ** 2 + (Math.floor(at / 40) + 0.5 - 20) ** 2) / 4),
    ),
    pixelSize: 1,
    centre: { x, y: 20 },
    spreadPixels: 1.4,
  });
  const out = new Float32Array(CLOSE_UP_SIZE);
  expect(magnify([crop(17.3, 200), crop(22.8, 100), crop(20, 200), crop(19.5, 200)], out)).toBe(1);
  const pixel = (frame, x) => out[(frame * CLOSE_UP.side + 16) * CLOSE_UP.side + x];
  for (const frame of [0, 1, 2, 3]) expect(pixel(frame, 12)).toBeCloseTo(pixel(frame, 19), 1);
  expect(pixel(1, 16) / pixel(0, 16)).toBeCloseTo(0.5, 1);
});

test('close-ups are taken a few times a second at any frame rate, and have a say in the class', async () => {
  const taken = [];
  for (const frameRateHz of [10, 60]) {
    const { counts, weights } = counting('closeUpSession', 'magnifications');
    await watch(sky([drone(wandering)], { frameRateHz }), {}, weights);
    taken.push(counts.runs);
  }
  expect(Math.min(...taken)).toBeGreaterThan(8);
  expect(Math.max(...taken)).toBeLessThan(20);

  const seesBirds = { run: async () => ({ closeUpLogits: Float32Array.of(0, 30, 0, 0) }) };
  const found = await watch(frames, {}, { ...model, closeUpSession: seesBirds });
  expect(followed(frames, found).hits.at(-1).class).toBe('bird');
  expect(found.incidents).toEqual([]);
});

test('a model with no close-up network detects as the tracker alone does', async () => {
  const shipped = await readCameraModel();
  writeFileSync(at('earlier.onnx'), exportCamera('thermal', shipped.weights(), shipped.metadata, false));
  const earlier = await loadCameraModel(at('earlier.onnx'));
  expect(earlier.metadata.preprocessing).not.toHaveProperty('closeUp');
  const found = await watch(frames, {}, earlier);
  expect(found.incidents).toHaveLength(1);
  expect(found).toEqual(await watch(frames, { recipe: 'tracker-alone' }));
  expect(found).not.toEqual(await watch(frames));
});

test('between searches a clear track is followed in every frame without the patch network', async () => {
  const ask = async (recipe) => {
    const { counts, weights } = counting('patchSession', 'pixelSizes');
    return { share: followed(frames, await watch(frames, { recipe }, weights)).share, patches: counts.runs };
  };
  const [byBlob, byNetwork] = [await ask('default'), await ask('no-blob-following')];
  expect(byBlob.share).toBeGreaterThanOrEqual(byNetwork.share);
  expect(byNetwork.patches - byBlob.patches).toBeGreaterThan(frames.length / 2);
});

test('a near target gets no close-up', async () => {
  const { counts, weights } = counting('closeUpSession', 'magnifications');
  expect((await watch(sky([drone(wandering, 60)]), {}, weights)).incidents).toHaveLength(1);
  expect(counts.runs).toBe(0);
});
