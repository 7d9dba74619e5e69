// Matrix products, and operations on the vectors along the last axis.
import { differentiable, sizeOf, type Value } from '../graph.js';
import { add, broadcast, div, exp, mul, sqrt, sub } from './elementwise.js';
import { sum, sumTo } from './reduce.js';
import { transpose } from './shape.js';

/** Keeps the length of a zero vector, and its gradient, finite. */
const SQUARED_LENGTH_FLOOR = 1e-12;

/** Multiplies the matrices in the last two axes. Earlier axes broadcast. */
export function matMul(a: Value, b: Value): Value {
  if (a.shape.length < 2 || a.shape.at(-1) !== b.shape.at(-2)) {
    throw new RangeError(`cannot multiply [${a.shape}] by [${b.shape}]`);
  }
  const shape = [...broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2)), a.shape.at(-2)!, b.shape.at(-1)!];
  a.graph.multiplyAdds += sizeOf(shape) * a.shape.at(-1)!;
  return differentiable(a.graph.emit('MatMul', [a, b], shape), [a, b], (dy) => [
    sumTo(matMul(dy, transpose(b)), a.shape),
    sumTo(matMul(transpose(a), dy), b.shape),
  ]);
}

export function softmax(x: Value): Value {
  const y = x.graph.emit('Softmax', [x], x.shape);
  return differentiable(y, [x], (dy) => [mul(y, sub(dy, sumOfLast(mul(dy, y))))]);
}

export function logSoftmax(x: Value): Value {
  const y = x.graph.emit('LogSoftmax', [x], x.shape);
  return differentiable(y, [x], (dy) => [sub(dy, mul(exp(y), sumOfLast(dy)))]);
}

export function l2Normalise(x: Value): Value {
  return div(x, sqrt(add(sumOfLast(mul(x, x)), SQUARED_LENGTH_FLOOR)));
}

function sumOfLast(x: Value): Value {
  return sum(x, [-1], { keepAxes: true });
}
