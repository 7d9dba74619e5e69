// Each loss is a scalar: the mean over the batch or, given `weights` (one a sample), the weighted mean.
// A weight of 0 masks a sample out, and a batch with nothing but such samples costs 0.
import { assertShape, type Value } from './graph.js';
import { abs, add, div, maximum, mul, relu, sub } from './ops/elementwise.js';
import { mean, sum } from './ops/reduce.js';
import { concat, flatten, reshape } from './ops/shape.js';
import { logSoftmax } from './ops/vectors.js';

const TOTAL_WEIGHT_FLOOR = 1e-6;

/** `targets` are probabilities, soft or one-hot, along the last axis. */
export function softmaxCrossEntropy(logits: Value, targets: Value, weights?: Value): Value {
  assertShape(targets, logits.shape);
  return mul(meanOfSamples(mul(logSoftmax(logits), targets), weights), -1);
}

/** For one logit a sample, with a target from 0 to 1. */
export function sigmoidCrossEntropy(logits: Value, targets: Value, weights?: Value): Value {
  const [logit, target] = [reshape(logits, [1]), reshape(targets, [1])];
  return softmaxCrossEntropy(concat([logit, mul(logit, 0)]), concat([target, add(mul(target, -1), 1)]), weights);
}

/** Quadratic for errors below `knee` and linear above, summed over each sample's numbers. */
export function smoothL1(predictions: Value, targets: Value, weights?: Value, knee = 1): Value {
  assertShape(targets, predictions.shape);
  const error = abs(sub(predictions, targets));
  const above = relu(sub(error, knee));
  const below = sub(error, above);
  return meanOfSamples(add(mul(mul(below, below), 0.5 / knee), above), weights);
}

function meanOfSamples(terms: Value, weights: Value | undefined): Value {
  const losses = sum(flatten(terms), [1]);
  if (!weights) return mean(losses);
  const perSample = reshape(weights, []);
  assertShape(perSample, losses.shape);
  return div(sum(mul(losses, perSample)), maximum(sum(perSample), TOTAL_WEIGHT_FLOOR));
}
