import type { ModelProto } from 'onnx-buf';
import type { Tensor } from 'onnxruntime-node';
import { InputError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { encode } from '../encode.js';
import { assertRank, type Graph, sizeOf, type Value, type Weights } from '../graph.js';
import { add } from '../ops/elementwise.js';
import { concat, view } from '../ops/shape.js';
import { type Device, runtime, startSession } from '../runtime.js';
import { gradientsOf } from './gradients.js';

export type Batch = Readonly<Record<string, Float32Array>>;

/** The forward pass, the loss and its gradients, as one ONNX Runtime session. */
export interface Step {
  readonly model: ModelProto;
  /** What the last batch measured for the weights that are running averages. */
  readonly measurements: readonly { readonly name: string; readonly measured: Float32Array }[];
  /** Fills the gradients, and gives each term of the loss. `random` draws the dropout masks. */
  run(batch: Batch, random: Random): Promise<Record<string, number>>;
  release(): Promise<void>;
}

/** Each weight has its own stream, so that adding a layer leaves the others' starting values alone. */
export function startingWeights(graph: Graph, seed: number, given?: Weights): Weights {
  return new Map(
    [...graph.weights].map(([name, { value, initialiser }]) => {
      const random = new Random(seed, ...Buffer.from(name));
      return [
        name,
        given?.get(name) ?? new Float32Array(sizeOf(value.shape)).map((_, index) => initialiser(random, index)),
      ];
    }),
  );
}

/** The step keeps reading `weights` and writing `gradients` in place. Frozen weights are read once, now. */
export async function compileStep(
  graph: Graph,
  terms: Readonly<Record<string, Value>>,
  { weights, gradients }: { readonly weights: Weights; readonly gradients: Weights },
  threads: number,
  device?: Device,
): Promise<Step> {
  const results: { value: Value; data: Float32Array }[] = [];
  function fetchInto(data: Float32Array, value: Value): Float32Array {
    results.push({ value, data });
    return data;
  }
  const losses = Object.entries(terms).map(([name, term]) => {
    assertRank(term, 0, `the loss term ${name}`);
    return { name, data: fetchInto(new Float32Array(1), term) };
  });
  const total = Object.values(terms).reduce((a, b) => add(a, b));
  const found = gradientsOf(total);
  const measurements = graph.measurements.map(({ weight, measured }) => ({
    name: weight.name,
    measured: fetchInto(new Float32Array(sizeOf(weight.shape)), measured),
  }));
  for (const [name, gradient] of found) fetchInto(gradients.get(name)!, gradient);
  // A graphics card is waited for once for each output, so all results come back as one.
  const packed = concat(
    results.map(({ value }) => view(value, [sizeOf(value.shape)])),
    0,
  );
  const packedData = new Float32Array(packed.shape[0]!);
  const fetches = { '%results': tensor(packed, packedData) };

  const model = encode(graph, { '%results': packed }, new Map([...weights].filter(([name]) => graph.isFrozen(name))));
  const session = await startSession(model, threads, device).catch((error: Error) => {
    throw device === 'gpu'
      ? new InputError(`found no graphics card to train on (${error.message.split('\n')[0]})`)
      : error;
  });
  const masks = graph.dropoutMasks.map(({ mask, rate }) => ({
    mask,
    rate,
    data: new Float32Array(sizeOf(mask.shape)),
  }));
  const bound = new Map([
    ...[...graph.weights].map(([name, { value }]) => [name, tensor(value, weights.get(name)!)] as const),
    ...masks.map(({ mask, data }) => [mask.name, tensor(mask, data)] as const),
  ]);
  return {
    model,
    measurements,
    async run(batch, random): Promise<Record<string, number>> {
      for (const { rate, data } of masks) {
        for (let index = 0; index < data.length; index++) data[index] = Number(!random.chance(rate)) / (1 - rate);
      }
      const feeds: Record<string, Tensor> = {};
      for (const name of session.inputNames)
        feeds[name] = bound.get(name) ?? tensor(graph.inputs.get(name)!, batch[name]);
      await session.run(feeds, fetches);
      let at = 0;
      for (const { data } of results) {
        data.set(packedData.subarray(at, at + data.length));
        at += data.length;
      }
      return Object.fromEntries(losses.map(({ name, data }) => [name, data[0]!]));
    },
    release: () => session.release(),
  };
}

function tensor({ name, shape }: Value, data: Float32Array | undefined): Tensor {
  if (data?.length !== sizeOf(shape)) {
    throw new RangeError(
      `${name} is [${shape}], so it needs ${sizeOf(shape)} numbers, and has ${data?.length ?? 'none'}`,
    );
  }
  return new (runtime().Tensor)('float32', data, shape);
}
