import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { type GraphOptions, sizeOf } from '../../src/nn/graph.js';
import * as nn from '../../src/nn/index.js';
import { compileStep, startingWeights } from '../../src/nn/training/step.js';

type Build = (variable: (...shape: number[]) => nn.Value, graph: nn.Graph) => nn.Value;

const NUDGE = 4e-3;

function noise(graph: nn.Graph, shape: nn.Shape) {
  const random = new Random(7);
  return graph.constant(
    Array.from({ length: sizeOf(shape) }, () => random.normal()),
    shape,
  );
}

async function compile(graph: nn.Graph, loss: nn.Value) {
  const weights = startingWeights(graph, 1);
  const gradients = new Map([...weights].map(([name, data]) => [name, new Float32Array(data.length)]));
  const step = await compileStep(graph, { loss }, { weights, gradients }, 1);
  return { weights, gradients, step, evaluate: async () => (await step.run({}, new Random(3))).loss! };
}

/** Compares the gradient of a random projection of the output with central differences, for every weight. */
async function check(build: Build, options?: GraphOptions) {
  const graph = new nn.Graph('training', 3, options);
  const variable = (...shape: number[]) => {
    // Spaced apart, and away from zero, so that no nudge crosses a kink of max, ReLU or abs.
    const offset = 0.011 * (graph.weights.size + 1);
    const levels = Array.from({ length: sizeOf(shape) }, (_, index) => (index % 101) * 0.04 * (-1) ** index + offset);
    const values = new Random(graph.weights.size).shuffled(levels);
    return graph.weight(`v${graph.weights.size}`, shape, (_, index) => values[index]!);
  };
  const output = build(variable, graph);
  const { weights, gradients, step, evaluate } = await compile(
    graph,
    nn.sum(nn.mul(output, noise(graph, output.shape))),
  );
  await evaluate();
  const analytic = structuredClone(gradients);
  for (const [name, data] of weights) {
    if (!graph.weights.get(name)!.value.learns) continue;
    const scale = analytic.get(name)!.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
    expect(scale, name).toBeGreaterThan(0);
    for (const index of new Random(5).shuffled([...data.keys()]).slice(0, 40)) {
      const original = data[index]!;
      data[index] = original + NUDGE;
      const above = await evaluate();
      data[index] = original - NUDGE;
      const below = await evaluate();
      data[index] = original;
      const error = Math.abs((above - below) / (2 * NUDGE) - analytic.get(name)![index]!);
      expect(error / scale, `${name}[${index}]`).toBeLessThan(0.01);
    }
  }
  await step.release();
}

const positive = (x: nn.Value) => nn.add(nn.mul(x, x), 0.5);
const sampleWeights = (graph: nn.Graph) => graph.constant([2, 0, 0.5]);

const CASES: Record<string, Build> = {
  'add, broadcasting both ways': (v) => nn.add(v(3, 1, 4), v(2, 1)),
  sub: (v) => nn.sub(v(3, 4), v(4)),
  mul: (v) => nn.mul(v(3, 4), v(3, 1)),
  'mul by a scalar weight': (v) => nn.mul(v(3, 4), v()),
  div: (v) => nn.div(v(3, 4), positive(v(1, 4))),
  maximum: (v) => nn.maximum(v(3, 4), v(3, 4)),
  relu: (v) => nn.relu(v(3, 4)),
  sigmoid: (v) => nn.sigmoid(v(3, 4)),
  silu: (v) => nn.silu(v(3, 4)),
  log: (v) => nn.log(positive(v(3, 4))),
  minimum: (v) => nn.minimum(v(3, 4), v(3, 4)),
  upsample: (v) => nn.upsample(v(2, 2, 3, 2)),
  downsample: (v) => nn.downsample(v(2, 2, 5, 4)),
  'downsample to one cell': (v) => nn.downsample(v(2, 2, 1, 2)),
  tanh: (v) => nn.tanh(v(3, 4)),
  exp: (v) => nn.exp(v(3, 4)),
  sqrt: (v) => nn.sqrt(positive(v(3, 4))),
  abs: (v) => nn.abs(v(3, 4)),
  sum: (v) => nn.sum(v(3, 4, 2), [1]),
  mean: (v) => nn.mean(v(3, 2, 4, 2), [2, -1]),
  'mean, keeping axes': (v) => nn.mean(v(3, 4), [0], { keepAxes: true }),
  max: (v) => nn.max(v(3, 2, 4, 2), [1, 3]),
  'reshape and flatten': (v) => nn.flatten(nn.transpose(nn.reshape(v(3, 6), [2, 3]))),
  transpose: (v) => nn.transpose(v(3, 4, 2), [1, 2, 0]),
  'slice of the batch': (v) => nn.slice(v(4, 3), 0, 1, 3),
  'slice of the last axis': (v) => nn.slice(v(3, 2, 5), -1, 2, 5),
  concat: (v) => nn.concat([v(3, 2), v(3, 1), v(3, 4)]),
  matMul: (v) => nn.matMul(v(3, 4), v(4, 2)),
  'matMul, broadcasting': (v) => nn.matMul(v(2, 3, 4), v(4, 2)),
  'a value used twice': (v) => ((x) => nn.matMul(x, nn.transpose(x)))(nn.l2Normalise(v(3, 4))),
  softmax: (v) => nn.softmax(v(3, 4)),
  logSoftmax: (v) => nn.logSoftmax(v(3, 4)),
  l2Normalise: (v) => nn.l2Normalise(v(3, 4)),
  dense: (v) => nn.dense(v(3, 2, 4), 'dense', 5),
  'a shared layer': (v) => nn.dense(nn.dense(v(3, 4), 'dense', 4), 'dense', 4),
  dropout: (v) => nn.dropout(v(3, 8), 0.4),
  'two LSTM layers': (v) => nn.lastStep(nn.lstm(nn.lstm(v(3, 5, 2), 'first', 4), 'second', 3)),
  'batchNorm of images': (v) => nn.batchNorm(v(3, 2, 3, 2), 'norm'),
  'batchNorm of vectors': (v) => nn.batchNorm(v(6, 3), 'norm'),
  layerNorm: (v) => nn.layerNorm(v(3, 2, 5), 'norm'),
  maxPool: (v) => nn.maxPool(v(2, 2, 5, 4)),
  'maxPool, not square': (v) => nn.maxPool(v(2, 2, 3, 7), [1, 3]),
  'a residual block': (v) => {
    const x = nn.conv(v(3, 2, 4, 4), 'stem', { channels: 3 });
    return nn.tanh(nn.add(x, nn.batchNorm(nn.conv(x, 'inner', { channels: 3, bias: false }), 'norm')));
  },
  'conv over several tiles': (v) => nn.conv(v(16, 2, 9, 9), 'conv', { channels: 24, bias: false }),
  softmaxCrossEntropy: (v, g) => nn.softmaxCrossEntropy(v(3, 4), nn.softmax(noise(g, [3, 4])), sampleWeights(g)),
  sigmoidCrossEntropy: (v, g) => nn.sigmoidCrossEntropy(v(3, 1), g.constant([0, 1, 0.3])),
  smoothL1: (v, g) => nn.smoothL1(v(3, 4), noise(g, [3, 4]), sampleWeights(g), 0.5),
};

const CONVOLUTIONS: Omit<nn.ConvOptions, 'channels'>[] = [
  { kernel: 3 },
  { kernel: 3, stride: 2 },
  { kernel: 1 },
  { kernel: 1, stride: 2 },
  { kernel: 2, stride: 2 },
  { kernel: [5, 3], stride: [2, 1] },
  { kernel: [1, 3], stride: [1, 4] },
];

const BATCH_FIRST = { layout: 'batch-first' } as const;

describe('gradients match finite differences', () => {
  test.each(Object.entries(CASES))('%s', (_, build) => check(build));

  describe.each(CONVOLUTIONS)('conv %j', (options) => {
    const convolve = (x: nn.Value) => nn.conv(x, 'conv', { channels: 3, ...options });
    test('inside a network', () => check((v) => convolve(v(2, 2, 5, 6))));
    test.each([3, 'depthwise'] as const)('batch first, to %s channels', (channels) =>
      check((v) => nn.conv(v(2, 2, 5, 6), 'conv', { channels, ...options }), BATCH_FIRST),
    );
    test('on a single row', () => check((v) => convolve(v(2, 2, options.kernel === 2 ? 2 : 1, 6))));
    test('as a first layer', () => check((_, graph) => convolve(noise(graph, [2, 2, 6, 5]))));
  });

  test('batchNorm, batch first', () => check((v) => nn.batchNorm(v(3, 2, 3, 2), 'norm'), BATCH_FIRST));

  // A key's bias moves all of a query's scores alike, so it has no gradient to compare.
  test.each([undefined, [1, 1, 0, 0, 1, 0, 0, 0, 0]])('crossAttention, masked by %j', (mask) =>
    check(
      (v, graph) =>
        nn.crossAttention(v(3, 2, 4), v(3, 3, 5), 'attention', {
          heads: 2,
          mask: mask && graph.constant(mask, [3, 3]),
        }),
      { frozen: (name) => name === 'attention.key.bias' },
    ),
  );

  test('through frozen layers', () =>
    check((v) => nn.batchNorm(nn.conv(v(3, 2, 4, 4), 'old.conv', { channels: 3 }), 'old.norm'), {
      ...BATCH_FIRST,
      frozen: (name) => name.startsWith('old.'),
    }));

  test('conv as a first layer over several tiles', () =>
    check((_, graph) => nn.conv(noise(graph, [16, 24, 9, 9]), 'conv', { channels: 2, bias: false })));
});

test.each([
  ['maxPool', (x: nn.Value) => nn.maxPool(x)],
  ['max', (x: nn.Value) => nn.max(x, [2, 3])],
])('%s passes on one gradient in all when its inputs tie', async (_, pool) => {
  const graph = new nn.Graph('training');
  const { gradients, evaluate } = await compile(graph, nn.sum(pool(graph.weight('silence', [1, 1, 2, 2], () => 0))));
  await evaluate();
  expect(gradients.get('silence')!.reduce((a, b) => a + b)).toBe(1);
});
