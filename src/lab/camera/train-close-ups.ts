import { CLOSE_UP_SIZE } from '../../camera/close-up.js';
import { closeUpOpinions } from '../../camera/networks.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import { type Batch, type Graph, softmaxCrossEntropy, train, type Value, type Weights } from '../../nn/index.js';
import type { CloseUpMaker } from './close-up-examples.js';
import type { StageOptions } from './train-patches.js';

const BATCH = 96;
/** Labels of distant targets are sometimes guesses. */
const SMOOTHING = 0.04;

export function trainCloseUps(maker: CloseUpMaker, learningRate: number, options: StageOptions): Promise<Weights> {
  const closeUps = new Float32Array(BATCH * CLOSE_UP_SIZE);
  return train({
    ...options,
    loss,
    batch: (_, random) => drawBatch(maker, random, closeUps),
    batchSize: BATCH,
    learningRate,
    weightDecay: 0.05,
  });
}

/** Each opinion must stand on its own, so that their mean errs less than either. */
function loss(graph: Graph): Record<string, Value> {
  const { shape, movement } = closeUpOpinions(graph);
  const classes = graph.input('classes', [CAMERA_CLASSES.length]);
  return {
    shape: softmaxCrossEntropy(shape, classes),
    movement: softmaxCrossEntropy(movement, classes, graph.input('showsMotion', [])),
  };
}

function drawBatch(maker: CloseUpMaker, random: Random, closeUps: Float32Array): Batch {
  const classes = new Float32Array(BATCH * CAMERA_CLASSES.length).fill(SMOOTHING / CAMERA_CLASSES.length);
  const [magnifications, showsMotion] = [new Float32Array(BATCH), new Float32Array(BATCH)];
  for (let row = 0; row < BATCH; row++) {
    const classIndex = maker.classIndexes[row % maker.classIndexes.length]!;
    const example = maker.draw(random, classIndex, closeUps.subarray(row * CLOSE_UP_SIZE, (row + 1) * CLOSE_UP_SIZE));
    classes[row * CAMERA_CLASSES.length + classIndex]! += 1 - SMOOTHING;
    magnifications[row] = example.magnification;
    showsMotion[row] = Number(example.showsMotion);
  }
  return { closeUps, magnifications, classes, showsMotion };
}
