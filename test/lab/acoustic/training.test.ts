import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SHIPPED_SOUND_MODEL } from '../../../src/acoustic/model.js';
import { shippedCameraModel } from '../../../src/camera/model.js';
import { Random } from '../../../src/core/random.js';
import { loudnessOf } from '../../../src/core/sound.js';
import { mixedExample } from '../../../src/lab/acoustic/examples.js';
import { poissonUpperBound } from '../../../src/lab/evaluation/intervals.js';
import { evaluateSound, loadSounds, scoreSounds, trainSound } from '../../../src/lab/index.js';
import { parseModel, readModel } from '../../../src/nn/model.js';
import { drone, saveSound, silence, wind } from '../../acoustic/sounds.js';
import { describeWithRealData, realData } from '../../shared-data.js';
import { scratchFolder } from '../../sources/media.js';
import { folderWith } from '../datasets/scratch.js';

const at = scratchFolder();
const MAIN = join(import.meta.dirname, '../../../dist/cli/main.js');
const lapwing = (...args) => spawnSync(process.execPath, [MAIN, ...args], { cwd: at(), encoding: 'utf8' });
const files = {
  'train/drone/a': drone(2),
  'train/background/b': wind(0.5),
  'test/drone/c': drone(5, 2),
  'test/background/d': wind(5, 2),
};
for (const [name, samples] of Object.entries(files)) {
  mkdirSync(dirname(at('sounds', name)), { recursive: true });
  saveSound(at('sounds', `${name}.wav`), samples);
}
const training = loadSounds(at('sounds'), { split: 'train' });

describe('datasets of sound', () => {
  const labelsIn = (names, options?) =>
    loadSounds(folderWith(Object.fromEntries(names.map((name) => [name, 'x']))), options).map(
      (sound) => `${sound.class} ${sound.split}`,
    );

  it('takes classes and splits from folders, in either order', () => {
    expect(labelsIn(['Drones/valid/x.WAV', 'no_drone/y.mp3', 'notes.txt', 'test/birds/site/z.ogg'])).toEqual([
      'drone val',
      'background undefined',
      'background test',
    ]);
  });

  it('asks what an unknown folder means', () => {
    expect(() => labelsIn(['mavic/x.wav'])).toThrow('--classes "mavic=drone"');
    expect(labelsIn(['mavic/x.wav'], { classes: { mavic: 'drone' } })).toEqual(['drone undefined']);
  });

  it("splits Halmstad's files 60 to 40 where there is no clips.csv", () => {
    const labels = labelsIn([1, 2, 3, 4, 5].map((number) => `DRONE_00${number}.wav`));
    expect(labels.sort()).toEqual([...Array(2).fill('drone test'), ...Array(3).fill('drone train')]);
  });
});

it('makes finite examples of every class, even from silence', () => {
  const random = new Random(1);
  const examples = Array.from({ length: 300 }, () =>
    mixedExample({ drone: [drone(1)], helicopter: [], background: [silence(1)] }, random),
  );
  expect(new Set(examples.map((example) => example.class)).size).toBe(3);
  expect(examples.filter(({ samples }) => samples.length !== 16_000 || !Number.isFinite(loudnessOf(samples)))).toEqual(
    [],
  );
});

it('scores windows and incidents', () => {
  const window = (name) => ({ startSeconds: 0, endSeconds: 900, class: name ?? 'background', scores: name && {} });
  const scores = scoreSounds([
    { name: 'a', class: 'drone', windows: ['drone', 'background'].map(window), incidents: [] },
    { name: 'b', class: 'background', windows: ['background', 'background', undefined].map(window), incidents: [{}] },
  ]);
  expect(scores).toMatchObject({
    missed: ['a'],
    falseAlarms: ['b'],
    falseIncidentsPerHour: 2,
    confusion: { background: { silent: 1 } },
  });
  expect(scores.macroF1).toBeCloseTo((2 / 3 + 4 / 5) / 2);
  // Half of the 95th percentile of chi-squared with 2 and with 22 degrees of freedom.
  expect([0, 10].map(poissonUpperBound)).toEqual([expect.closeTo(2.996), expect.closeTo(16.962)]);
});

describe('training', { timeout: 60_000 }, () => {
  it('fine-tunes from the command, and evaluates on what was left', () => {
    expect(lapwing('train', 'sounds', '--fine-tune', '--steps', '2', '--out', 'own.onnx').stdout).toContain(
      'on 2 recordings',
    );
    const { stdout } = lapwing('evaluate', 'sounds', '--model', 'own.onnx', '--jobs', '1');
    expect(stdout).toMatch(/Left out 2 of 4[\s\S]*== test[\s\S]*Drone recordings with an incident: 1 of 1/);
    expect(lapwing('detect', at('sounds/test/drone/c.wav'), '--model', 'own.onnx').stdout).toContain('Drone detected');
  });

  it('resumes to the very same model', async () => {
    const options = { steps: 3, checkpointFolder: at() };
    const stop = new AbortController();
    const onProgress = ({ stage }) => stage === 'training' && stop.abort();
    await expect(trainSound(training, { ...options, signal: stop.signal, onProgress })).rejects.toThrow('aborted');
    expect(Buffer.compare(await trainSound(training, options), await trainSound(training, { steps: 3 }))).toBe(0);
  });

  it('trains the published network, and stores its z-score', async () => {
    const bytes = await trainSound(training, { recipe: 'published', steps: 1 });
    const model = parseModel(bytes);
    expect(model.weights().get('hidden.weight')).toHaveLength(16 * 16 * 128 * 512);
    expect(model.metadata.preprocessing.deviation).toBeGreaterThan(5);
    writeFileSync(at('published.onnx'), bytes);
    const { splits } = await evaluateSound(loadSounds(at('sounds')), { model: at('published.onnx'), jobs: 1 });
    expect(splits[0].recordings.map(({ windows }) => windows.length)).toEqual([5, 5]);
  });

  it("refuses an unknown recipe and a camera's model", async () => {
    await expect(trainSound(training, { recipe: 'toString' })).rejects.toThrow('choose from default, published');
    await expect(trainSound(training, { from: shippedCameraModel('thermal') })).rejects.toThrow('not for a microphone');
  });
});

describeWithRealData('the shipped model for sound', () => {
  it('was trained on the training parts and nothing else', async () => {
    const sounds = [realData('halmstad', 'Audio'), realData('sounds')].flatMap((path) =>
      loadSounds(path, { split: 'train' }),
    );
    const { trainedOn } = (await readModel(SHIPPED_SOUND_MODEL)).metadata;
    const names = new Set(trainedOn.map(({ name }) => name));
    const gathered = /^train\/background\/(flightgear|redeclipse|tuxpaint|ufoai)-/;
    expect([...names].filter((name) => !gathered.test(name))).toEqual(sounds.map(({ name }) => name));
  });
});
