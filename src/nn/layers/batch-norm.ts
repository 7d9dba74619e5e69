import { differentiable, sizeOf, type Value } from '../graph.js';
import { fromBatchLast, toBatchLast } from '../ops/batch-last.js';
import { add, div, mul, sqrt, sub } from '../ops/elementwise.js';
import { mean, sum } from '../ops/reduce.js';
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
  if (graph.mode === 'inference') {
    const inputs = [x, scale, shift, runningMean, runningVariance];
    return graph.emit('BatchNormalization', inputs, shape, { epsilon: { float: EPSILON } });
  }

  const stored = shape.length === 4 ? toBatchLast(x) : transpose(x);
  const count = sizeOf(shape) / channels;
  const rows = view(stored, [channels, count]);
  const average = mean(rows, [1], { keepAxes: true });
  const centred = sub(rows, average);
  const variance = mean(mul(centred, centred), [1]);
  graph.measurements.push({ weight: runningMean, measured: average }, { weight: runningVariance, measured: variance });
  const deviation = sqrt(add(variance, EPSILON));
  const gain = div(scale, deviation);
  const normalised = differentiable(scaleRows(centred, gain, shift), [rows, scale, shift], (dy) => {
    const shiftGradient = sum(dy, [1]);
    const scaleGradient = div(sum(mul(dy, centred), [1]), deviation);
    const explained = scaleRows(centred, div(scaleGradient, mul(deviation, count)), div(shiftGradient, count));
    return [mul(sub(dy, explained), view(gain, [channels, 1])), scaleGradient, shiftGradient];
  });
  const result = view(normalised, stored.shape);
  return shape.length === 4 ? fromBatchLast(result) : transpose(result);
}

/** Multiplies and adds in one pass, which only this ONNX operation does. */
function scaleRows(x: Value, factors: Value, offsets: Value): Value {
  const filled = (value: number): Value => x.graph.constant(new Float32Array(x.shape[0]!).fill(value));
  const inputs = [view(x, [1, ...x.shape]), factors, offsets, filled(0), filled(1)];
  return view(x.graph.emit('BatchNormalization', inputs, [1, ...x.shape], { epsilon: { float: 0 } }), x.shape);
}
