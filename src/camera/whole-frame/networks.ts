// EfficientDet (Tan, Pang and Le, 2020) and the drone / no-drone classifier, described once for training and export.
import { CAMERA_CLASSES } from '../../core/evidence.js';
import {
  add,
  batchNorm,
  conv,
  dense,
  div,
  downsample,
  dropout,
  efficientNet,
  efficientNetFeatures,
  flatten,
  type Graph,
  mean,
  mul,
  relu,
  silu,
  upsample,
  type Value,
} from '../../nn/index.js';
import { PATCH_CLASSES } from '../network-shapes.js';
import { LOOK_SIDE } from './close-look.js';
import { DESIGNS, type Design } from './design.js';

export const BACKBONE = 'frame.backbone';
export const CLASSIFIER_BACKBONE = 'classifier.backbone';
export const LOOK_BACKBONE = 'look.backbone';
const FUSION_EPSILON = 1e-4;
/** Nearly every anchor is background, so training starts with scores of 0.01. */
const PRIOR_LOGIT = -4.6;

/** Channels run by class or by box number (x, y, log width, log height), and within each by anchor. */
export interface LevelOutput {
  readonly features: Value;
  readonly logits: Value;
  readonly boxes: Value;
}

/** Finest level first. */
export function efficientDet(pictures: Value, design: Design): LevelOutput[] {
  const { channels, anchors } = design;
  const stages = efficientNet(pictures, BACKBONE, design.backbone);
  let maps = [2, 4, 6].map((stage, level) =>
    batchNorm(conv(stages[stage]!, `frame.in${level}`, { channels, kernel: 1, bias: false }), `frame.in${level}.norm`),
  );
  while (maps.length < design.levels) maps.push(downsample(maps.at(-1)!));
  for (let layer = 0; layer < design.fusionLayers; layer++) maps = fuseBothWays(maps, `frame.fusion${layer}`);

  // The levels share a head's filters, and each has its own batch norms.
  const head = (name: string, level: number, outputs: number): Value => {
    let x = maps[level]!;
    for (let layer = 0; layer < design.headLayers; layer++)
      x = silu(separable(x, `${name}${layer}`, `${name}${layer}.norm${level}`));
    const spread = conv(x, `${name}.depthwise`, { channels: 'depthwise', bias: false });
    return conv(spread, name, { channels: outputs * anchors.length, kernel: 1, gain: 0.05 });
  };
  return maps.map((features, level) => ({
    features,
    logits: add(head('frame.class', level, CAMERA_CLASSES.length), PRIOR_LOGIT),
    boxes: head('frame.box', level, 4),
  }));
}

/** EfficientNet-B1 with Coordinate Attention. The logit is for "holds a drone". */
export function droneClassifier(pictures: Value): { features: Value; logit: Value } {
  const features = efficientNetFeatures(pictures, CLASSIFIER_BACKBONE, DESIGNS.published.backbone);
  const pooled = dropout(flatten(mean(features, [2, 3], { keepAxes: true })), 0.2);
  return { features, logit: dense(pooled, 'classifier.logit', 1, { gain: 0.1 }) };
}

/** One BiFPN layer: from coarse to fine, then back. */
function fuseBothWays(maps: readonly Value[], name: string): Value[] {
  const last = maps.length - 1;
  const fused = [...maps];
  for (let level = last - 1; level >= 0; level--)
    fused[level] = fuse([maps[level]!, upsample(fused[level + 1]!)], `${name}.down${level}`);
  for (let level = 1; level <= last; level++) {
    const skip = level < last ? [maps[level]!] : [];
    fused[level] = fuse([...skip, fused[level]!, downsample(fused[level - 1]!)], `${name}.up${level}`);
  }
  return fused;
}

/** Fast normalised fusion: a mean with learnt, positive weights. */
function fuse(maps: readonly Value[], name: string): Value {
  const weights = maps.map(({ graph }, place) => relu(graph.weight(`${name}.share${place}`, [1], () => 1)));
  const total = add(
    weights.reduce((a, b) => add(a, b)),
    FUSION_EPSILON,
  );
  const mixed = maps.map((map, place) => mul(map, div(weights[place]!, total))).reduce((a, b) => add(a, b));
  return separable(silu(mixed), name, `${name}.norm`);
}

function separable(x: Value, name: string, norm: string): Value {
  const spread = conv(x, `${name}.depthwise`, { channels: 'depthwise', bias: false });
  return batchNorm(conv(spread, `${name}.pointwise`, { channels: x.shape[1]!, kernel: 1, bias: false }), norm);
}

/** Names what is in the middle of a magnified crop, with the first five stages of EfficientNet-B0. */
export function closeLookNetwork(graph: Graph): Record<'classLogits' | 'boxes', Value> {
  const looks = graph.input('looks', [3, LOOK_SIDE, LOOK_SIDE]);
  const map = closeLookBackbone(looks, LOOK_BACKBONE);
  const cells = silu(batchNorm(conv(map, 'look.cells', { channels: 96, kernel: 1, bias: false }), 'look.cells.norm'));
  // Pooling would lose where a thing is, and only the one in the middle is asked about.
  const features = silu(dense(dropout(flatten(cells), 0.1), 'look.features', 128));
  return {
    classLogits: dense(features, 'look.class', PATCH_CLASSES, { gain: 0.1 }),
    boxes: dense(features, 'look.box', 4, { gain: 0.02 }),
  };
}

export function closeLookBackbone(pictures: Value, name: string): Value {
  return efficientNet(pictures, name, { ...DESIGNS.default.backbone, stages: 5 }).at(-1)!;
}
