// Operations that move numbers without changing them. Axis 0 is the batch, and -1 the last axis.
import { sum } from '../../core/numbers.js';
import { assertShape, differentiable, type Shape, sameShape, sizeOf, type Value } from '../graph.js';

export function axisOf(x: Value, axis: number): number {
  const rank = x.shape.length;
  if (axis < -rank || axis >= rank) throw new RangeError(`[${x.shape}] has no axis ${axis}`);
  return (axis + rank) % rank;
}

/** Reshapes all axes. The first one stretches with the batch at inference. */
export function view(x: Value, shape: Shape): Value {
  if (sameShape(x.shape, shape)) return x;
  if (sizeOf(shape) !== sizeOf(x.shape)) throw new RangeError(`cannot reshape [${x.shape}] to [${shape}]`);
  const target = x.graph.integers(shape.map((length, axis) => (axis === 0 ? -1 : length)));
  return differentiable(x.graph.emit('Reshape', [x, target], shape), [x], (dy) => [view(dy, x.shape)]);
}

/** Reshapes each sample: as with `Graph.input`, `shape` leaves the batch axis out. */
export function reshape(x: Value, shape: Shape): Value {
  return view(x, [x.shape[0]!, ...shape]);
}

export function flatten(x: Value): Value {
  return reshape(x, [sizeOf(x.shape.slice(1))]);
}

/** Swaps the last two axes, unless given another order. */
export function transpose(x: Value, order: readonly number[] = lastTwoSwapped(x)): Value {
  const shape = order.map((axis) => x.shape[axis]!);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return differentiable(x.graph.emit('Transpose', [x], shape, { perm: order }), [x], (dy) => [transpose(dy, inverse)]);
}

function lastTwoSwapped(x: Value): number[] {
  return [...x.shape.slice(0, -2).keys(), axisOf(x, -1), axisOf(x, -2)];
}

/** From `start` up to, but not including, `end`. */
export function slice(x: Value, axis: number, start: number, end: number): Value {
  const along = axisOf(x, axis);
  const length = x.shape[along]!;
  if (!(start >= 0 && start < end && end <= length)) {
    throw new RangeError(`axis ${axis} of [${x.shape}] has no range ${start} to ${end}`);
  }
  if (end - start === length) return x;
  const bounds = [start, end, along].map((bound) => x.graph.integers([bound]));
  const result = x.graph.emit('Slice', [x, ...bounds], x.shape.with(along, end - start));
  return differentiable(result, [x], (dy) => [padWithZeros(dy, along, start, length - end)]);
}

export function concat(parts: readonly Value[], axis = 1): Value {
  const first = parts[0]!;
  if (parts.length === 1) return first;
  const along = axisOf(first, axis);
  const lengths = parts.map(({ shape }) => shape[along]!);
  for (const part of parts) assertShape(part, first.shape.with(along, part.shape[along]!));
  const result = first.graph.emit('Concat', parts, first.shape.with(along, sum(lengths)), { axis: along });
  return differentiable(result, parts, (dy) =>
    lengths.map((_, index) => slice(dy, along, sum(lengths.slice(0, index)), sum(lengths.slice(0, index + 1)))),
  );
}

/** For building gradients; it has none itself. */
export function padWithZeros(x: Value, axis: number, before: number, after: number): Value {
  const inputs = [x, x.graph.integers([before, after]), x.graph.constant([0], []), x.graph.integers([axis])];
  return x.graph.emit('Pad', inputs, x.shape.with(axis, before + x.shape[axis]! + after));
}

/** For building gradients; it has none itself. */
export function gather(x: Value, axis: number, indices: readonly number[]): Value {
  if (indices.length === x.shape[axis] && indices.every((index, place) => index === place)) return x;
  return x.graph.emit('Gather', [x, x.graph.integers(indices)], x.shape.with(axis, indices.length), { axis });
}
