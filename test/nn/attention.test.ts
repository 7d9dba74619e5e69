import { expect, test } from 'vitest';
import { sum } from '../../src/core/numbers.js';
import { Random } from '../../src/core/random.js';
import { sizeOf } from '../../src/nn/graph.js';
import * as nn from '../../src/nn/index.js';

const [QUERIES, WIDTH, TOKENS, TOKEN_WIDTH, HEADS] = [2, 6, 4, 5, 3];
const random = new Random(1);
const vector = (length: number) => Array.from({ length }, () => random.normal());
const matrix = (rows: number, length: number) => Array.from({ length: rows }, () => vector(length));

function networks(graph: nn.Graph) {
  const [queries, context] = [graph.input('queries', [QUERIES, WIDTH]), graph.input('context', [TOKENS, TOKEN_WIDTH])];
  return { fused: nn.crossAttention(queries, context, 'a', { heads: HEADS, mask: graph.input('mask', [TOKENS]) }) };
}

const described = new nn.Graph('inference');
networks(described);
const weights: nn.Weights = new Map(
  [...described.weights].map(([name, { value }]) => [name, Float32Array.from(vector(sizeOf(value.shape)))]),
);

function project(x: number[], part: string) {
  const [weight, bias] = [weights.get(`a.${part}.weight`)!, weights.get(`a.${part}.bias`)!];
  return Array.from(bias, (offset, unit) => offset + sum(x.map((value, row) => value * weight[row * WIDTH + unit]!)));
}

function plainAttention(query: number[], tokens: number[][]) {
  const headWidth = WIDTH / HEADS;
  const asked = project(query, 'query');
  const gathered = asked.map((_, feature) => {
    const start = feature - (feature % headWidth);
    const products = tokens.map((token) => project(token, 'key').map((key, index) => key * asked[index]!));
    const shares = products.map((terms) => Math.exp(sum(terms.slice(start, start + headWidth)) / Math.sqrt(headWidth)));
    return sum(tokens.map((token, index) => (project(token, 'value')[feature]! * shares[index]!) / sum(shares)));
  });
  const added = project(gathered, 'output').map((value, index) => value + query[index]!);
  const centred = added.map((value) => value - sum(added) / WIDTH);
  const deviation = Math.sqrt(sum(centred.map((value) => value ** 2)) / WIDTH + 1e-5);
  const [scale, shift] = [weights.get('a.norm.scale')!, weights.get('a.norm.shift')!];
  return centred.map((value, index) => (value / deviation) * scale[index]! + shift[index]!);
}

test('a batch of any size agrees with the formula on the tokens that are not padding', async () => {
  const masks = [
    [1, 1, 1, 1],
    [0, 1, 0, 1],
    [0, 0, 0, 0],
  ];
  const samples = masks.map((mask) => ({
    mask,
    queries: matrix(QUERIES, WIDTH),
    context: matrix(TOKENS, TOKEN_WIDTH),
  }));
  const metadata = { kind: 'test', recipe: 'test', classes: [], preprocessing: {}, settings: {}, trainedOn: [] };
  const session = await nn.parseModel(nn.exportModel({ networks, weights, metadata })).session(['fused']);
  const { fused } = await session.run({
    queries: Float32Array.from(samples.flatMap(({ queries }) => queries.flat())),
    context: Float32Array.from(samples.flatMap(({ context }) => context.flat())),
    mask: Float32Array.from(masks.flat()),
  });
  const expected = samples.flatMap(({ queries, context, mask }) => {
    const tokens = context.filter((_, index) => mask[index]);
    return queries.flatMap((query) => plainAttention(query, tokens));
  });
  expect([...fused]).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});

test('heads must divide the width', () => {
  const tokens = new nn.Graph('inference').input('tokens', [2, 6]);
  expect(() => nn.crossAttention(tokens, tokens, 'a', { heads: 4 })).toThrow('4 heads do not divide a width of 6');
});
