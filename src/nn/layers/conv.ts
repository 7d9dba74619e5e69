import { assertRank, differentiable, sizeOf, type Value } from '../graph.js';
import { fromBatchLast, toBatchLast } from '../ops/batch-last.js';
import { add } from '../ops/elementwise.js';
import { view } from '../ops/shape.js';
import { convolveBatchFirst } from './batch-first-conv.js';
import { bothGradients, filterGradient } from './conv-gradients.js';
import { heNormal } from './dense.js';
import { type Extent, heightAndWidth, type Slide, slide } from './window.js';

export interface ConvOptions {
  /** `depthwise` filters each channel on its own, and needs the batch-first layout to train. */
  readonly channels: number | 'depthwise';
  /** 3 unless given. Odd kernels are padded with zeros so that stride 1 keeps the size. */
  readonly kernel?: Extent;
  readonly stride?: Extent;
  /** True unless given. Before a batch norm a bias does nothing but slow training. */
  readonly bias?: boolean;
  /** Scales the starting weights. */
  readonly gain?: number;
}

/** Convolves [batch, channels, height, width]. */
export function conv(x: Value, name: string, options: ConvOptions): Value {
  const { kernel = 3, stride = 1, bias = true, gain } = options;
  assertRank(x, 4, name);
  const { graph } = x;
  const [batch, depth, height, width] = x.shape as [number, number, number, number];
  const [kernels, strides] = [heightAndWidth(kernel), heightAndWidth(stride)];
  const [down, across] = [slide(height, kernels[0], strides[0]), slide(width, kernels[1], strides[1])];
  const [channels, group] = options.channels === 'depthwise' ? [depth, depth] : [options.channels, 1];
  const fanIn = (depth / group) * sizeOf(kernels);
  const filters = graph.weight(`${name}.weight`, [channels, depth / group, ...kernels], heNormal(fanIn, gain));
  const offsets = bias ? graph.weight(`${name}.bias`, [channels], () => 0) : undefined;
  if (graph.isBatchLast) {
    if (group > 1) throw new RangeError(`${name} is depthwise, so it needs the batch-first layout`);
    const y = convolveBatchLast(toBatchLast(x), filters, down, across);
    return fromBatchLast(offsets ? add(y, view(offsets, [channels, 1, 1, 1])) : y);
  }
  graph.multiplyAdds += batch * channels * down.outputs * across.outputs * fanIn;
  return convolveBatchFirst(x, { filters, offsets, down, across, group });
}

/** As one three-dimensional image whose last axis is the batch. */
function convolveBatchLast(x: Value, filters: Value, down: Slide, across: Slide): Value {
  const shape = [filters.shape[0]!, down.outputs, across.outputs, x.shape[3]!];
  const y = x.graph.emit('Conv', [view(x, [1, ...x.shape]), view(filters, [...filters.shape, 1])], [1, ...shape], {
    strides: [down.stride, across.stride, 1],
    pads: [down.padding, across.padding, 0, down.padding, across.padding, 0],
  });
  return differentiable(view(y, shape), [x, filters], (dy) => {
    const convolution = { x, filters, dy, down, across };
    return x.learns ? bothGradients(convolution) : [undefined, filterGradient(convolution)];
  });
}
