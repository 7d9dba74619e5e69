import type { GraphProto } from 'onnx-buf';

/** Keeps only what the named outputs depend on. Relies on ONNX's rule that nodes come after their inputs. */
export function prune(graph: GraphProto, outputNames: readonly string[]): GraphProto {
  const needed = new Set(outputNames);
  const kept = graph.node.toReversed().filter(({ input, output }) => {
    if (!output.some((name) => needed.has(name))) return false;
    for (const name of input) needed.add(name);
    return true;
  });
  return {
    ...graph,
    node: kept.reverse(),
    input: graph.input.filter(({ name }) => needed.has(name)),
    initializer: graph.initializer.filter(({ name }) => needed.has(name)),
    output: graph.output.filter(({ name }) => outputNames.includes(name)),
  };
}
