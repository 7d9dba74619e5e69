// Opens and runs model files. Import this instead of index.ts to leave the graph builder and the trainer unloaded.
import { readFile, stat } from 'node:fs/promises';
import { create, fromBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type GraphProto,
  GraphProtoSchema,
  type ModelProto,
  ModelProtoSchema,
  type TensorProto,
} from 'onnx-buf';
import { InputError } from '../core/errors.js';
import { checksumMatches } from './checksum.js';
import type { Weights } from './graph.js';
import { fromProperties, type ModelMetadata } from './metadata.js';
import { prune } from './prune.js';
import { openSession, type Session } from './session.js';

export type { ModelMetadata, Recording } from './metadata.js';
export type { Session } from './session.js';

const MAX_MODEL_MEGABYTES = 512;

export interface Model {
  readonly metadata: ModelMetadata;
  readonly outputNames: readonly string[];
  /** A copy of the weights as they were trained, for fine-tuning. */
  weights(): Weights;
  /** Loads only what these outputs need, and asks only for the inputs that they use. */
  session<Output extends string>(outputs: readonly Output[], options?: { threads?: number }): Promise<Session<Output>>;
}

export async function readModel(path: string): Promise<Model> {
  const unreadable = (error: NodeJS.ErrnoException): never => {
    throw new InputError(`${path}: cannot read the model (${error.code === 'ENOENT' ? 'no such file' : error.code})`);
  };
  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) throw new InputError(`${path}: not a model file`);
  if (file.size > MAX_MODEL_MEGABYTES * 2 ** 20) {
    throw new InputError(`${path}: too large for a model (the limit is ${MAX_MODEL_MEGABYTES} MB)`);
  }
  return parseModel(await readFile(path).catch(unreadable), path);
}

/** `source` names the bytes in error messages. */
export function parseModel(bytes: Uint8Array, source = 'model'): Model {
  const { irVersion, opsetImport, metadataProps, graph: stored } = decode(bytes, source);
  const metadata = fromProperties(metadataProps, source);
  if (!stored || !checksumMatches(bytes)) {
    throw new InputError(`${source}: the model is damaged or was edited (its checksum does not match)`);
  }
  const graph = selfContained(stored, source);
  const outputNames = graph.output.map(({ name }) => name);
  return {
    metadata,
    outputNames,
    weights: () =>
      new Map(graph.initializer.map(({ name, rawData }) => [name, new Float32Array(new Uint8Array(rawData).buffer)])),
    async session<Output extends string>(outputs: readonly Output[], { threads = 1 } = {}): Promise<Session<Output>> {
      const missing = outputs.find((name) => !outputNames.includes(name));
      if (missing !== undefined) throw new InputError(`${source}: the model has no output "${missing}"`);
      const pruned = create(ModelProtoSchema, { irVersion, opsetImport, graph: prune(graph, outputs) });
      return openSession(pruned, threads, source);
    },
  };
}

function decode(bytes: Uint8Array, source: string): ModelProto {
  if (bytes.length === 0) throw new InputError(`${source}: the model file is empty`);
  try {
    return fromBinary(ModelProtoSchema, bytes, { readUnknownFields: false });
  } catch {
    throw new InputError(`${source}: not an ONNX model, or cut off`);
  }
}

/** ONNX lets a tensor name another file to be read. The runtime gets only the parts of a graph that were checked. */
function selfContained({ name, node, input, output, initializer }: GraphProto, source: string): GraphProto {
  const attributes = node.flatMap(({ attribute }) => attribute);
  const tensors = [...initializer, ...attributes.flatMap(({ t }) => t ?? [])];
  if (tensors.some(({ dataLocation, externalData }) => dataLocation !== DataLocation.DEFAULT || externalData.length)) {
    throw new InputError(`${source}: the model refers to data in other files, which is not supported`);
  }
  const plainTypes = [AttributeType.INT, AttributeType.INTS, AttributeType.FLOAT, AttributeType.TENSOR];
  const plain = attributes.every(
    ({ type, g, graphs, tensors, sparseTensor, sparseTensors }) =>
      plainTypes.includes(type) && !g && !sparseTensor && graphs.length + tensors.length + sparseTensors.length === 0,
  );
  if (!plain || node.some(({ domain }) => domain !== '') || !initializer.every(holdsFloats)) {
    throw new InputError(`${source}: the model uses parts of ONNX that Lapwing does not`);
  }
  return create(GraphProtoSchema, { name, node, input, output, initializer });
}

function holdsFloats({ dataType, dims, rawData }: TensorProto): boolean {
  const bytes = dims.reduce((product, length) => product * Number(length), Float32Array.BYTES_PER_ELEMENT);
  return dataType === DataType.FLOAT && rawData.length === bytes;
}
