import { assertShape, type Value } from '../graph.js';
import { add } from '../ops/elementwise.js';

/** Reverse-mode differentiation of a scalar. Appends to its graph, and gives each weight's gradient by name. */
export function gradientsOf(loss: Value): Map<string, Value> {
  const { graph } = loss;
  const gradients = new Map([[loss.name, graph.constant([1], [])]]);
  for (const { output, inputs, backward } of graph.tape.toReversed()) {
    const gradient = gradients.get(output.name);
    if (!gradient) continue;
    // An operation built from others is recorded after them under the same name, and replaces their gradient.
    gradients.delete(output.name);
    const parts = backward(gradient);
    for (const [index, input] of inputs.entries()) {
      if (!input.learns) continue;
      const part = parts[index]!;
      assertShape(part, input.shape);
      const earlier = gradients.get(input.name);
      gradients.set(input.name, earlier ? add(earlier, part) : part);
    }
  }
  return new Map([...gradients].filter(([name]) => graph.weights.has(name)));
}
