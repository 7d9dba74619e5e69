import type { Value } from '../graph.js';
import { add, div, mul, sqrt, sub } from '../ops/elementwise.js';
import { mean } from '../ops/reduce.js';

const EPSILON = 1e-5;

/** Normalises each vector along the last axis by its own mean and variance, in training and at inference alike. */
export function layerNorm(x: Value, name: string): Value {
  const features = x.shape.slice(-1);
  const scale = x.graph.weight(`${name}.scale`, features, () => 1);
  const shift = x.graph.weight(`${name}.shift`, features, () => 0);
  const centred = sub(x, mean(x, [-1], { keepAxes: true }));
  const variance = mean(mul(centred, centred), [-1], { keepAxes: true });
  return add(mul(div(centred, sqrt(add(variance, EPSILON))), scale), shift);
}
