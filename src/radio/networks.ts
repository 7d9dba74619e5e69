// One network guesses from a single burst, and one decides on a group from those guesses and its timing.
import { RADIO_KINDS } from '../core/radio.js';
import { dense, type Graph, relu, type Value } from '../nn/index.js';
import { FEATURES } from './features.js';

export function burstNetwork(graph: Graph): Value {
  const first = relu(dense(graph.input('burst', [FEATURES.burst]), 'burst.first', 96));
  return dense(relu(dense(first, 'burst.hidden', 64)), 'burst.kinds', RADIO_KINDS.length, { gain: 0.1 });
}

export function groupNetwork(graph: Graph): { logits: Value; hidden: Value } {
  const first = relu(dense(graph.input('group', [FEATURES.group]), 'group.first', 64));
  const hidden = relu(dense(first, 'group.hidden', 32));
  return { logits: dense(hidden, 'group.kinds', RADIO_KINDS.length, { gain: 0.1 }), hidden };
}
