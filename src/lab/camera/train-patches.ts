import { PATCH_CLASSES } from '../../camera/network-shapes.js';
import { patchNetwork } from '../../camera/networks.js';
import { encodeBox, PatchBatch } from '../../camera/patch.js';
import type { CameraSensor } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import {
  type Batch,
  type Graph,
  matMul,
  mul,
  slice,
  smoothL1,
  softmaxCrossEntropy,
  type TrainOptions,
  train,
  transpose,
  type Value,
  type Weights,
} from '../../nn/index.js';
import type { ExampleMaker } from './examples.js';

const BATCH = 128;
/** A batch starts with this many objects, then the same objects again a moment later. */
const PAIRS = 12;
const TARGETS = 72;

export type StageOptions = Pick<
  TrainOptions,
  'steps' | 'seed' | 'threads' | 'initial' | 'checkpointPath' | 'fingerprint' | 'onProgress'
>;

export function trainPatches(maker: ExampleMaker, learningRate: number, options: StageOptions): Promise<Weights> {
  // One for all steps: large buffers bring on full garbage collections.
  const batch = new PatchBatch(BATCH, maker.sensor);
  return train({
    ...options,
    loss: (graph) => loss(graph, maker.sensor),
    batch: (_, random) => drawBatch(maker, random, batch),
    batchSize: BATCH,
    learningRate,
    weightDecay: 0.05,
  });
}

function loss(graph: Graph, sensor: CameraSensor): Record<string, Value> {
  const { classLogits, boxes, appearances } = patchNetwork(graph, sensor);
  const matches = matMul(slice(appearances, 0, 0, PAIRS), transpose(slice(appearances, 0, PAIRS, 2 * PAIRS), [1, 0]));
  const sameObject = Float32Array.from({ length: PAIRS ** 2 }, (_, at) => Number(at % (PAIRS + 1) === 0));
  return {
    class: softmaxCrossEntropy(classLogits, graph.input('classes', [PATCH_CLASSES])),
    box: smoothL1(boxes, graph.input('trueBoxes', [4]), graph.input('hasBox', []), 0.1),
    appearance: mul(softmaxCrossEntropy(mul(matches, 6), graph.constant(sameObject, [PAIRS, PAIRS])), 0.1),
  };
}

function drawBatch(maker: ExampleMaker, random: Random, batch: PatchBatch): Batch {
  const classes = new Float32Array(BATCH * PATCH_CLASSES);
  const trueBoxes = new Float32Array(BATCH * 4);
  const hasBox = new Float32Array(BATCH);
  const subjects = Array.from({ length: PAIRS }, () => maker.subject(random));
  for (let row = 0; row < BATCH; row++) {
    const patch = batch.row(row);
    const { classIndex, scale, box } =
      row < 2 * PAIRS
        ? maker.real(random, subjects[row % PAIRS]!, patch)
        : row < TARGETS
          ? maker.target(random, patch)
          : maker.clutter(random, patch);
    classes[row * PATCH_CLASSES + classIndex] = 1;
    batch.feeds.pixelSizes[row] = 1 / scale;
    if (!box) continue;
    trueBoxes.set(encodeBox(box), row * 4);
    hasBox[row] = 1;
  }
  return { ...batch.feeds, classes, trueBoxes, hasBox };
}
