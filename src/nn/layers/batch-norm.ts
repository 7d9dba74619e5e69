import { differentiable, sizeOf, type Value } from '../graph.js';
import { fromBatchLast, toBatchLast } from '../ops/batch-last.js';
import { add, div, mul, sqrt, sub } from '../ops/elementwise.js';
import { sumOfChannels } from '../ops/reduce.js';
import { transpose, view } from '../ops/shape.js';

const EPSILON = 1e-5;

/**
 * Normalises axis 1 of images or of [batch, features]: by the batch's own mean and variance in training, and by
 * their running averages at inference, where ONNX Runtime folds it into the convolution before it.
 */
export function batchNorm(x: Value, name: string): Value {
  const { graph, shape } = x;
  if (shape.length !== 2 && shape.length !== 4) throw new RangeError(`${name} needs 2 or 4 axes, not [${shape}]`);
  const channels = shape[1]!;
  const scale = graph.weight(`${name}.scale`, [channels], () => 1);
  const shift = graph.weight(`${name}.shift`, [channels], () => 0);
  const runningMean = graph.weight(`${name}.mean`, [channels], () => 0, false);
  const runningVariance = graph.weight(`${name}.variance`, [channels], () => 1, false);
  if (graph.mode === 'inference' || !scale.learns) {
    const inputs = [x, scale, shift, runningMean, runningVariance];
    const y = graph.emit('BatchNormalization', inputs, shape, { epsilon: { float: EPSILON } });
    const perChannel = shape.slice(1).fill(1, 1);
    return differentiable(y, [x], (dy) => [mul(dy, view(div(scale, sqrt(add(runningVariance, EPSILON))), perChannel))]);
  }

  const isBatchFirst = shape.length === 4 && !graph.isBatchLast;
  const stored = isBatchFirst ? x : shape.length === 4 ? toBatchLast(x) : transpose(x);
  const count = sizeOf(shape) / channels;
  const outer = isBatchFirst ? shape[0]! : 1;
  const rows = view(stored, [outer, channels, count / outer]);
  const average = div(sumOfChannels(rows), count);
  const centred = sub(rows, view(average, [channels, 1]));
  const variance = div(sumOfChannels(mul(centred, centred)), count);
  graph.measurements.push({ weight: runningMean, measured: average }, { weight: runningVariance, measured: variance });
  const deviation = sqrt(add(variance, EPSILON));
  const gain = div(scale, deviation);
  const normalised = differentiable(scaleRows(centred, gain, shift), [rows, scale, shift], (dy) => {
    const shiftGradient = sumOfChannels(dy);
    const scaleGradient = div(sumOfChannels(mul(dy, centred)), deviation);
    const explained = scaleRows(centred, div(scaleGradient, mul(deviation, count)), div(shiftGradient, count));
    return [mul(sub(dy, explained), view(gain, [channels, 1])), scaleGradient, shiftGradient];
  });
  const result = view(normalised, stored.shape);
  return isBatchFirst ? result : shape.length === 4 ? fromBatchLast(result) : transpose(result);
}

/** Multiplies and adds in one pass, which only this ONNX operation does. */
function scaleRows(x: Value, factors: Value, offsets: Value): Value {
  const filled = (value: number): Value => x.graph.constant(new Float32Array(x.shape[1]!).fill(value));
  return x.graph.emit('BatchNormalization', [x, factors, offsets, filled(0), filled(1)], x.shape, {
    epsilon: { float: 0 },
  });
}
