import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { Random } from '../../src/core/random.js';
import * as nn from '../../src/nn/index.js';
import { largestDifference, METADATA, normals } from './fixtures.js';

const folder = mkdtempSync(join(tmpdir(), 'lapwing-train-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Noisy 8x8 images with one bright line: a row for class 0, a column for class 1. */
function lines(count: number, random: Random) {
  const [images, labels] = [normals(count * 64, random), new Float32Array(count * 2)];
  for (let sample = 0; sample < count; sample++) {
    const [label, place] = [random.integer(2), random.integer(8)];
    labels[sample * 2 + label] = 1;
    for (let along = 0; along < 8; along++) images[sample * 64 + (label ? along * 8 + place : place * 8 + along)]! += 4;
  }
  return { images, labels };
}

function logits(graph: nn.Graph) {
  const features = nn.conv(graph.input('images', [1, 8, 8]), 'conv', { channels: 8, bias: false });
  return nn.dense(nn.dropout(nn.max(nn.relu(nn.batchNorm(features, 'norm')), [2, 3]), 0.1), 'head', 2);
}

const OPTIONS: nn.TrainOptions = {
  loss: (graph) => ({ class: nn.softmaxCrossEntropy(logits(graph), graph.input('labels', [2])) }),
  batch: (_, random) => lines(16, random),
  batchSize: 16,
  steps: 12,
  learningRate: 0.03,
  weightDecay: 0.01,
  seed: 1,
};

test('a trained and exported CNN classifies images that it has not seen', async () => {
  const weights = await nn.train({ ...OPTIONS, steps: 300 });
  const bytes = nn.exportModel({ networks: (graph) => ({ logits: logits(graph) }), weights, metadata: METADATA });
  const { images, labels } = lines(200, new Random(99));
  const { logits: y } = await (await nn.parseModel(bytes).session(['logits'])).run({ images });
  const correct = [...Array(200).keys()].filter((n) => Number(y[2 * n]! > y[2 * n + 1]!) === labels[2 * n]);
  expect(correct.length).toBeGreaterThan(190);
});

test('the optimiser follows AdamW with clipping, warm-up and a cosine', async () => {
  const start = normals(7);
  const progress: nn.Progress[] = [];
  const trained = await nn.train({
    loss: (graph) => {
      const squares = (x: nn.Value) => nn.sum(nn.mul(x, x));
      return {
        matrix: squares(graph.weight('matrix', [1, 5], (_, index) => start[index]!)),
        bias: squares(graph.weight('bias', [2], (_, index) => start[5 + index]!)),
      };
    },
    batch: () => ({}),
    batchSize: 1,
    steps: 40,
    learningRate: 0.05,
    weightDecay: 0.3,
    maxGradientNorm: 2,
    seed: 1,
    onProgress: (report) => progress.push(report),
  });

  const states = Array.from(start, (weight) => ({ weight, mean: 0, square: 0 }));
  for (let step = 0; step < 40; step++) {
    const rate = 0.05 * (step < 2 ? (step + 1) / 2 : (1 + Math.cos((Math.PI * (step - 2)) / 38)) / 2);
    const norm = 2 * Math.hypot(...states.map(({ weight }) => weight));
    expect(progress[step]!.gradientNorm).toBeCloseTo(norm, 4);
    for (const [index, state] of states.entries()) {
      const gradient = 2 * state.weight * Math.min(1, 2 / norm);
      state.mean = 0.9 * state.mean + 0.1 * gradient;
      state.square = 0.999 * state.square + 0.001 * gradient ** 2;
      const [mean, square] = [state.mean / (1 - 0.9 ** (step + 1)), state.square / (1 - 0.999 ** (step + 1))];
      state.weight -= rate * (mean / (Math.sqrt(square) + 1e-8) + (index < 5 ? 0.3 * state.weight : 0));
    }
  }
  const expected = states.map(({ weight }) => weight);
  expect(progress[0]!.gradientNorm).toBeGreaterThan(2);
  expect(largestDifference([...trained.get('matrix')!, ...trained.get('bias')!], expected)).toBeLessThan(1e-4);
});

test('the seed decides the weights', async () => {
  expect(await nn.train(OPTIONS)).toEqual(await nn.train(OPTIONS));
  expect(await nn.train(OPTIONS)).not.toEqual(await nn.train({ ...OPTIONS, seed: 2 }));
});

test('fine-tuning starts from the given weights, and refuses one of another size', async () => {
  const initial = new Map([['head.bias', Float32Array.of(3, -3)]]);
  expect((await nn.train({ ...OPTIONS, initial, learningRate: 0 })).get('head.bias')).toEqual(initial.get('head.bias'));
  initial.set('head.bias', new Float32Array(3));
  await expect(nn.train({ ...OPTIONS, initial })).rejects.toThrow('head.bias has 3 numbers, and needs 2');
});

test('a loss that is not a number stops the run', async () => {
  const batch = (step: number, random: Random) => {
    const { images, labels } = lines(16, random);
    return { images, labels: step === 3 ? labels.fill(Number.NaN) : labels };
  };
  await expect(nn.train({ ...OPTIONS, batch })).rejects.toThrow('diverged at step 4 (class NaN');
});

test('a batch of the wrong size names the input', async () => {
  await expect(nn.train({ ...OPTIONS, batch: (_, random) => lines(15, random) })).rejects.toThrow(
    'images is [16,1,8,8]',
  );
});

describe('checkpoints', () => {
  test('a resumed run ends with exactly the weights of an uninterrupted one', async () => {
    const options = { ...OPTIONS, checkpointPath: join(folder, 'new folder', 'resumed'), checkpointSeconds: 0 };
    const interrupt = ({ step }: nn.Progress) => {
      if (step === 5) throw new Error('interrupted');
    };
    await expect(nn.train({ ...options, onProgress: interrupt })).rejects.toThrow('interrupted');
    const steps: number[] = [];
    expect(await nn.train({ ...options, onProgress: ({ step }) => steps.push(step) })).toEqual(await nn.train(OPTIONS));
    expect(steps).toEqual([6, 7, 8, 9, 10, 11, 12]);
  });

  test.each<[string, Partial<nn.TrainOptions>]>([
    ['seed', { seed: 2 }],
    ['length', { steps: 13 }],
    ['rate', { learningRate: 0.01 }],
    ['fingerprint', { fingerprint: 'other data' }],
    ['start', { initial: new Map([['head.bias', Float32Array.of(1, 1)]]) }],
    ['loss', { loss: (graph) => ({ class: nn.mul(OPTIONS.loss(graph).class!, 2) }) }],
  ])('one from a run with another %s is refused and kept', async (name, change) => {
    const checkpointPath = join(folder, name);
    await nn.train({ ...OPTIONS, checkpointPath });
    const saved = readFileSync(checkpointPath);
    await expect(nn.train({ ...OPTIONS, ...change, checkpointPath })).rejects.toThrow('other settings');
    expect(readFileSync(checkpointPath)).toEqual(saved);
  });

  test.each([
    ['', 'not a readable checkpoint'],
    ['my notes', 'not a readable checkpoint'],
    [serialize({ version: 2 }), 'format 2 is newer'],
  ])('a foreign or newer file is refused (%#)', async (content, cause) => {
    const checkpointPath = join(folder, 'foreign');
    writeFileSync(checkpointPath, content);
    const error = await nn.train({ ...OPTIONS, checkpointPath }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
  });
});
