import { create, toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema, StringStringEntryProtoSchema } from 'onnx-buf';
import { withChecksum } from './checksum.js';
import { encode } from './encode.js';
import { Graph, type Value, type Weights } from './graph.js';
import { type ModelMetadata, toProperties } from './metadata.js';

export interface ExportOptions {
  /** Names the outputs of one network or of several independent ones. */
  readonly networks: (graph: Graph) => Record<string, Value>;
  readonly weights: Weights;
  readonly metadata: ModelMetadata;
}

/** The bytes of a standard ONNX file. */
export function exportModel({ networks, weights, metadata }: ExportOptions): Uint8Array {
  const graph = new Graph('inference');
  const model = encode(graph, networks(graph), weights);
  model.metadataProps = toProperties(metadata).map((property) => create(StringStringEntryProtoSchema, property));
  return withChecksum(toBinary(ModelProtoSchema, model));
}

/** For one sample at inference, in convolutions and matrix products. */
export function countMultiplyAdds(network: (graph: Graph) => unknown): number {
  const graph = new Graph('inference');
  network(graph);
  return graph.multiplyAdds;
}
