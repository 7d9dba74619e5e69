import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readModel } from '../../src/nn/model.js';
import { drone, saveSound, wind } from '../acoustic/sounds.js';
import { folderWith } from '../lab/datasets/scratch.js';

const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');
const train = (cwd, ...args) =>
  spawnSync(process.execPath, [MAIN, 'train', ...args, '--out', 'm.onnx'], { cwd, encoding: 'utf8' });

it('keeps listed sounds out of training, and names an option that it does not use', { timeout: 60_000 }, async () => {
  const root = folderWith({ 'sounds/drone/.keep': '', 'list.txt': 'drone/b.wav' });
  saveSound(join(root, 'sounds/drone/a.wav'), drone(1));
  saveSound(join(root, 'sounds/drone/b.wav'), wind(1));
  const { stderr } = train(root, 'sounds', '--leave-out', 'list.txt', '--steps', '1', '--batch-size', '2');
  expect(stderr.match(/--\S+: not used/g)).toEqual(['--batch-size: not used']);
  const { trainedOn } = (await readModel(join(root, 'm.onnx'))).metadata;
  expect(trainedOn.map(({ name }) => name)).toEqual(['drone/a.wav']);
});

it.for([
  ['fusion data --leave-out-scene field', 'takes no --split, --scene, --leave-out or --leave-out-scene'],
  ['visible data --recipe efficientnet --fine-tune', 'no efficientnet model is shipped'],
])('refuses train %s', ([args, cause]) => {
  const result = train(folderWith({}), ...args.split(' '));
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});

it('refuses a taken name before it reads any dataset', () => {
  expect(train(folderWith({ 'm.onnx': '' }), 'missing').stderr).toContain('m.onnx: already exists');
});
