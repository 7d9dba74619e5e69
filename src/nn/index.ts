// Networks described once, then trained and run on ONNX Runtime. See docs/networks.md.
export {
  type EfficientNetOptions,
  efficientNet,
  efficientNetFeatures,
  withCoordinateAttention,
} from './backbones/efficientnet.js';
export { resNet50 } from './backbones/resnet.js';
export { countMultiplyAdds, exportModel } from './export.js';
export { Graph, type Shape, type Value, type Weights } from './graph.js';
export { crossAttention } from './layers/attention.js';
export { batchNorm } from './layers/batch-norm.js';
export { type ConvOptions, conv } from './layers/conv.js';
export { dense, dropout } from './layers/dense.js';
export { layerNorm } from './layers/layer-norm.js';
export { lastStep, lstm } from './layers/lstm.js';
export { maxPool } from './layers/max-pool.js';
export { downsample, upsample } from './layers/resample.js';
export { sigmoidCrossEntropy, smoothL1, softmaxCrossEntropy } from './losses.js';
export { type Model, type ModelMetadata, parseModel, type Recording, readModel, type Session } from './model.js';
export {
  abs,
  add,
  detach,
  div,
  exp,
  log,
  maximum,
  minimum,
  mul,
  relu,
  sigmoid,
  silu,
  sqrt,
  sub,
  tanh,
} from './ops/elementwise.js';
export { max, mean, sum } from './ops/reduce.js';
export { concat, flatten, reshape, slice, transpose } from './ops/shape.js';
export { l2Normalise, logSoftmax, matMul, softmax } from './ops/vectors.js';
export { DEVICES, type Device } from './runtime.js';
export type { Batch } from './training/step.js';
export { type Progress, type TrainOptions, train } from './training/train.js';
