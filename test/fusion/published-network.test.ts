import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { ENCODERS, FUSION_NETWORKS, TOKEN_COUNT, tokenInputs } from '../../src/fusion/published/network.js';
import * as nn from '../../src/nn/index.js';
import { METADATA, normals } from '../nn/fixtures.js';

const LENGTHS = { radio: 4, classifier: 4, detector: 4 };
const SIZE = 4 * TOKEN_COUNT;

const networks = (graph: nn.Graph) =>
  Object.fromEntries(
    Object.entries(FUSION_NETWORKS).map(([name, network]) => [
      `${name}Logit`,
      network(tokenInputs(graph, LENGTHS), name),
    ]),
  );

/** Only one encoder knows the answer to each pair. */
function pairs(count: number, random: Random, knowing = ENCODERS as readonly string[]) {
  const batch = Object.fromEntries(ENCODERS.map((name) => [name, normals(count * SIZE, random).map((x) => x / 10)]));
  const hasDrone = Float32Array.from({ length: count }, (_, row) => row % 2);
  for (const [row, has] of hasDrone.entries()) {
    const tokens = batch[random.pick(knowing)]!;
    for (let token = 0; token < TOKEN_COUNT; token++) tokens[row * SIZE + 4 * token] = has ? 1 : -1;
  }
  return { ...batch, hasDrone };
}

test('the fused networks learn from whichever sensor knows, and a lone one only from its own', async () => {
  const weights = await nn.train({
    loss: (graph) =>
      Object.fromEntries(
        Object.entries(networks(graph)).map(([name, x]) => [
          name,
          nn.sigmoidCrossEntropy(x, graph.input('hasDrone', [1])),
        ]),
      ),
    batch: (_, random) => pairs(16, random),
    ...{ batchSize: 16, steps: 120, learningRate: 0.01, seed: 1 },
  });
  const model = nn.parseModel(nn.exportModel({ networks, weights, metadata: METADATA }));
  const session = await model.session(model.outputNames);
  for (const encoder of ENCODERS) {
    const batch = pairs(200, new Random(9), [encoder]);
    const logits = await session.run(batch);
    const right = (name: string) =>
      logits[`${name}Logit`]!.filter((logit, row) => Number(logit > 0) === batch.hasDrone[row]).length;
    const [own, other] = encoder === 'radio' ? ['radio', 'visual'] : ['visual', 'radio'];
    for (const name of [own, 'concatenation', 'crossAttention']) expect(right(name), name).toBeGreaterThan(190);
    expect(right(other)).toBeLessThan(130);
  }
});
