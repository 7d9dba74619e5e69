import { createHash } from 'node:crypto';
import { toBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { InputError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { Graph, type GraphOptions, type Value, type Weights } from '../graph.js';
import type { Device } from '../runtime.js';
import { Adam } from './adam.js';
import { resume, writeCheckpoint } from './checkpoint.js';
import { type Batch, compileStep, type Step, startingWeights } from './step.js';

const WARM_UP_SHARE = 0.05;
/** How much of a running average each batch replaces. */
const AVERAGING_RATE = 0.02;
/** Sets the dropout masks' random numbers apart from the batch's. */
const DROPOUT_STREAM = 1;

export interface TrainOptions extends GraphOptions {
  /** Named scalar terms, which are summed. */
  readonly loss: (graph: Graph) => Record<string, Value>;
  /** The inputs for one step. It must depend on its arguments alone, or a resumed run will differ. */
  readonly batch: (step: number, random: Random) => Batch | Promise<Batch>;
  readonly batchSize: number;
  readonly steps: number;
  /** The peak: the rate climbs to it over the first 5% of the steps, then falls along a cosine. */
  readonly learningRate: number;
  /** Multiplies the learning rate of a weight, by its name. */
  readonly pace?: ((weightName: string) => number) | undefined;
  readonly weightDecay?: number;
  /** A longer gradient is scaled down to this length. */
  readonly maxGradientNorm?: number;
  readonly seed: number;
  readonly threads?: number;
  readonly device?: Device | undefined;
  /** Weights to start from. Any that it lacks start at random. */
  readonly initial?: Weights;
  /** Resumed if it exists, and left in place at the end. */
  readonly checkpointPath?: string | undefined;
  readonly checkpointSeconds?: number;
  /** Stands for what the trainer cannot see, such as the data. A checkpoint with another one is refused. */
  readonly fingerprint?: string;
  /** Called after every step. */
  readonly onProgress?: (progress: Progress) => void;
}

export interface Progress {
  /** How many steps are done. */
  readonly step: number;
  readonly steps: number;
  /** The sum of `losses`, on this step's batch. */
  readonly loss: number;
  readonly losses: Readonly<Record<string, number>>;
  readonly learningRate: number;
  /** Before clipping. */
  readonly gradientNorm: number;
}

/** Trains with AdamW, and gives the weights that `loss` names. */
export async function train(options: TrainOptions): Promise<Weights> {
  const { batchSize, steps, seed, weightDecay = 0, maxGradientNorm = 5, threads = 1 } = options;
  const { checkpointPath, checkpointSeconds = 30, fingerprint } = options;
  for (const [name, count] of Object.entries({ batchSize, steps, threads })) {
    if (!Number.isInteger(count) || count < 1) throw new InputError(`${name} must be a whole number above 0`);
  }
  const graph = new Graph('training', batchSize, options);
  const terms = options.loss(graph);
  const adam = new Adam(
    [...graph.weights.values()].map(({ value }) => value),
    options.pace,
  );
  for (const [name, start] of startingWeights(graph, seed, options.initial)) {
    const { length } = adam.weights.get(name)!;
    if (start.length !== length) {
      throw new InputError(`the starting weight ${name} has ${start.length} numbers, and needs ${length}`);
    }
    adam.weights.get(name)!.set(start);
  }

  const compiled = await compileStep(graph, terms, adam, threads, options.device);
  try {
    const settings = createHash('sha256')
      .update(JSON.stringify([steps, seed, options.learningRate, weightDecay, maxGradientNorm, fingerprint]))
      .update(JSON.stringify(graph.dropoutMasks.map(({ rate }) => rate)))
      .update(JSON.stringify([...graph.weights.keys()].map((name) => options.pace?.(name))))
      .update(toBinary(ModelProtoSchema, compiled.model))
      .update(adam.state)
      .digest('hex');
    let savedAtMs = Number.NEGATIVE_INFINITY;
    for (let step = checkpointPath ? await resume(checkpointPath, settings, adam.state) : 0; step < steps; step++) {
      const batch = await options.batch(step, new Random(seed, step));
      const losses = await compiled.run(batch, new Random(seed, step, DROPOUT_STREAM));
      const [loss, gradientNorm] = [sum(Object.values(losses)), adam.gradientNorm()];
      if (!Number.isFinite(loss + gradientNorm)) {
        const figures = Object.entries({ ...losses, gradient: gradientNorm }).map((entry) => entry.join(' '));
        throw new Error(`training diverged at step ${step + 1} (${figures.join(', ')})`);
      }
      const learningRate = options.learningRate * scheduleAt(step, steps);
      adam.update({ step, learningRate, weightDecay, gradientScale: Math.min(1, maxGradientNorm / gradientNorm) });
      updateAverages(adam.weights, compiled, step, steps);
      if (checkpointPath && (step + 1 === steps || performance.now() - savedAtMs >= checkpointSeconds * 1000)) {
        await writeCheckpoint(checkpointPath, { settings, stepsDone: step + 1, state: adam.state });
        savedAtMs = performance.now();
      }
      options.onProgress?.({ step: step + 1, steps, loss, losses, learningRate, gradientNorm });
    }
  } finally {
    await compiled.release();
  }
  return new Map([...adam.weights].map(([name, data]) => [name, data.slice()]));
}

function scheduleAt(step: number, steps: number): number {
  const warmUp = Math.ceil(steps * WARM_UP_SHARE);
  if (step < warmUp) return (step + 1) / warmUp;
  return (1 + Math.cos((Math.PI * (step - warmUp)) / (steps - warmUp))) / 2;
}

function updateAverages(weights: Weights, { measurements }: Step, step: number, steps: number): void {
  // The first batch replaces the starting values, and a short run forgets faster, so that neither lingers to the end.
  const rate = Math.min(1, Math.max(AVERAGING_RATE, 1 / (step + 1), 10 / steps));
  for (const { name, measured } of measurements) {
    const average = weights.get(name)!;
    for (let index = 0; index < average.length; index++) average[index]! += rate * (measured[index]! - average[index]!);
  }
}
