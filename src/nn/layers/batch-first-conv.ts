// Convolutions trained in ONNX's own layout, [batch, channels, height, width], with gradients that are convolutions and
// matrix products themselves. Each is a few large operations, which suits large pictures and graphics cards.
import { differentiable, sizeOf, type Value } from '../graph.js';
import { sum, sumOfChannels } from '../ops/reduce.js';
import { gather, padWithZeros, slice, transpose, view } from '../ops/shape.js';
import { matMul } from '../ops/vectors.js';
import type { Slide } from './window.js';

export interface Filtering {
  readonly filters: Value;
  readonly offsets?: Value | undefined;
  readonly down: Slide;
  readonly across: Slide;
  /** 1, or one for each input channel. */
  readonly group: number;
}

export function convolveBatchFirst(x: Value, filtering: Filtering): Value {
  const { filters, offsets, down, across, group } = filtering;
  const inputs = offsets ? [x, filters, offsets] : [x, filters];
  const y = x.graph.emit('Conv', inputs, [x.shape[0]!, filters.shape[0]!, down.outputs, across.outputs], {
    strides: [down.stride, across.stride],
    pads: [down.padding, across.padding, down.padding, across.padding],
    ...(group > 1 && { group }),
  });
  return differentiable(y, inputs, (dy) => [
    x.learns ? inputGradient(x, dy, filtering) : undefined,
    filters.learns ? (group > 1 ? depthwiseGradient : denseGradient)(x, dy, filtering) : undefined,
    offsets && sumOfChannels(dy),
  ]);
}

/** The output's gradient, with the stride filled by zeros, under the flipped filters. */
function inputGradient(x: Value, dy: Value, { filters, down, across, group }: Filtering): Value {
  const [channels, depth] = filters.shape as [number, number];
  const taps = down.kernel * across.kernel;
  const backwards = Array.from({ length: taps }, (_, tap) => taps - 1 - tap);
  const flipped = gather(view(filters, [channels, depth, taps]), 2, backwards);
  const turned = group > 1 ? flipped : transpose(flipped, [1, 0, 2]);
  const spread = withStrideFilled(withStrideFilled(dy, 3, across), 2, down);
  const before = [down, across].map(({ kernel, padding }) => kernel - 1 - padding);
  const after = [down, across].map(({ inputs, padding }, axis) => inputs + padding - spread.shape[2 + axis]!);
  const kernel = view(turned, [...turned.shape.slice(0, 2), down.kernel, across.kernel]);
  return x.graph.emit('Conv', [spread, kernel], x.shape, { pads: [...before, ...after], group });
}

function withStrideFilled(x: Value, axis: number, { stride, inputs, padding }: Slide): Value {
  if (stride === 1) return x;
  const length = x.shape[axis]! * stride;
  const rows = view(x, [sizeOf(x.shape.slice(0, axis + 1)), 1, sizeOf(x.shape.slice(axis + 1))]);
  const spread = view(padWithZeros(rows, 1, 0, stride - 1), x.shape.with(axis, length));
  return slice(spread, axis, 0, Math.min(length, inputs + padding));
}

/** Each plane of the input is convolved with the same plane of the output's gradient. */
function depthwiseGradient(x: Value, dy: Value, { filters, down, across }: Filtering): Value {
  const [batch, channels] = x.shape as [number, number];
  const planes = batch * channels;
  const slides = [down, across];
  const reach = slides.map(({ inputs, outputs, stride, padding }) => inputs + padding - (outputs - 1) * stride);
  const sides = slides.map(({ kernel }, axis) => Math.max(kernel, reach[axis]!));
  const operands = [
    view(x, [1, planes, down.inputs, across.inputs]),
    view(dy, [planes, 1, down.outputs, across.outputs]),
  ];
  const products = x.graph.emit('Conv', operands, [1, planes, ...sides], {
    group: planes,
    dilations: [down.stride, across.stride],
    pads: [down.padding, across.padding, ...sides.map((side, axis) => side - reach[axis]!)],
  });
  const taps = slice(slice(products, 2, 0, down.kernel), 3, 0, across.kernel);
  return view(sum(view(taps, [batch, sizeOf(filters.shape)]), [0]), filters.shape);
}

function denseGradient(x: Value, dy: Value, filtering: Filtering): Value {
  const { filters, down, across } = filtering;
  const [batch, channels] = dy.shape as [number, number];
  const cells = down.outputs * across.outputs;
  const fanIn = sizeOf(filters.shape.slice(1));
  const [seen, errors] = [view(unfold(x, filtering), [batch, fanIn, cells]), view(dy, [batch, channels, cells])];
  const columns = transpose(seen);
  // A product for each sample is the smaller detour until the pictures have fewer cells than the filters have weights.
  if (cells > fanIn) return view(sum(view(matMul(errors, columns), [batch, channels * fanIn]), [0]), filters.shape);
  const rows = view(transpose(errors, [1, 0, 2]), [channels, batch * cells]);
  return view(matMul(rows, view(columns, [batch * cells, fanIn])), filters.shape);
}

/** What each tap of each channel sees, picked out by filters that are 1 at a single tap. */
function unfold(x: Value, { down, across }: Filtering): Value {
  const [depth, taps] = [x.shape[1]!, down.kernel * across.kernel];
  if (taps * down.stride * across.stride === 1) return x;
  const picks = Float32Array.from({ length: depth * taps ** 2 }, (_, at) =>
    Number((at % taps ** 2) % (taps + 1) === 0),
  );
  const filters = x.graph.constant(picks, [depth * taps, 1, down.kernel, across.kernel]);
  return convolveBatchFirst(x, { filters, down, across, group: depth });
}
