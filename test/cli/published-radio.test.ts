import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readModel } from '../../src/nn/model.js';
import { folderWith } from '../lab/datasets/scratch.js';

const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');

it('simulates a DroneRF folder, trains on it and evaluates', async () => {
  const cwd = folderWith({});
  const lapwing = (line) => spawnSync(process.execPath, [MAIN, ...line.split(' ')], { cwd, encoding: 'utf8' });
  expect(lapwing('simulate-dronerf data --recordings 1 --seconds 0.0002 --jobs 1').stdout).toContain('12 simulated');
  expect(lapwing('train rf data --out m.onnx').stderr).toContain('--recipe published');
  expect(lapwing('evaluate data').stderr).toContain('--model');

  const switches = '--tasks type --picture spectrogram --no-eemd --pixels 32';
  const budget = '--backbone none --steps 1 --batch-size 2 --jobs 1';
  const trained = lapwing(`train rf data --recipe published --out m.onnx ${switches} ${budget}`);
  expect(trained.stdout).toContain('Use it with: lapwing evaluate data --model m.onnx');
  const { preprocessing } = (await readModel(join(cwd, 'm.onnx'))).metadata;
  expect(preprocessing).toMatchObject({ tasks: ['type'], picture: 'spectrogram', eemd: false, compression: true });

  const { stdout } = lapwing('evaluate data --model m.onnx --json --jobs 1');
  expect(JSON.parse(stdout)).toMatchObject({ sensor: 'rf', task: 'type', verdicts: [{ name: '00000_2' }] });
});
