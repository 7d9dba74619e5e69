import { type Initialiser, sizeOf, type Value } from '../graph.js';
import { add, mul } from '../ops/elementwise.js';
import { view } from '../ops/shape.js';
import { matMul } from '../ops/vectors.js';

export interface DenseOptions {
  /** Scales the starting weights. A small gain makes an output layer start near zero. */
  readonly gain?: number;
}

/** Starting weights that keep the variance of a signal through the layer and a ReLU (He et al., 2015). */
export function heNormal(fanIn: number, gain = 1): Initialiser {
  return (random) => random.normal(0, gain * Math.sqrt(2 / fanIn));
}

/** Acts on the last axis. */
export function dense(x: Value, name: string, units: number, { gain }: DenseOptions = {}): Value {
  const [leading, features] = [x.shape.slice(0, -1), x.shape.at(-1)!];
  const weight = x.graph.weight(`${name}.weight`, [features, units], heNormal(features, gain));
  const bias = x.graph.weight(`${name}.bias`, [units], () => 0);
  return view(add(matMul(view(x, [sizeOf(leading), features]), weight), bias), [...leading, units]);
}

/** Zeroes a share `rate` of the numbers in training and scales up the rest. Does nothing at inference. */
export function dropout(x: Value, rate: number): Value {
  if (!(rate >= 0 && rate < 1)) throw new RangeError(`a dropout rate must be from 0 to below 1, not ${rate}`);
  const { graph, shape } = x;
  if (graph.mode === 'inference' || rate === 0) return x;
  const mask = graph.input(`%dropout${graph.dropoutMasks.length}`, shape.slice(1), shape[0]);
  graph.dropoutMasks.push({ mask, rate });
  return mul(x, mask);
}
