// Arithmetic and activations. Operands broadcast as in NumPy.
import { differentiable, type Shape, type Value } from '../graph.js';
import { inEitherLayout } from './batch-last.js';
import { sumTo } from './reduce.js';

type Operand = Value | number;

export function broadcast(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a.at(axis - rank) ?? 1, b.at(axis - rank) ?? 1];
    if (left !== right && left !== 1 && right !== 1) throw new RangeError(`[${a}] and [${b}] do not broadcast`);
    return Math.max(left, right);
  });
}

function unary(type: string, operand: Value, gradient: (dy: Value, x: Value, y: Value) => Value): Value {
  return inEitherLayout([operand], (x) => {
    const y = x.graph.emit(type, [x], x.shape);
    return differentiable(y, [x], (dy) => [gradient(dy, x, y)]);
  });
}

function binary(
  type: string,
  left: Value,
  right: Operand,
  gradients: (dy: Value, a: Value, b: Value, y: Value) => [Value, Value],
): Value {
  const { graph } = left;
  return inEitherLayout([left, typeof right === 'number' ? graph.constant([right], []) : right], (a, b) => {
    const y = graph.emit(type, [a, b], broadcast(a.shape, b.shape));
    return differentiable(y, [a, b], (dy) => {
      const [da, db] = gradients(dy, a, b, y);
      return [sumTo(da, a.shape), sumTo(db, b.shape)];
    });
  });
}

export function add(a: Value, b: Operand): Value {
  return binary('Add', a, b, (dy) => [dy, dy]);
}

export function sub(a: Value, b: Operand): Value {
  return binary('Sub', a, b, (dy) => [dy, mul(dy, -1)]);
}

export function mul(a: Value, b: Operand): Value {
  return binary('Mul', a, b, (dy, left, right) => [mul(dy, right), mul(dy, left)]);
}

export function div(a: Value, b: Operand): Value {
  return binary('Div', a, b, (dy, _, divisor, y) => [div(dy, divisor), mul(mul(div(dy, divisor), y), -1)]);
}

/** On a tie the gradient goes to `a` alone. */
export function maximum(a: Value, b: Operand): Value {
  return binary('Max', a, b, (dy, left, _, y) => {
    const toRight = mul(dy, isPositive(sub(y, left)));
    return [sub(dy, toRight), toRight];
  });
}

export function minimum(a: Value, b: Operand): Value {
  return sub(a, relu(sub(a, b)));
}

/** 1 or 0. A ramp this steep is a step, and runs several times faster than Sign or a comparison. */
function isPositive(x: Value): Value {
  return x.graph.emit('HardSigmoid', [x], x.shape, { alpha: { float: 1e30 }, beta: { float: 0 } });
}

export function relu(x: Value): Value {
  return unary('Relu', x, (dy, _, y) => mul(dy, isPositive(y)));
}

export function sigmoid(x: Value): Value {
  return unary('Sigmoid', x, (dy, _, y) => mul(dy, sub(y, mul(y, y))));
}

export function silu(operand: Value): Value {
  return inEitherLayout([operand], (x) => {
    const gate = x.graph.emit('Sigmoid', [x], x.shape);
    const y = x.graph.emit('Mul', [x, gate], x.shape);
    return differentiable(y, [x], (dy) => [mul(dy, sub(add(gate, y), mul(gate, y)))]);
  });
}

export function log(x: Value): Value {
  return unary('Log', x, (dy, input) => div(dy, input));
}

/** The same numbers, with no gradient passing through. */
export function detach(x: Value): Value {
  return x.graph.emit('Identity', [x], x.shape);
}

export function tanh(x: Value): Value {
  return unary('Tanh', x, (dy, _, y) => sub(dy, mul(dy, mul(y, y))));
}

export function exp(x: Value): Value {
  return unary('Exp', x, (dy, _, y) => mul(dy, y));
}

export function sqrt(x: Value): Value {
  return unary('Sqrt', x, (dy, _, y) => div(dy, add(y, y)));
}

export function abs(x: Value): Value {
  return unary('Abs', x, (dy, input) => mul(dy, x.graph.emit('Sign', [input], input.shape)));
}
