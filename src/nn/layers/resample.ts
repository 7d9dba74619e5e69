import { assertRank, differentiable, type Value } from '../graph.js';
import { maximum } from '../ops/elementwise.js';
import { sum } from '../ops/reduce.js';
import { concat, slice, view } from '../ops/shape.js';

/** Doubles the height and width, repeating each cell. */
export function upsample(x: Value): Value {
  assertRank(x, 4, 'upsample');
  const { graph } = x;
  const [batch, channels, height, width] = x.shape as [number, number, number, number];
  const y = graph.emit(
    'Resize',
    [x, undefined, graph.constant([1, 1, 2, 2])],
    [batch, channels, 2 * height, 2 * width],
  );
  return differentiable(y, [x], (dy) => {
    const rowsJoined = sum(view(dy, [batch * channels * height, 2, 2 * width]), [1]);
    return [view(sum(view(rowsJoined, [batch * channels * height * width, 2]), [1]), x.shape)];
  });
}

/** Halves the height and width, rounding up, by the largest of each 3 x 3 cells. */
export function downsample(x: Value): Value {
  assertRank(x, 4, 'downsample');
  if (x.learns && x.graph.mode === 'training') return halveAlong(halveAlong(x, 2), 3);
  const shape = x.shape.map((length, axis) => (axis < 2 ? length : Math.ceil(length / 2)));
  return x.graph.emit('MaxPool', [x], shape, { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
}

/** At the edges a cell of the same window stands in for the padding. */
function halveAlong(x: Value, axis: number): Value {
  const length = x.shape[axis]!;
  const half = Math.ceil(length / 2);
  const whole = length % 2 === 0 ? x : concat([x, slice(x, axis, length - 1, length)], axis);
  const pairs = view(whole, x.shape.toSpliced(axis, 1, half, 2));
  const phase = (start: number): Value => view(slice(pairs, axis + 1, start, start + 1), x.shape.with(axis, half));
  const [even, odd] = [phase(0), phase(1)];
  const largest = maximum(even, odd);
  return half === 1
    ? largest
    : maximum(largest, concat([slice(even, axis, 0, 1), slice(odd, axis, 0, half - 1)], axis));
}
