import { assertRank, sizeOf, type Value } from '../graph.js';
import { fromBatchLast, toBatchLast } from '../ops/batch-last.js';
import { maximum } from '../ops/elementwise.js';
import { slice, view } from '../ops/shape.js';
import { type Extent, heightAndWidth } from './window.js';

/** Over windows that do not overlap. Rows and columns left over are dropped; of a tie, one cell gets the gradient. */
export function maxPool(x: Value, size: Extent = 2): Value {
  assertRank(x, 4, 'maxPool');
  const window = heightAndWidth(size);
  const [batch, channels, height, width] = x.shape as [number, number, number, number];
  const shape = [batch, channels, Math.floor(height / window[0]), Math.floor(width / window[1])];
  if (sizeOf(shape) === 0) throw new RangeError(`a pool of [${window}] does not fit in [${x.shape}]`);
  if (x.graph.mode === 'inference') {
    return x.graph.emit('MaxPool', [x], shape, { kernel_shape: window, strides: window });
  }
  return fromBatchLast(poolAlong(poolAlong(toBatchLast(x), 1, window[0]), 2, window[1]));
}

function poolAlong(x: Value, axis: number, size: number): Value {
  const shape = x.shape.with(axis, Math.floor(x.shape[axis]! / size));
  const whole = slice(x, axis, 0, shape[axis]! * size);
  const windows = view(whole, [sizeOf(shape.slice(0, axis + 1)), size, sizeOf(shape.slice(axis + 1))]);
  const cells = Array.from({ length: size }, (_, index) => slice(windows, 1, index, index + 1));
  const largest = cells.reduce((a, b) => maximum(a, b));
  return view(largest, shape);
}
