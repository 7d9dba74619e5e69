import { describe, expect, test } from 'vitest';
import { sizeOf } from '../../src/nn/graph.js';
import * as nn from '../../src/nn/index.js';
import { largestDifference, METADATA, normals } from './fixtures.js';

type Network = (x: nn.Value) => nn.Value;

async function infer(network: Network, shape: nn.Shape, x: Float32Array, weights: nn.Weights = new Map()) {
  const networks = (graph: nn.Graph) => ({ y: network(graph.input('x', shape)) });
  const session = await nn.parseModel(nn.exportModel({ networks, weights, metadata: METADATA })).session(['y']);
  const { y } = await session.run({ x });
  await session.release();
  return y;
}

/** One step at a learning rate of 0, which leaves batch norm with this batch's statistics. */
async function trainingLoss(loss: (graph: nn.Graph) => nn.Value, batch: nn.Batch, batchSize: number) {
  let value = Number.NaN;
  const weights = await nn.train({
    loss: (graph) => ({ loss: loss(graph) }),
    batch: () => batch,
    batchSize,
    steps: 1,
    learningRate: 0,
    seed: 1,
    onProgress: ({ loss }) => {
      value = loss;
    },
  });
  return { value, weights };
}

const NETWORKS: [string, nn.Shape, Network][] = [
  [
    'a residual CNN',
    [2, 9, 8],
    (input) => {
      const x = nn.relu(nn.batchNorm(nn.conv(input, 'stem', { channels: 16, stride: 2, bias: false }), 'norm'));
      const y = nn.relu(nn.add(x, nn.batchNorm(nn.conv(x, 'inner', { channels: 16 }), 'innerNorm')));
      return nn.l2Normalise(nn.dense(nn.flatten(nn.conv(y, 'mix', { channels: 5, kernel: 1 })), 'head', 6));
    },
  ],
  [
    'a pooling CNN',
    [1, 11, 13],
    (input) => {
      const x = nn.maxPool(nn.relu(nn.conv(input, 'first', { channels: 4, kernel: [5, 3], stride: [1, 2] })));
      const y = nn.maxPool(nn.conv(x, 'second', { channels: 3 }), [2, 1]);
      return nn.concat([nn.mean(y, [2, 3]), nn.max(y, [2, 3])]);
    },
  ],
  ['two LSTM layers', [5, 3], (x) => nn.lstm(nn.lstm(x, 'first', 8), 'second', 6)],
  ['an LSTM with a head', [5, 3], (x) => nn.dense(nn.lastStep(nn.lstm(x, 'lstm', 8)), 'head', 2)],
  ['an MLP', [4], (x) => nn.softmax(nn.dense(nn.relu(nn.batchNorm(nn.dense(x, 'a', 7), 'norm')), 'b', 3))],
];

describe('the exported network computes what was trained', () => {
  test.each(NETWORKS)('%s', async (_, shape, network) => {
    const x = normals(4 * sizeOf(shape));
    const { weights } = await trainingLoss((graph) => nn.sum(network(graph.input('x', shape))), { x }, 4);
    const y = await infer(network, shape, x, weights);
    const distance = (graph: nn.Graph) => {
      const output = network(graph.input('x', shape));
      return nn.max(nn.abs(nn.sub(output, graph.constant(y, output.shape))));
    };
    expect((await trainingLoss(distance, { x }, 4)).value).toBeLessThan(1e-4);
    const alone = await infer(network, shape, x.subarray(-sizeOf(shape)), weights);
    expect(largestDifference(alone, y.subarray(-y.length / 4))).toBeLessThan(1e-5);
  });
});

test('dropout does nothing at inference', async () => {
  const x = normals(8);
  expect(await infer((input) => nn.dropout(input, 0.5), [4], x)).toEqual(x);
});

test('dropout zeroes its share in training and keeps the mean', async () => {
  const dropped = (graph: nn.Graph) => nn.dropout(graph.input('x', [10_000]), 0.2);
  const batch = { x: new Float32Array(10_000).fill(1) };
  expect((await trainingLoss((graph) => nn.mean(dropped(graph)), batch, 1)).value).toBeCloseTo(1, 1);
  expect((await trainingLoss((graph) => nn.max(dropped(graph)), batch, 1)).value).toBe(1.25);
});

test('l2Normalise gives length 1, and leaves a zero vector alone', async () => {
  const y = await infer(nn.l2Normalise, [2], Float32Array.of(3, 4, -1, 1, 0, 0));
  expect(largestDifference(y, [0.6, 0.8, -Math.SQRT1_2, Math.SQRT1_2, 0, 0])).toBeLessThan(1e-6);
});

type Loss = (predictions: nn.Value, targets: nn.Value, weights: nn.Value) => nn.Value;

test.each<[string, Loss, number[], number[], number[], number]>([
  ['softmaxCrossEntropy', nn.softmaxCrossEntropy, [0, 0, 0, Math.log(3)], [1, 0, 0.5, 0.5], [1, 3], 0.801],
  ['sigmoidCrossEntropy', nn.sigmoidCrossEntropy, [Math.log(3), 200], [1, 0], [1, 1], 100.1438],
  ['smoothL1', nn.smoothL1, [0.5, -3, 9, 9], [0, 0, 0, 0], [1, 0], 2.625],
  ['smoothL1 with every sample masked', nn.smoothL1, [1, 2], [0, 0], [0, 0], 0],
])('%s has the value worked out on paper', async (_, loss, predictions, targets, weights, expected) => {
  const rows = (graph: nn.Graph, data: number[]) => graph.constant(data, [2, data.length / 2]);
  const { value } = await trainingLoss((g) => loss(rows(g, predictions), rows(g, targets), rows(g, weights)), {}, 2);
  expect(value).toBeCloseTo(expected, 3);
});

test('multiply-adds are counted for one sample', () => {
  const count = nn.countMultiplyAdds((graph) => [
    nn.dense(nn.flatten(nn.conv(graph.input('image', [2, 8, 8]), 'conv', { channels: 4, stride: 2 })), 'dense', 3),
    nn.lstm(graph.input('steps', [5, 2]), 'lstm', 8),
  ]);
  expect(count).toBe(4 * 4 * 4 * 2 * 9 + 64 * 3 + 5 * 32 * (2 + 8));
});

test('mistakes in a description are caught as it is built', () => {
  const graph = new nn.Graph('training', 2);
  const [x, y] = [graph.input('x', [3]), graph.input('y', [4])];
  expect(() => nn.add(x, y)).toThrow('[2,3] and [2,4] do not broadcast');
  expect(() => nn.matMul(x, y)).toThrow('cannot multiply');
  expect(() => nn.slice(x, 1, 2, 4)).toThrow('no range 2 to 4');
  expect(() => [nn.dense(x, 'same', 2), nn.dense(y, 'same', 2)]).toThrow('same.weight is [3,2], not [4,2]');
});
