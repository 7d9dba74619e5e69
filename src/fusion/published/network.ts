// The published fusion network, and the simpler ones that it is measured against. See docs/fusion-published.md.
import {
  concat,
  crossAttention,
  dense,
  div,
  dropout,
  type Graph,
  mean,
  relu,
  sub,
  type Value,
} from '../../nn/index.js';

export const ENCODERS = ['radio', 'classifier', 'detector'] as const;
export type Encoder = (typeof ENCODERS)[number];

/** From each encoder. Attention needs several: a softmax over one key is always 1. */
export const TOKEN_COUNT = 16;
const WIDTH = 64;
const HEADS = 8;
const DROPOUT = 0.2;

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
  return dropout(relu(dense(tokens[encoder], `${name}.${encoder}`, WIDTH)), DROPOUT);
}

function decision(features: Value, name: string): Value {
  return dense(relu(dense(features, `${name}.hidden`, WIDTH)), `${name}.logit`, 1, { gain: 0.1 });
}

function concatenating(...encoders: readonly Encoder[]): (tokens: Tokens, name: string) => Value {
  return (tokens, name) =>
    decision(concat(encoders.map((encoder) => mean(embedded(tokens, encoder, name), [1]))), name);
}

function attending(tokens: Tokens, name: string): Value {
  const seen = concat([embedded(tokens, 'classifier', name), embedded(tokens, 'detector', name)]);
  const fused = crossAttention(embedded(tokens, 'radio', name), seen, `${name}.attention`, { heads: HEADS });
  return decision(mean(fused, [1]), name);
}

/** Each gives the logit of "a drone is present". They share no weights, and differ only in how tokens are joined. */
export const FUSION_NETWORKS = {
  radio: concatenating('radio'),
  visual: concatenating('classifier', 'detector'),
  concatenation: concatenating(...ENCODERS),
  crossAttention: attending,
};
export type FusionNetwork = keyof typeof FUSION_NETWORKS;
export const NETWORK_NAMES = Object.keys(FUSION_NETWORKS) as FusionNetwork[];
