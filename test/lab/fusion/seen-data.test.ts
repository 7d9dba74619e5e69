// What a model has seen must never be scored, nor outlive the run that saw it.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { SHIPPED_FUSION_MODEL } from '../../../src/fusion/model.js';
import {
  evaluateNetwork,
  evaluateScenarios,
  loadDataset,
  loadFootage,
  trainColour,
  trainFusion,
} from '../../../src/lab/index.js';
import { parseModel, readModel } from '../../../src/nn/model.js';
import { drone, saveSound } from '../../acoustic/sounds.js';
import { scratchFolder } from '../../sources/media.js';
import { folderWith, label, picture } from '../datasets/scratch.js';

vi.setConfig({ testTimeout: 60_000 });
const at = scratchFolder();
const shipped = (name) => join(import.meta.dirname, `../../../models/${name}.onnx`);
const soundOf = (name, seconds) => ({
  clips: [],
  sounds: [{ name, path: saveSound(at(`${name}.wav`), drone(seconds)), class: 'drone' }],
});

it('a fine-tuned fusion still lists what its base was trained on', async () => {
  const bytes = await trainFusion(soundOf('own', 1), { from: SHIPPED_FUSION_MODEL, scenes: 1, steps: 4 });
  const { trainedOn } = (await readModel(SHIPPED_FUSION_MODEL)).metadata;
  expect(parseModel(bytes).metadata.trainedOn).toEqual([...trainedOn, expect.objectContaining({ name: 'own' })]);
});

it('a resumed run takes no mixture that was made from other sounds', async () => {
  const checkpointFolder = folderWith({});
  const onProgress = ({ stage }) => {
    if (stage === 'detecting') throw new Error('stopped after the first take');
  };
  for (const footage of [soundOf('wrong', 1), soundOf('right', 2), soundOf('right', 2)]) {
    await expect(trainFusion(footage, { checkpointFolder, onProgress, scenes: 1 })).rejects.toThrow('first take');
  }
  // The first two runs each made one take, and the third found the second's.
  expect(readdirSync(checkpointFolder, { recursive: true }).filter((name) => name.endsWith('.json'))).toHaveLength(2);
});

it('scenarios leave out a clip that only a colour network was trained on', async () => {
  writeFileSync(at('a.png'), picture);
  const clip = { name: 'a', path: at('a.png'), labels: new Map([[0, [label('drone', 80, 30, 40, 40)]]]) };
  const options = { recipe: 'close-look', from: shipped('close-look'), steps: 1, batchSize: 2 };
  writeFileSync(at('look.onnx'), await trainColour([clip], options));
  const footage = { ...soundOf('new', 1), clips: [{ ...clip, sensor: 'visible', class: 'drone' }] };
  await expect(evaluateScenarios(footage, { modelPath: at('look.onnx') })).rejects.toThrow('trained on all 1');
});

it('a network on its own is not scored on recordings with no labelled frame', async () => {
  const path = join(folderWith({ 'b.png': picture }), 'b.png');
  const scored = evaluateNetwork([{ name: 'b', path, labels: new Map() }], shipped('whole-frame'));
  await expect(scored).rejects.toThrow('has no labelled frame');
});

it("names the camera that a copy of Halmstad's dataset lacks", async () => {
  const root = folderWith({ 'Video_V/V_DRONE_001.mp4': '', 'Video_V/V_DRONE_001_LABELS.mat': '' });
  await expect(loadDataset(root)).rejects.toThrow('add --sensor visible');
  await expect(loadFootage([root], 'train')).rejects.toThrow('both thermal and visible');
});
