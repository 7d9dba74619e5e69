import { assertRank, type Initialiser, type Value } from '../graph.js';
import { add, mul, sigmoid, tanh } from '../ops/elementwise.js';
import { concat, reshape, slice, transpose, view } from '../ops/shape.js';
import { matMul } from '../ops/vectors.js';

/** The order in which ONNX stacks the gates. */
const [INPUT, OUTPUT, FORGET, CELL] = [0, 1, 2, 3];

interface Cell {
  readonly units: number;
  readonly weight: Value;
  readonly recurrent: Value;
  readonly bias: Value;
}

/** From [batch, steps, features] to the hidden state after each step, [batch, steps, units]. Starts from zero. */
export function lstm(steps: Value, name: string, units: number): Value {
  assertRank(steps, 3, name);
  const { graph } = steps;
  const [batch, count, features] = steps.shape as [number, number, number];
  const uniform: Initialiser = (random) => random.uniform(-1, 1) / Math.sqrt(units);
  const cell = {
    units,
    weight: graph.weight(`${name}.weight`, [4 * units, features], uniform),
    recurrent: graph.weight(`${name}.recurrent`, [4 * units, units], uniform),
    // An open forget gate lets early gradients reach the first steps.
    bias: graph.weight(`${name}.bias`, [4 * units], (_, index) => Number(Math.floor(index / units) === FORGET)),
  };
  if (graph.mode === 'training') return unrolled(steps, cell);
  graph.multiplyAdds += batch * count * 4 * units * (features + units);
  return fused(steps, cell);
}

/** From [batch, steps, features] to [batch, features]. */
export function lastStep(steps: Value): Value {
  return stepAt(steps, steps.shape[1]! - 1);
}

function stepAt(steps: Value, index: number): Value {
  return reshape(slice(steps, 1, index, index + 1), steps.shape.slice(2));
}

function unrolled(steps: Value, { units, weight, recurrent, bias }: Cell): Value {
  const count = steps.shape[1]!;
  const [fromInput, fromHidden] = [transpose(weight), transpose(recurrent)];
  const states: { hidden: Value; memory: Value }[] = [];
  for (let index = 0; index < count; index++) {
    const previous = states.at(-1);
    const driven = add(matMul(stepAt(steps, index), fromInput), bias);
    const gates = previous ? add(driven, matMul(previous.hidden, fromHidden)) : driven;
    const gate = (which: number): Value => slice(gates, 1, which * units, (which + 1) * units);
    const written = mul(sigmoid(gate(INPUT)), tanh(gate(CELL)));
    const memory = previous ? add(written, mul(sigmoid(gate(FORGET)), previous.memory)) : written;
    states.push({ hidden: mul(sigmoid(gate(OUTPUT)), tanh(memory)), memory });
  }
  return reshape(concat(states.map(({ hidden }) => hidden)), [count, units]);
}

function fused(steps: Value, { units, weight, recurrent, bias }: Cell): Value {
  const { graph } = steps;
  const [batch, count] = steps.shape as [number, number];
  // ONNX has a second bias, for the recurrent product, and an axis for the direction.
  const biases = concat([bias, graph.constant(new Float32Array(4 * units))], 0);
  const weights = [weight, recurrent, biases].map((value) => view(value, [1, ...value.shape]));
  const inputs = [transpose(steps, [1, 0, 2]), ...weights];
  const hidden = graph.emit('LSTM', inputs, [count, 1, batch, units], { hidden_size: units });
  return reshape(transpose(hidden, [2, 0, 1, 3]), [count, units]);
}
