// Turns a recorded graph into ONNX messages.
import { create, type MessageInitShape } from '@bufbuild/protobuf';
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  GraphProtoSchema,
  type ModelProto,
  ModelProtoSchema,
  TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { type Attribute, type Graph, type Literal, sizeOf, type Value, type Weights } from './graph.js';
import { prune } from './prune.js';

const IR_VERSION = 8n;
const OPERATOR_SET = 18n;

/** Weights that are given are stored in the model. For training, the others are inputs to it. */
export function encode(graph: Graph, outputs: Readonly<Record<string, Value>>, weights: Weights): ModelProto {
  const declared = [...graph.weights.values()].map(({ value }) => value);
  const isInput = ({ name }: Value): boolean => graph.mode === 'training' && !weights.has(name);
  const taken = Object.keys(outputs).find((name) => graph.inputs.has(name) || graph.weights.has(name));
  if (taken !== undefined) throw new RangeError(`the output ${taken} has the name of an input or a weight`);
  const whole = create(GraphProtoSchema, {
    name: graph.mode,
    node: [
      ...graph.operations.map(({ type, inputs, output, attributes }) => ({
        opType: type,
        input: [...inputs],
        output: [output],
        attribute: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
      })),
      ...Object.entries(outputs).map(([name, value]) => ({ opType: 'Identity', input: [value.name], output: [name] })),
    ],
    input: [...graph.inputs.values(), ...declared.filter(isInput)].map((value) => describe(value.name, value)),
    output: Object.entries(outputs).map(([name, value]) => describe(name, value)),
  });
  const needed = prune(whole, Object.keys(outputs));
  const read = new Set(needed.node.flatMap(({ input }) => input));
  const initializer = declared
    .filter((value) => read.has(value.name) && !isInput(value))
    .map((value) => create(TensorProtoSchema, { name: value.name, ...stored(value, weights) }));
  return create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    opsetImport: [{ domain: '', version: OPERATOR_SET }],
    producerName: 'lapwing',
    graph: { ...needed, initializer },
  });
}

function stored({ name, shape }: Value, weights: Weights): MessageInitShape<typeof TensorProtoSchema> {
  const data = weights.get(name);
  if (data?.length !== sizeOf(shape)) {
    throw new RangeError(`the weight ${name} needs ${sizeOf(shape)} numbers and has ${data?.length ?? 'none'}`);
  }
  return tensor({ shape, data });
}

function tensor({ shape, data }: Literal): MessageInitShape<typeof TensorProtoSchema> {
  return {
    dims: shape.map(BigInt),
    dataType: data instanceof Float32Array ? DataType.FLOAT : DataType.INT64,
    rawData: new Uint8Array(data.slice().buffer),
  };
}

function attribute(name: string, value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float };
  if ('data' in value) return { name, type: AttributeType.TENSOR, t: tensor(value) };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}

function describe(name: string, { graph, shape }: Value): MessageInitShape<typeof ValueInfoProtoSchema> {
  // Each batch axis has its own name, because the networks of one file run at different batch sizes.
  const free = graph.hasFreeSize && shape.length === 4 ? ['batch', undefined, 'height', 'width'] : ['batch'];
  const dim = shape.map((length, axis) =>
    free[axis] && graph.mode === 'inference'
      ? { value: { case: 'dimParam' as const, value: `${name}_${free[axis]}` } }
      : { value: { case: 'dimValue' as const, value: BigInt(length) } },
  );
  return { name, type: { value: { case: 'tensorType', value: { elemType: DataType.FLOAT, shape: { dim } } } } };
}
