// The command with real files and FFmpeg, but a scripted detector, so that every figure is known beforehand.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { beforeEach, expect, test, vi } from 'vitest';
import { registerEvaluate } from '../../../src/cli/evaluate.js';
import { fingerprint, loadDataset } from '../../../src/lab/datasets/index.js';
import { evaluateCamera } from '../../../src/lab/evaluation/index.js';
import { emptySky, saveClip } from '../../pipeline/clips.js';
import { groundTruthFile } from '../datasets/mat-writer.js';
import { folderWith, picture } from '../datasets/scratch.js';

const trainedOn = vi.hoisted(() => []);
vi.mock('../../../src/camera/model.js', () => ({
  readCameraModel: async () => ({ metadata: { trainedOn } }),
  loadCameraModel: async () => ({ release: async () => {} }),
}));
vi.mock('../../../src/pipeline/frames.js', () => ({
  detectFrames: undefined,
  /** A sure drone and a faint bird in every frame, and an alert at the last. */
  async *runCamera(frames, _, { minScore }) {
    let last = { timeSeconds: 0, health: [], evidence: [], cues: [] };
    for await (const { index, timeSeconds } of frames) {
      const found = {
        type: 'detection',
        sensor: 'thermal',
        frame: index,
        timeSeconds,
        track: 1,
        box: { x: 10, y: 10, width: 20, height: 20 },
      };
      const detections = [{ ...found, class: 'drone', score: 0.9, runnerUp: false }];
      if (minScore <= 0.02) detections.push({ ...found, class: 'bird', score: 0.02, runnerUp: true });
      last = { ...last, timeSeconds };
      yield { ...last, detections };
    }
    const { timeSeconds } = last;
    yield { ...last, evidence: [{ sensor: 'thermal', sinceSeconds: 0, timeSeconds, score: 0.9, track: 1 }] };
  },
}));
beforeEach(() => void trainedOn.splice(0));

const frames = (count, name) => Array(count).fill(name ? { [name]: [[11, 11, 20, 20]] } : {});

/** Clips at 10 frames a second. */
function dataset() {
  const clips = { A: frames(5, 'DRONE'), B: [...frames(15), ...frames(5, 'DRONE')], C: frames(6, 'BIRD') };
  const root = folderWith({ 'clips.csv': 'clip,split\nA,train\nB,test\nC,test/new' });
  for (const [name, labels] of Object.entries(clips)) {
    saveClip(join(root, `${name}.mp4`), emptySky(labels.length));
    writeFileSync(join(root, `${name}_LABELS.mat`), groundTruthFile(labels));
  }
  return root;
}

async function lapwing(...args) {
  using log = vi.spyOn(console, 'log').mockImplementation(() => {});
  using _ = vi.spyOn(console, 'error').mockImplementation(() => {});
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  registerEvaluate(program);
  await program.parseAsync(['evaluate', '--jobs', '1', ...args], { from: 'user' });
  return log.mock.calls.map(([text]) => text);
}

test('leaves out training clips by content, and reports each split on its own', async () => {
  const root = dataset();
  trainedOn.push(
    { name: 'another name', sha256: await fingerprint({ path: join(root, 'A.mp4') }) },
    { name: 'B', sha256: '0' },
  );
  const lines = await lapwing(root, '--json', '--out', join(root, 'out'));
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    // The drone comes into view at 1.5 s, and the alert at 1.9 s.
    { split: 'test', leftOut: ['A'], overall: { precision: 0.25, recall: 1 }, incidents: { alertedPromptly: 1 } },
    {
      split: 'test/new',
      overall: { f1: 0, ap50: 1 },
      byClass: { drone: { recall: null } },
      incidents: { falseAlarms: ['C'] },
    },
  ]);
  expect(readFileSync(join(root, 'out/test.figures.json'), 'utf8')).toBe(lines[0]);
  expect(readdirSync(join(root, 'out'))).toHaveLength(8);
  expect((await lapwing(root)).join('\n')).toMatch(
    /^Left out 1 of 3 recordings.*== test \(recordings: 1, labelled frames: 20\)/s,
  );
  await expect(lapwing(root, '--split', 'train')).rejects.toThrow('nothing is left to evaluate');
});

test('gives no figures when a recording is broken or shorter than its labels', async () => {
  const root = dataset();
  writeFileSync(join(root, 'A_LABELS.mat'), groundTruthFile(frames(9, 'DRONE')));
  await expect(lapwing(root)).rejects.toThrow(/A.mp4: has 5 frames, but its labels go on/);
  writeFileSync(join(root, 'B.mp4'), '');
  await expect(lapwing(root)).rejects.toThrow(/B.mp4: the file is empty/);
});

test("a sequence is timed at its dataset's frame rate", async () => {
  const stills = Object.fromEntries([1, 2, 3, 4].map((frame) => [`img1/${frame}.png`, picture]));
  const incidentsAt = async (rate) => {
    const root = folderWith({ ...stills, 'seqinfo.ini': `frameRate=${rate}`, 'gt/gt.txt': '2,1,11,11,20,20' });
    const { splits } = await evaluateCamera(await loadDataset(root, { classes: { unnamed: 'drone' } }), { jobs: 1 });
    return splits[0].scores.incidents;
  };
  expect([await incidentsAt(2), await incidentsAt(1)]).toMatchObject([{ alertedPromptly: 1 }, { alertedPromptly: 0 }]);
});

test('stills have no incidents, and results are neither read as labels nor written over them', async () => {
  const root = folderWith({ 'a.png': picture, 'a.txt': '0 0.1 0.2 0.1 0.2' });
  const run = async () =>
    JSON.parse((await lapwing(root, '--classes', '0=Drone, 1=ignore', '--json', '--out', root))[0]);
  expect(await run()).toMatchObject({ split: null, overall: { f1: 1 }, incidents: null });
  expect(await run()).toMatchObject({ recordings: 1 });
  await expect(lapwing(join(root, 'all.scored-labels.json'), '--out', root)).rejects.toThrow('is an input');
  await expect(lapwing(root, '--classes', '0=kite')).rejects.toThrow('one of drone, bird');
});

test('a clip with no labelled frame is no false alarm, and cannot be scored alone', async () => {
  const root = folderWith({ 'bare/gt/gt.txt': '', 'flight/gt/gt.txt': '1,1,11,11,20,20' });
  for (const name of ['bare', 'flight']) saveClip(join(root, name, 'a.mp4'), emptySky(3));
  const [line] = await lapwing(root, '--classes', 'unnamed=drone', '--json');
  expect(JSON.parse(line).incidents).toMatchObject({ droneClips: 1, otherClips: 0, falseAlarms: [] });
  await expect(lapwing(join(root, 'bare'))).rejects.toThrow('a.mp4: has no labelled frame');
});
