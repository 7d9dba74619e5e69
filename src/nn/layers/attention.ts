import { assertRank, assertShape, type Value } from '../graph.js';
import { add, mul, sub } from '../ops/elementwise.js';
import { reshape, transpose } from '../ops/shape.js';
import { matMul, softmax } from '../ops/vectors.js';
import { dense } from './dense.js';
import { layerNorm } from './layer-norm.js';

export interface AttentionOptions {
  /** Must divide the length of a query. */
  readonly heads: number;
  /** `[batch, context tokens]`: 1 for a token and 0 for padding, which may hold any modest finite numbers. */
  readonly mask?: Value | undefined;
}

/** No ReLU follows these projections, so they need half of He's variance. */
const LINEAR = { gain: Math.SQRT1_2 };
const PADDING_PENALTY = 1e9;

/**
 * Multi-head cross-attention: each of the `[batch, count, width]` queries gathers from the context's tokens, which
 * may have another width. What it gathered is projected, added to the query and normalised.
 */
export function crossAttention(queries: Value, context: Value, name: string, { heads, mask }: AttentionOptions): Value {
  assertRank(queries, 3, name);
  assertRank(context, 3, name);
  const width = queries.shape[2]!;
  const headWidth = width / heads;
  if (!Number.isInteger(headWidth)) throw new RangeError(`${name}: ${heads} heads do not divide a width of ${width}`);
  const byHead = (tokens: Value, part: string): Value => {
    const projected = dense(tokens, `${name}.${part}`, width, LINEAR);
    return transpose(reshape(projected, [tokens.shape[1]!, heads, headWidth]), [0, 2, 1, 3]);
  };

  const scores = mul(matMul(byHead(queries, 'query'), transpose(byHead(context, 'key'))), headWidth ** -0.5);
  if (mask) assertShape(mask, context.shape.slice(0, 2));
  const shares = mask ? maskedSoftmax(scores, reshape(mask, [1, 1, context.shape[1]!])) : softmax(scores);
  const joined = reshape(transpose(matMul(shares, byHead(context, 'value')), [0, 2, 1, 3]), queries.shape.slice(1));
  return layerNorm(add(queries, dense(joined, `${name}.output`, width, LINEAR)), `${name}.norm`);
}

/** Masks a second time so that a context of nothing but padding gives nothing, rather than the padding's mean. */
function maskedSoftmax(scores: Value, mask: Value): Value {
  return mul(softmax(add(scores, mul(sub(mask, 1), PADDING_PENALTY))), mask);
}
