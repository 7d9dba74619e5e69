// EfficientNet (Tan and Le, 2019), with the weight names of timm's checkpoints, and Coordinate Attention (Hou et al.,
// 2021) as a choice in place of squeeze-and-excitation.
import type { Value, Weights } from '../graph.js';
import { batchNorm } from '../layers/batch-norm.js';
import { type ConvOptions, conv } from '../layers/conv.js';
import { add, mul, sigmoid, silu } from '../ops/elementwise.js';
import { mean } from '../ops/reduce.js';
import { standardise } from './picture-input.js';

export interface EfficientNetOptions {
  readonly size: 'b0' | 'b1';
  readonly attention: 'squeeze' | 'coordinate';
  /** Leaves out the stages after this many. */
  readonly stages?: number;
}

/** B0. B1 is as wide, and 1.1 times as deep, rounded up. */
const STAGES = [
  { channels: 16, kernel: 3, stride: 1, expansion: 1, blocks: 1 },
  { channels: 24, kernel: 3, stride: 2, expansion: 6, blocks: 2 },
  { channels: 40, kernel: 5, stride: 2, expansion: 6, blocks: 2 },
  { channels: 80, kernel: 3, stride: 2, expansion: 6, blocks: 3 },
  { channels: 112, kernel: 5, stride: 1, expansion: 6, blocks: 3 },
  { channels: 192, kernel: 5, stride: 2, expansion: 6, blocks: 4 },
  { channels: 320, kernel: 3, stride: 1, expansion: 6, blocks: 1 },
];
const DEPTHS = { b0: 1, b1: 1.1 };
const OPEN_GATE_LOGIT = 4;

/** The output of each of the seven stages, `name.blocks.0` to `name.blocks.6`, at strides 2, 4, 8, 16, 16, 32 and 32. */
export function efficientNet(pictures: Value, name: string, { size, attention, stages }: EfficientNetOptions): Value[] {
  let x = silu(normalised(standardise(pictures, name), name, 'conv_stem', 1, { channels: 32, stride: 2 }));
  return STAGES.slice(0, stages).map((stage, place) => {
    for (let block = 0; block < Math.ceil(stage.blocks * DEPTHS[size]); block++)
      x = invertedResidual(
        x,
        `${name}.blocks.${place}.${block}`,
        { ...stage, ...(block > 0 && { stride: 1 }) },
        attention,
      );
    return x;
  });
}

/** The 1,280 channels that a classifier averages. */
export function efficientNetFeatures(pictures: Value, name: string, options: EfficientNetOptions): Value {
  const last = efficientNet(pictures, name, options).at(-1)!;
  return silu(normalised(last, name, 'conv_head', 2, { channels: 1280, kernel: 1 }));
}

/**
 * Adds starting weights for Coordinate Attention that make it act nearly as the checkpoint's squeeze-and-excitation:
 * the rows get that gate, and the columns' gate starts open.
 */
export function withCoordinateAttention(weights: Weights): Weights {
  const all = new Map(weights);
  for (const [name, data] of weights) {
    if (name.includes('.se.conv_reduce.')) all.set(name.replace('.se.conv_reduce.', '.ca.reduce.'), data);
    if (!name.includes('.se.conv_expand.')) continue;
    all.set(name.replace('.se.conv_expand.', '.ca.rows.'), data);
    const open = new Float32Array(data.length).fill(name.endsWith('.bias') ? OPEN_GATE_LOGIT : 0);
    all.set(name.replace('.se.conv_expand.', '.ca.columns.'), open);
  }
  return all;
}

function invertedResidual(
  x: Value,
  name: string,
  { channels, kernel, stride, expansion }: (typeof STAGES)[number],
  attention: EfficientNetOptions['attention'],
): Value {
  const depth = x.shape[1]!;
  const expands = Number(expansion > 1);
  const wide = expands ? silu(normalised(x, name, 'conv_pw', 1, { channels: depth * expansion, kernel: 1 })) : x;
  const filtered = silu(normalised(wide, name, 'conv_dw', 1 + expands, { channels: 'depthwise', kernel, stride }));
  const gated = (attention === 'squeeze' ? squeezeAndExcite : attendToCoordinates)(filtered, name, depth / 4);
  const narrow = normalised(gated, name, expands ? 'conv_pwl' : 'conv_pw', 2 + expands, { channels, kernel: 1 });
  return stride === 1 && depth === channels ? add(x, narrow) : narrow;
}

function normalised(x: Value, block: string, layer: string, norm: number, options: ConvOptions): Value {
  return batchNorm(conv(x, `${block}.${layer}`, { ...options, bias: false }), `${block}.bn${norm}`);
}

function squeezeAndExcite(x: Value, name: string, units: number): Value {
  return mul(x, gate(x, [2, 3], `${name}.se.conv_reduce`, `${name}.se.conv_expand`, units));
}

/** A gate for each row and one for each column, so that attention keeps its place in the picture. */
function attendToCoordinates(x: Value, name: string, units: number): Value {
  const rows = gate(x, [3], `${name}.ca.reduce`, `${name}.ca.rows`, units);
  return mul(mul(x, rows), gate(x, [2], `${name}.ca.reduce`, `${name}.ca.columns`, units));
}

function gate(x: Value, axes: readonly number[], reduce: string, expand: string, units: number): Value {
  const hidden = silu(conv(mean(x, axes, { keepAxes: true }), reduce, { channels: units, kernel: 1 }));
  return sigmoid(conv(hidden, expand, { channels: x.shape[1]!, kernel: 1 }));
}
