import type { ModelProto } from 'onnx-buf';
import type { Tensor } from 'onnxruntime-node';
import { InputError } from '../core/errors.js';
import { sizeOf } from './graph.js';
import { runtime, startSession } from './runtime.js';

export interface Session<Output extends string = string> {
  /** The shape of one sample of each input. A free height or width reads NaN. */
  readonly inputShapes: Readonly<Record<string, readonly number[]>>;
  /** Each feed holds one or more samples, end to end, and so does each result. `size` fills in a free one. */
  run(
    feeds: Readonly<Record<string, Float32Array>>,
    size?: { readonly height: number; readonly width: number },
  ): Promise<Record<Output, Float32Array>>;
  release(): Promise<void>;
}

export async function openSession<Output extends string>(
  model: ModelProto,
  threads: number,
  source: string,
): Promise<Session<Output>> {
  const { Tensor } = runtime();
  const refuse = (error: Error): never => {
    throw new InputError(`${source}: ONNX Runtime cannot run the model (${error.message.split('\n')[0]})`);
  };
  const session = await startSession(model, threads).catch(refuse);
  const inputs = session.inputMetadata.map((input) => {
    const shape = input.isTensor ? input.shape.slice(1).map(Number) : [];
    return { name: input.name, shape };
  });
  return {
    inputShapes: Object.fromEntries(inputs.map(({ name, shape }) => [name, shape])),
    async run(feeds, picture): Promise<Record<Output, Float32Array>> {
      const tensors: Record<string, Tensor> = {};
      for (const { name, shape: declared } of inputs) {
        const shape = picture ? [declared[0]!, picture.height, picture.width] : declared;
        const size = sizeOf(shape);
        const data = feeds[name];
        if (!data?.length || data.length % size !== 0) {
          throw new InputError(`${source}: "${name}" takes samples of ${size} numbers, and got ${data?.length ?? 0}`);
        }
        tensors[name] = new Tensor('float32', data, [data.length / size, ...shape]);
      }
      const results = await session.run(tensors).catch(refuse);
      const outputs: Record<string, Float32Array> = {};
      for (const name of session.outputNames) outputs[name] = results[name]!.data as Float32Array;
      return outputs;
    },
    release: () => session.release(),
  };
}
