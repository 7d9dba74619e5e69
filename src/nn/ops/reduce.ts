import { differentiable, type Shape, sameShape, sizeOf, type Value } from '../graph.js';
import { axisOf, view } from './shape.js';

type Axes = readonly number[];

export interface ReduceOptions {
  /** Leaves the reduced axes in place with length 1, so that the result broadcasts against the input. */
  readonly keepAxes?: boolean;
}

/** Over `axes`, or over everything. */
export function sum(x: Value, axes?: Axes, options?: ReduceOptions): Value {
  return reduce('ReduceSum', x, axes, options, (dy) => expand(dy, x.shape));
}

export function mean(x: Value, axes?: Axes, options?: ReduceOptions): Value {
  return reduce('ReduceMean', x, axes, options, (dy) => {
    const count = x.graph.constant([sizeOf(x.shape) / sizeOf(dy.shape)], []);
    return expand(x.graph.emit('Div', [dy, count], dy.shape), x.shape);
  });
}

/** Ties share the gradient equally. */
export function max(x: Value, axes?: Axes, options?: ReduceOptions): Value {
  const { graph, shape } = x;
  return reduce('ReduceMax', x, axes, options, (dy, y) => {
    const winners = graph.emit('CastLike', [graph.emit('Equal', [x, y], shape), x], shape);
    return graph.emit('Mul', [winners, graph.emit('Div', [dy, sumTo(winners, y.shape)], y.shape)], shape);
  });
}

/** Over every axis but axis 1. Runs of memory are summed first, which every device does fastest. */
export function sumOfChannels(x: Value): Value {
  const [outer, channels] = x.shape as [number, number];
  const runs = sum(view(x, [outer * channels, sizeOf(x.shape.slice(2))]), [1]);
  return outer === 1 ? runs : sum(view(runs, [outer, channels]), [0]);
}

/** Undoes broadcasting: sums over the axes along which `shape` was stretched to that of `x`. */
export function sumTo(x: Value, shape: Shape): Value {
  if (sameShape(x.shape, shape)) return x;
  const stretched = [...x.shape.keys()].filter((axis) => (shape.at(axis - x.shape.length) ?? 1) === 1);
  return view(sum(x, stretched, { keepAxes: true }), shape);
}

function expand(x: Value, shape: Shape): Value {
  return x.graph.emit('Expand', [x, x.graph.integers(shape)], shape);
}

/** `gradient` gets the output and its gradient with the reduced axes kept. */
function reduce(
  type: string,
  x: Value,
  axes: Axes = [...x.shape.keys()],
  { keepAxes = false }: ReduceOptions = {},
  gradient: (dy: Value, y: Value) => Value,
): Value {
  if (axes.length === 0) return x;
  const reduced = axes.map((axis) => axisOf(x, axis));
  const kept = x.shape.map((length, axis) => (reduced.includes(axis) ? 1 : length));
  const shape = keepAxes ? kept : x.shape.filter((_, axis) => !reduced.includes(axis));
  const y = x.graph.emit(type, [x, x.graph.integers(reduced)], shape, { keepdims: Number(keepAxes) });
  return differentiable(y, [x], (dy) => [gradient(view(dy, kept), view(y, kept))]);
}
