// The colour training recipe, briefly, on simulated clips and backgrounds.
import { mkdirSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { loadCameraModel } from '../../src/camera/model.js';
import { Lens } from '../../src/lab/camera/layers.js';
import { simulateSky, trainCamera } from '../../src/lab/index.js';
import { Canvas } from '../../src/lab/simulation/canvas.js';
import { parseModel } from '../../src/nn/index.js';
import { writeVideo } from '../../src/sources/video.js';
import { scratchFolder } from '../sources/media.js';

const at = scratchFolder();
const empty = { sensor: 'visible', width: 160, height: 128, frameRateHz: 15, seconds: 2, seed: 1, flights: [] };
const recordings = [];

beforeAll(async () => {
  const flights = [{ class: 'drone', spanPixels: 16, path: (time) => ({ x: 40 + 30 * time, y: 45 }) }];
  const frames = [...simulateSky({ ...empty, flights })];
  await writeVideo(at('drone.mp4'), empty, frames);
  const labels = new Map(frames.map((frame) => [frame.index, frame.labels]));
  recordings.push({ name: 'drone', path: at('drone.mp4'), labels });

  mkdirSync(at('backgrounds'));
  await writeVideo(at('backgrounds', 'trees.mp4'), empty, simulateSky(empty));
  for (const seed of [1, 2]) {
    const [{ width, height, pixels }] = simulateSky({ ...empty, seed });
    await sharp(pixels, { raw: { width, height, channels: 1 } }).toFile(at('backgrounds', `${seed}.png`));
  }
});

test('training lists every background, and its model can be run and fine-tuned', async () => {
  const losses = [];
  const onProgress = ({ stage, loss }) => stage.startsWith('patches') && losses.push(loss);
  const options = { sensor: 'visible', steps: 60, backgrounds: at('backgrounds'), onProgress };
  const bytes = await trainCamera(recordings, options);
  expect(losses.at(-1)).toBeLessThan(0.8 * losses[0]);
  const names = parseModel(bytes).metadata.trainedOn.map(({ name }) => name);
  expect(names.slice(-4).sort()).toEqual(['1.png', '2.png', 'drone', 'trees.mp4']);

  writeFileSync(at('tuned.onnx'), await trainCamera(recordings, { from: stored(bytes), steps: 3 }));
  const tuned = await loadCameraModel(at('tuned.onnx'));
  expect([tuned.sensor, tuned.metadata.recipe]).toEqual(['visible', 'fine-tuned']);
  await tuned.release();
});

function stored(bytes) {
  writeFileSync(at('first.onnx'), bytes);
  return at('first.onnx');
}

test.each([
  ['missing', 'no such file or folder'],
  ['drone.mp4', 'must be a folder'],
  ['bare', 'holds no picture or video'],
])('backgrounds "%s" are refused', async (name, message) => {
  mkdirSync(at('bare'), { recursive: true });
  await expect(trainCamera(recordings, { sensor: 'visible', backgrounds: at(name) })).rejects.toThrow(message);
});

test.each([1, -1])('reading whole pixels agrees with interpolation, mirrored by %i', (mirror) => {
  const [picture] = simulateSky(empty);
  const [copied, interpolated] = [0, 1e-9].map((radians) => {
    const canvas = new Canvas(32);
    new Lens({ x: 70, y: 100 }, 1, radians, mirror).read(picture, -1, canvas);
    return canvas.values.map(Math.round);
  });
  expect(new Set(copied).size).toBeGreaterThan(20);
  expect(copied).toEqual(interpolated);
});
