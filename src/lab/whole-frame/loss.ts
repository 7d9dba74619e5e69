// Focal loss for the classes and Wise-IoU for the boxes, over every anchor at once.
import { type Design, LARGEST_LOG_SIZE } from '../../camera/whole-frame/design.js';
import type { LevelOutput } from '../../camera/whole-frame/networks.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import {
  abs,
  add,
  concat,
  detach,
  div,
  exp,
  log,
  maximum,
  minimum,
  mul,
  relu,
  reshape,
  sigmoid,
  slice,
  sub,
  sum,
  type Value,
} from '../../nn/index.js';

/** Lin et al. (2017), with EfficientDet's values. */
const [FOCAL_ALPHA, FOCAL_GAMMA] = [0.25, 1.5];
/** Wise-IoU v3 (Tong et al., 2023). */
const [FOCUS_ALPHA, FOCUS_DELTA] = [1.9, 3];
const BOX_WEIGHT = 2;

/** Reads the inputs `classes`, `boxes` and `counted`, which `Targets` fills. */
export function detectionLoss(levels: readonly LevelOutput[], design: Design): Record<string, Value> {
  const anchors = design.anchors.length;
  const joined = (maps: readonly Value[]): Value =>
    concat(
      maps.map((map) => reshape(map, [map.shape[1]! / anchors, anchors, map.shape[2]! * map.shape[3]!])),
      3,
    );
  const [logits, codes] = [joined(levels.map((level) => level.logits)), joined(levels.map((level) => level.boxes))];
  const { graph } = logits;
  const cells = logits.shape[3]!;
  const classes = graph.input('classes', [CAMERA_CLASSES.length, anchors, cells]);
  const matched = sum(classes, [1], { keepAxes: true });
  const matchCount = maximum(total(matched), 1);

  const sides = graph.constant(
    [0, 1].flatMap((axis) => design.anchors.map((anchor) => anchor[axis]!)),
    [2, anchors, 1],
  );
  const sizes = exp(minimum(slice(codes, 1, 2, 4), LARGEST_LOG_SIZE));
  const predicted = concat([mul(slice(codes, 1, 0, 2), sides), mul(sizes, sides)]);
  const { losses, overlaps } = wiseIou(predicted, graph.input('boxes', [4, anchors, cells]), matched);
  const misses =
    design.scoring === 'focal' ? focal(logits, classes) : qualityFocal(logits, mul(classes, detach(overlaps)));
  return {
    class: div(total(mul(misses, graph.input('counted', [1, anchors, cells]))), matchCount),
    box: div(mul(total(losses), BOX_WEIGHT), matchCount),
  };
}

/** Axis 1 of both boxes holds the centre's x and y, the width and the height. `matched` is 1 where a box counts. */
export function wiseIou(predicted: Value, wanted: Value, matched: Value): { losses: Value; overlaps: Value } {
  const { graph } = predicted;
  const [size, wantedSize] = [slice(predicted, 1, 2, 4), slice(wanted, 1, 2, 4)];
  const apart = sub(slice(predicted, 1, 0, 2), slice(wanted, 1, 0, 2));
  const area = (sides: Value): Value => mul(slice(sides, 1, 0, 1), slice(sides, 1, 1, 2));
  const squaredLength = (sides: Value): Value => sum(mul(sides, sides), [1], { keepAxes: true });
  const bothSizes = add(size, wantedSize);
  const sharedSides = minimum(minimum(size, wantedSize), sub(mul(bothSizes, 0.5), abs(apart)));
  const shared = area(relu(sharedSides));
  const overlaps = div(shared, sub(add(area(size), area(wantedSize)), shared));
  const misses = mul(oneMinus(overlaps), matched);
  const enclosingSides = sub(bothSizes, sharedSides);
  const attention = exp(div(squaredLength(apart), detach(squaredLength(enclosingSides))));

  // Boxes of ordinary quality get the most gradient: good ones need none, and the worst are often badly labelled.
  const usualMiss = graph.weight('frame.usualMiss', [1], () => 1, false);
  graph.measurements.push({ weight: usualMiss, measured: div(add(total(misses), 1), add(total(matched), 1)) });
  const outlierDegree = div(detach(misses), usualMiss);
  const focus = mul(div(outlierDegree, FOCUS_DELTA), exp(mul(sub(outlierDegree, FOCUS_DELTA), -Math.log(FOCUS_ALPHA))));
  return { losses: mul(mul(focus, attention), misses), overlaps };
}

function focal(logits: Value, targets: Value): Value {
  const error = add(abs(sub(sigmoid(logits), targets)), 1e-6);
  const balance = add(mul(targets, 2 * FOCAL_ALPHA - 1), 1 - FOCAL_ALPHA);
  return mul(mul(balance, exp(mul(log(error), FOCAL_GAMMA))), crossEntropy(logits, targets));
}

/** Li et al. (2020). */
function qualityFocal(logits: Value, targets: Value): Value {
  const error = sub(sigmoid(logits), targets);
  return mul(mul(error, error), crossEntropy(logits, targets));
}

function crossEntropy(logits: Value, targets: Value): Value {
  return add(sub(relu(logits), mul(logits, targets)), log(add(exp(mul(abs(logits), -1)), 1)));
}

function oneMinus(x: Value): Value {
  return add(mul(x, -1), 1);
}

/** Along the cells first, which a graphics card does in parallel. */
function total(x: Value): Value {
  return sum(sum(x, [-1]));
}
