// The published cross-attention block over any mix of sensors: each sensor's newest token asks all the tokens.
import { SENSORS } from '../core/evidence.js';
import { crossAttention, dense, flatten, type Graph, max, mul, relu, reshape, slice, type Value } from '../nn/index.js';
import { FEATURE_COUNT, SLOT_COUNT } from './tokens.js';

const WIDTH = 32;
const HEADS = 8;

/** Log-odds that a drone is present, and for each sensor that its own newest cue is of one; and 1 if any token is an alarm. */
export function fusionNetwork(graph: Graph): Record<'present' | 'bySensor' | 'isAlarming', Value> {
  const count = SENSORS.length;
  const mask = graph.input('mask', [count * SLOT_COUNT]);
  const tokens = graph.input('tokens', [count * SLOT_COUNT, FEATURE_COUNT]);
  const context = relu(dense(tokens, 'embedding', WIDTH));
  const newest = (all: Value, width: number): Value =>
    reshape(slice(reshape(all, [count, SLOT_COUNT, width]), 2, 0, 1), [count, width]);
  const attended = crossAttention(newest(context, WIDTH), context, 'attention', { heads: HEADS, mask });
  const fused = mul(relu(dense(attended, 'hidden', WIDTH)), newest(mask, 1));
  return {
    present: dense(flatten(fused), 'present', 1, { gain: 0.1 }),
    bySensor: flatten(dense(fused, 'sensor', 1, { gain: 0.1 })),
    isAlarming: max(slice(tokens, 2, FEATURE_COUNT - 1, FEATURE_COUNT), [1]),
  };
}
