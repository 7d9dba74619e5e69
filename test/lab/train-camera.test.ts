// The whole training recipe, briefly, on simulated clips.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { readCameraModel, shippedCameraModel } from '../../src/camera/model.js';
import { fingerprint, simulateSky, trainCamera } from '../../src/lab/index.js';
import { parseModel } from '../../src/nn/index.js';
import { writeVideo } from '../../src/sources/video.js';
import { scratchFolder } from '../sources/media.js';

const at = scratchFolder();
const lapwing = (...args) =>
  spawnSync(process.execPath, [join(import.meta.dirname, '../../dist/cli/main.js'), ...args], {
    cwd: at(),
    encoding: 'utf8',
  });
const scene = (seed, name = 'drone') => ({
  width: 160,
  height: 128,
  frameRateHz: 15,
  seconds: 3,
  seed,
  flights: [
    { class: name, spanPixels: 14, path: (time) => ({ x: 30 + 25 * time, y: 45 + 8 * Math.sin(2 * time + seed) }) },
  ],
});
const recordings = [];

beforeAll(async () => {
  for (const [seed, name] of ['drone', 'bird'].entries()) {
    const frames = [...simulateSky(scene(seed, name))];
    await writeVideo(at(`${name}.mp4`), scene(seed), frames);
    recordings.push({
      name,
      path: at(`${name}.mp4`),
      labels: new Map(frames.map(({ index, labels }) => [index, labels])),
    });
  }
});

test('training lowers the loss, lists its recordings, and resumes to the same bytes', async () => {
  const losses = [];
  const onProgress = ({ stage, loss }) => stage.startsWith('patches') && losses.push(loss);
  const whole = await trainCamera(recordings, { steps: 60, seed: 4, onProgress });
  expect(losses.at(-1)).toBeLessThan(0.7 * losses[0]);
  expect(parseModel(whole).metadata.trainedOn).toContainEqual({
    name: 'bird',
    sha256: await fingerprint(recordings[1]),
  });

  const options = { steps: 60, seed: 4, checkpointFolder: at('checkpoints') };
  mkdirSync(options.checkpointFolder);
  const stop = new AbortController();
  const interrupt = ({ stage }) => stage === 'patches 3' && stop.abort(new Error('stopped'));
  await expect(trainCamera(recordings, { ...options, signal: stop.signal, onProgress: interrupt })).rejects.toThrow(
    'stopped',
  );
  const stages = new Set();
  const resumed = await trainCamera(recordings, { ...options, onProgress: ({ stage }) => stages.add(stage) });
  expect(stages).not.toContain('patches 2');
  expect(Buffer.compare(resumed, whole)).toBe(0);
});

test("fine-tuning on a user's YOLO labels learns how they draw boxes", async () => {
  writeFileSync(at('data.yaml'), 'train: train/images\nval: val/images\nnames: [drone]\n');
  for (const [split, seeds] of [
    ['train', [1, 2, 3, 4]],
    ['val', [5]],
  ]) {
    for (const folder of ['images', 'labels']) mkdirSync(at(split, folder), { recursive: true });
    for (const seed of seeds) {
      for (const { index, width, height, pixels, labels } of [...simulateSky(scene(seed))].filter(
        ({ index }) => index % 9 === 0,
      )) {
        const { box } = labels[0];
        const name = `${'abcdef'[seed]}${'vwxyz'[index / 9]}`;
        await sharp(pixels, { raw: { width, height, channels: 1 } }).toFile(at(split, 'images', `${name}.png`));
        const tight = [
          (box.x + box.width / 2) / width,
          (box.y + box.height / 2) / height,
          (box.width - 7) / width,
          (box.height - 7) / height,
        ];
        writeFileSync(at(split, 'labels', `${name}.txt`), `0 ${tight.join(' ')}\n`);
      }
    }
  }
  const f1 = (...args) => JSON.parse(lapwing('evaluate', '.', '--split', 'val', '--json', ...args).stdout).overall.f1;
  const trained = lapwing('train', '.', '--fine-tune', '--steps', '250', '--out', 'site.onnx');
  expect(trained.stderr).toMatch(/patches 3: 175 of 175, loss/);
  expect(existsSync(at('site.onnx.checkpoint'))).toBe(false);
  expect(f1()).toBeLessThan(0.5);
  expect(f1('--model', 'site.onnx')).toBeGreaterThan(0.7);

  const [shipped, tuned] = await Promise.all(
    [shippedCameraModel('thermal'), at('site.onnx')].map((path) => readCameraModel(path)),
  );
  expect(tuned.metadata.trainedOn).toHaveLength(shipped.metadata.trainedOn.length + 20);
  expect(lapwing('evaluate', '.', '--split', 'train', '--model', 'site.onnx').stderr).toMatch(/trained on all 20/);

  const before = readFileSync(at('site.onnx'));
  expect(lapwing('train', '.', '--out', 'site.onnx')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('site.onnx: already exists'),
  });
  expect(readFileSync(at('site.onnx')).equals(before)).toBe(true);
});

test('the demo writes an ordinary video and finds the drone in it, not the bird', () => {
  const { status, stdout } = lapwing('demo');
  expect(status).toBe(0);
  expect(stdout).toMatch(/simulated[\s\S]*1 incident[\s\S]*Other tracks: 2 birds/);
  expect(readdirSync(at('lapwing-demo'))).toEqual(
    expect.arrayContaining(['simulated-flight.mp4', 'simulated-flight.report.html']),
  );
});

test.each([
  [['--classes', 'unnamed=ignore'], 'no labelled target'],
  [['--classes', 'unnamed=drone', '--fine-tune', 'nope.onnx'], 'nope.onnx'],
])('a refused run does no work and leaves no checkpoint: %j', (args, message) => {
  mkdirSync(at('mot', 'gt'), { recursive: true });
  writeFileSync(at('mot', 'gt', 'gt.txt'), '1,1,20,40,14,10');
  writeFileSync(at('mot', 'drone.mp4'), readFileSync(at('drone.mp4')));
  const { status, stderr } = lapwing('train', 'mot', ...args, '--steps', '2', '--out', 'refused.onnx');
  expect([status, stderr.trimEnd().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
  expect(existsSync(at('refused.onnx.checkpoint'))).toBe(false);
});
