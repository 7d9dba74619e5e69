// The published fusion network, and the simpler ones that it is measured against. See docs/fusion-published.md.
import {
  concat,
  crossAttention,
  dense,
  div,
  dropout,
  flatten,
  type Graph,
  mean,
  mul,
  relu,
  reshape,
  sub,
  type Value,
} from '../../nn/index.js';

export const ENCODERS = ['radio', 'classifier', 'detector'] as const;
export type Encoder = (typeof ENCODERS)[number];

/** From each encoder. Attention needs several: a softmax over one key is always 1. */
export const TOKEN_COUNT = 16;
const WIDTH = 64;
const HEADS = 8;
const DROPOUT = 0.1;
/** The share of training pairs in which a fused network goes without a sensor, so that it learns to use each. */
const SENSOR_DROPOUT = 0.25;

/** `[batch, TOKEN_COUNT, length]` from each encoder. */
export type Tokens = Readonly<Record<Encoder, Value>>;

/** The inputs are named after the encoders. The weights `ENCODER.mean` and `ENCODER.deviation` are given, not learnt. */
export function tokenInputs(graph: Graph, lengths: Readonly<Record<Encoder, number>>): Tokens {
  const standardised = (encoder: Encoder): Value => {
    const given = (part: string): Value => graph.weight(`${encoder}.${part}`, [lengths[encoder]], () => 1, false);
    return div(sub(graph.input(encoder, [TOKEN_COUNT, lengths[encoder]]), given('mean')), given('deviation'));
  };
  return { radio: standardised('radio'), classifier: standardised('classifier'), detector: standardised('detector') };
}

function embedded(tokens: Tokens, encoder: Encoder, name: string): Value {
  return relu(dense(tokens[encoder], `${name}.${encoder}`, WIDTH));
}

function heardBy(tokens: Tokens, name: string): Value {
  return embedded(tokens, 'radio', name);
}

function seenBy(tokens: Tokens, name: string): Value {
  return concat([embedded(tokens, 'classifier', name), embedded(tokens, 'detector', name)]);
}

/** What is kept is not scaled up, as dropout's is: LayerNorm would then see other proportions at inference. */
function sometimesMissing(tokens: Value): Value {
  const { graph } = tokens;
  if (graph.mode === 'inference') return tokens;
  const unscaled = graph.constant(new Float32Array(graph.batchSize).fill(1 - SENSOR_DROPOUT), [graph.batchSize, 1, 1]);
  return mul(tokens, dropout(unscaled, SENSOR_DROPOUT));
}

/** The mean of each encoder's tokens, side by side. */
function pooled(tokens: Value): Value {
  return flatten(mean(reshape(tokens, [tokens.shape[1]! / TOKEN_COUNT, TOKEN_COUNT, WIDTH]), [2]));
}

function decision(tokens: Value, name: string): Value {
  const hidden = relu(dense(dropout(pooled(tokens), DROPOUT), `${name}.hidden`, WIDTH));
  return dense(hidden, `${name}.logit`, 1, { gain: 0.1 });
}

function fusing(join: (heard: Value, seen: Value, name: string) => Value): (tokens: Tokens, name: string) => Value {
  return (tokens, name) =>
    decision(join(sometimesMissing(heardBy(tokens, name)), sometimesMissing(seenBy(tokens, name)), name), name);
}

function attending(heard: Value, seen: Value, name: string): Value {
  // Attention starts even. Random queries would let the radio scramble what the camera says.
  heard.graph.weight(`${name}.attention.query.weight`, [WIDTH, WIDTH], () => 0);
  return crossAttention(heard, seen, `${name}.attention`, { heads: HEADS });
}

/** Each gives the logit of "a drone is present". They share no weights, and differ only in how tokens are joined. */
export const FUSION_NETWORKS = {
  radio: (tokens: Tokens, name: string): Value => decision(heardBy(tokens, name), name),
  visual: (tokens: Tokens, name: string): Value => decision(seenBy(tokens, name), name),
  concatenation: fusing((heard, seen) => concat([heard, seen])),
  crossAttention: fusing(attending),
};
export type FusionNetwork = keyof typeof FUSION_NETWORKS;
export const NETWORK_NAMES = Object.keys(FUSION_NETWORKS) as FusionNetwork[];
