// Each colour recipe, briefly and from random weights, on simulated photos and through the real command.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { DESIGNS } from '../../../src/camera/whole-frame/design.js';
import { shippedColourModel } from '../../../src/camera/whole-frame/model.js';
import { loadDataset, simulateSky, trainColour } from '../../../src/lab/index.js';
import { objectiveOf } from '../../../src/lab/whole-frame/objectives.js';
import { isHeldWhileSettling } from '../../../src/lab/whole-frame/train-colour.js';
import { exportModel, Graph, parseModel, readModel } from '../../../src/nn/index.js';
import { scratchFolder } from '../../sources/media.js';

const at = scratchFolder();
const SIDE = 96;
const lapwing = (...args) =>
  spawnSync(process.execPath, [join(import.meta.dirname, '../../../dist/cli/main.js'), ...args], {
    cwd: at(),
    encoding: 'utf8',
  });
const BRIEFLY = ['--backbone', 'none', '--steps', '2', '--batch-size', '2'];

beforeAll(async () => {
  for (const part of ['images', 'labels']) mkdirSync(at('photos', part), { recursive: true });
  writeFileSync(at('photos', 'classes.txt'), 'drone\nbird\n');
  for (let seed = 0; seed < 8; seed++) {
    const flights = [{ class: seed % 2 ? 'bird' : 'drone', spanPixels: 30, path: () => ({ x: 30 + 5 * seed, y: 35 }) }];
    const [{ pixels, labels }] = simulateSky({
      sensor: 'visible',
      width: SIDE,
      height: SIDE,
      frameRateHz: 1,
      seconds: 1,
      seed,
      flights,
    });
    await sharp(pixels, { raw: { width: SIDE, height: SIDE, channels: 1 } }).toFile(
      at('photos', 'images', `${seed}.png`),
    );
    const { x, y, width, height } = labels[0].box;
    const numbers = [x + width / 2, y + height / 2, width, height].map((pixels) => pixels / SIDE);
    writeFileSync(at('photos', 'labels', `${seed}.txt`), `${seed % 2} ${numbers.join(' ')}\n`);
  }
  writeFileSync(at('held-out.txt'), 'images/0.png\r\nimages/1.png\r\n');
});

test.each([
  ['whole-frame', { pixels: 64, batchSize: 4 }],
  ['close-look', { batchSize: 16 }],
])('%s learns, and fine-tuning keeps its frozen stages', { timeout: 120_000 }, async (recipe, options) => {
  const recordings = await loadDataset(at('photos'));
  const losses = [];
  const onProgress = ({ loss }) => loss !== undefined && losses.push(loss);
  const bytes = await trainColour(recordings, { recipe, backbone: 'none', steps: 80, onProgress, ...options });
  const total = (some) => some.reduce((a, b) => a + b);
  expect(total(losses.slice(-15))).toBeLessThan(0.9 * total(losses.slice(0, 15)));

  writeFileSync(at(`${recipe}.onnx`), bytes);
  const tuned = await trainColour(recordings, { recipe, from: at(`${recipe}.onnx`), steps: 2, ...options });
  const [before, after] = [bytes, tuned].map((model) => parseModel(model).weights());
  const changed = [...before.keys()].filter((name) =>
    before.get(name).some((value, at) => value !== after.get(name)[at]),
  );
  expect(changed.filter((name) => /blocks\.[01]\.|conv_stem|conv_dw/.test(name))).toEqual([]);
  expect(changed.some((name) => name.includes('blocks.4.0.conv_pw'))).toBe(true);
});

test('a backbone with small filters is changed no faster, for their size, than one with large ones', async () => {
  const recordings = await loadDataset(at('photos'));
  const shipped = await readModel(shippedColourModel('whole-frame'));
  const { networks } = objectiveOf('whole-frame', DESIGNS.default);
  // A batch norm follows each of these filters, so their size makes no difference to what the network computes in training.
  const shareChanged = async (size) => {
    const weights = shipped.weights();
    for (const [name, filters] of weights)
      if (/conv_pwl?\.weight/.test(name)) filters.set(filters.map((weight) => size * weight));
    writeFileSync(at('start.onnx'), exportModel({ networks, weights, metadata: shipped.metadata }));
    const options = { from: at('start.onnx'), frozenStages: 0, pixels: 64, batchSize: 2, steps: 1 };
    const tuned = parseModel(await trainColour(recordings, { recipe: 'whole-frame', ...options })).weights();
    const [before, after] = [weights, tuned].map((all) => all.get('frame.backbone.blocks.4.0.conv_pw.weight'));
    return Math.hypot(...before.map((weight, place) => weight - after[place])) / Math.hypot(...before);
  };
  // The default checkpoint of the published detector has filters of about a quarter the size.
  expect((await shareChanged(0.25)) / (await shareChanged(1))).toSatisfy((ratio) => ratio > 0.8 && ratio < 1.25);
}, 120_000);

test("while the published detector settles, no layer is normalised by its batch's own statistics", () => {
  const graph = new Graph('training', 2, { layout: 'batch-first', frozen: isHeldWhileSettling });
  const terms = objectiveOf('whole-frame', { ...DESIGNS.published, side: 128 }).loss(graph);
  expect(graph.measurements.map(({ weight }) => weight.name)).toEqual(['frame.usualMiss']);
  expect(Object.values(terms).map(({ learns }) => learns)).toEqual([true, true]);
});

test.each([
  ['efficientdet', ['--pixels', '128'], /AP50[\s\S]*Drone or not/],
  ['efficientnet', [], /Drone or not/],
])('%s trains, and is scored on what it has not seen', { timeout: 120_000 }, async (recipe, flags, report) => {
  const trained = lapwing(
    'train',
    'photos',
    '--recipe',
    recipe,
    '--leave-out',
    'held-out.txt',
    ...BRIEFLY,
    ...flags,
    '--out',
    `${recipe}.onnx`,
  );
  expect(trained.status, trained.stderr).toBe(0);
  expect(trained.stderr.includes('settling')).toBe(recipe === 'efficientdet');
  expect((await readModel(at(`${recipe}.onnx`))).metadata.trainedOn).toHaveLength(6);
  const { stdout, stderr } = lapwing('evaluate', 'photos', '--model', `${recipe}.onnx`);
  expect(stdout, stderr).toContain('Left out 6 of 8');
  expect(stdout).toMatch(report);
});

test.each([
  [['--recipe', 'yolo'], 'one of whole-frame, close-look'],
  [['--recipe', 'efficientdet', '--pixels', '200'], 'a multiple of 128'],
  [['--recipe', 'whole-frame', '--leave-out', 'photos/classes.txt'], 'line 1: no training recording is named "drone"'],
  [['--recipe', 'whole-frame', '--backbone', 'held-out.txt'], 'not a safetensors file'],
])('train %j is refused', (flags, message) => {
  const { status, stderr } = lapwing('train', 'photos', ...flags, '--out', 'refused.onnx');
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
