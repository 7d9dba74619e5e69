import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { DESIGNS } from '../../src/camera/whole-frame/design.js';
import { colourPreprocessing } from '../../src/camera/whole-frame/model.js';
import { CAMERA_CLASSES } from '../../src/core/evidence.js';
import { objectiveOf } from '../../src/lab/whole-frame/objectives.js';
import { exportModel, Graph, resNet50 } from '../../src/nn/index.js';
import { startingWeights } from '../../src/nn/training/step.js';
import { folderWith } from '../lab/datasets/scratch.js';

const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');

function randomWeights(network) {
  const graph = new Graph('inference');
  network(graph);
  return startingWeights(graph, 1);
}

function untrained(kind) {
  const design = kind === 'classifier' ? DESIGNS.published : { ...DESIGNS.published, side: 128 };
  const { networks } = objectiveOf(kind, design);
  const preprocessing = colourPreprocessing(kind, design);
  const metadata = { kind, recipe: 'published', classes: CAMERA_CLASSES, preprocessing, settings: {}, trainedOn: [] };
  return Buffer.from(exportModel({ networks, weights: randomWeights(networks), metadata }));
}

function untrainedResNet() {
  const weights = [...randomWeights((graph) => resNet50(graph.input('pictures', [3, 32, 32]), 'net', 1))];
  let end = 0;
  const entries = weights.map(([name, { length, byteLength }]) => {
    end += byteLength;
    return [name.replace('net.', ''), { dtype: 'F32', shape: [length], data_offsets: [end - byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const bodies = weights.map(([, { buffer }]) => Buffer.from(buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...bodies]);
}

it('trains the published fusion on photos and simulated radio, and evaluates it on other photos', async () => {
  const files = {
    'c.onnx': untrained('classifier'),
    'd.onnx': untrained('whole-frame'),
    'r.safetensors': untrainedResNet(),
    'data/data.yaml': 'train: train/images\ntest: test/images\nnames: [bird, drone]',
  };
  for (const [photo, split] of ['train', 'train', 'train', 'train', 'test'].entries()) {
    const create = { width: 64, height: 48, channels: 3, background: { r: 50 * photo, g: 90, b: 200 } } as const;
    files[`data/${split}/images/${photo}.png`] = await sharp({ create }).png().toBuffer();
    files[`data/${split}/labels/${photo}.txt`] = `${photo % 2} 0.5 0.5 0.2 0.2`;
  }
  const cwd = folderWith(files);
  const lapwing = (line) => spawnSync(process.execPath, [MAIN, ...line.split(' ')], { cwd, encoding: 'utf8' });
  const train = 'train fusion data --recipe published --out m.onnx';
  expect(lapwing(train).stderr).toContain('needs --classifier and --detector');
  expect(lapwing(`${train} --classifier d.onnx --detector c.onnx`).stderr).toContain(
    'd.onnx: this is a model for whole-frame',
  );

  const encoders = '--classifier c.onnx --detector d.onnx --backbone r.safetensors --frozen-stages 1';
  const trained = lapwing(`${train} ${encoders} --no-eemd --no-compression --pixels 32 --steps 2 --repeats 2`);
  expect(trained.stdout, trained.stderr).toMatch(/one degraded +24 .*lapwing evaluate data --model m.onnx/s);

  const evaluate = () => JSON.parse(lapwing('evaluate data --model m.onnx --json --cache tokens').stdout);
  const first = evaluate();
  expect([first.photos, first.leftOut.length]).toEqual([1, 4]);
  expect(first.groups[1]).toMatchObject({ group: 'one degraded', pairs: 12 });
  expect(first.groups[1].methods['cross-attention'].byRepeat).toHaveLength(2);

  const [cut, whole] = readdirSync(join(cwd, 'tokens')).map((name) => join(cwd, 'tokens', name));
  const [{ size }, { mtimeMs }] = [statSync(cut), statSync(whole)];
  truncateSync(cut, 100);
  expect(evaluate()).toEqual(first);
  expect([statSync(cut).size, statSync(whole).mtimeMs]).toEqual([size, mtimeMs]);
});
