import { join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import type { Random } from '../../../core/random.js';
import {
  type Batch,
  type Device,
  exportModel,
  type Graph,
  resNet50,
  softmaxCrossEntropy,
  train,
  type Value,
} from '../../../nn/index.js';
import { loadBackbone } from '../../backbone.js';
import { type LabelledRadio, RADIO_TASKS } from '../../datasets/radio.js';
import type { TrainingOptions } from '../../training.js';
import { type DrawingOptions, drawAll } from './draw-all.js';
import type { Drawn } from './draw-recording.js';
import { BACKBONE_NAME, DEFAULT_BACKBONE, MODEL_KIND, type RadioRecipe, radioNetwork, radioRecipe } from './recipe.js';

export interface PublishedRadioOptions extends Omit<TrainingOptions, 'from'>, DrawingOptions {
  readonly recipe?: Partial<RadioRecipe> | undefined;
  /** ImageNet weights: a hub name (`timm/resnet50.a1_in1k` unless given), a safetensors file, or `none`. */
  readonly backbone?: string | undefined;
  /** How many of the backbone's four stages keep their weights. Each makes training faster and less thorough. */
  readonly frozenStages?: number | undefined;
  readonly batchSize?: number | undefined;
  readonly device?: Device | undefined;
}

const DEFAULT_STEPS = 2000;
const DEFAULT_BATCH_SIZE = 16;
/** High for fine-tuning, since these pictures are far from ImageNet's. */
const LEARNING_RATE = 2.4e-3;
/** The last layers start from nothing. */
const HEAD_PACE = 2.5;

/** Gives the bytes of a model file. */
export async function trainPublishedRadio(
  recordings: readonly LabelledRadio[],
  options: PublishedRadioOptions = {},
): Promise<Uint8Array> {
  const { steps = DEFAULT_STEPS, seed = 1, frozenStages = 0, checkpointFolder, onProgress, signal } = options;
  const { batchSize = DEFAULT_BATCH_SIZE, backbone: source = DEFAULT_BACKBONE } = options;
  const recipe = withKnownTasks(options.recipe ?? {}, recordings);
  if (![0, 1, 2, 3, 4].includes(frozenStages)) throw new InputError('--frozen-stages takes 0 to 4 stages');
  if (frozenStages > 0 && source === 'none')
    throw new InputError('--frozen-stages needs a --backbone, whose weights it keeps');
  const backbone = source === 'none' ? undefined : await loadBackbone(source, BACKBONE_NAME, resNet50);
  const labelled = recordings.filter(({ labels }) => recipe.tasks.some((task) => labels[task]));
  const drawn = await drawAll(labelled, recipe, options);
  const trainedOn = drawn.map(({ recording, sha256 }) => ({ name: recording.name, sha256 }));
  const inBackbone = (name: string): boolean => name.startsWith(`${BACKBONE_NAME}.`);
  const weights = await train({
    loss: (graph) => lossOf(graph, recipe),
    batch: (_, random) => {
      signal?.throwIfAborted();
      return batchOf(drawn, recipe, batchSize, random);
    },
    layout: 'batch-first',
    frozen: (name) => frozenStages > 0 && inBackbone(name) && Number(/layer(\d)/.exec(name)?.[1] ?? 0) <= frozenStages,
    pace: (name) => (inBackbone(name) ? 1 : HEAD_PACE),
    initial: backbone?.weights,
    batchSize,
    learningRate: LEARNING_RATE,
    weightDecay: 0.01,
    steps,
    seed,
    threads: options.threads,
    device: options.device,
    checkpointPath: checkpointFolder && join(checkpointFolder, 'resnet'),
    fingerprint: JSON.stringify([recipe, trainedOn]),
    onProgress: ({ step, loss }) => onProgress?.({ stage: 'training', done: step, total: steps, loss }),
  });
  const metadata = {
    kind: MODEL_KIND,
    recipe: 'published',
    classes: RADIO_TASKS[recipe.tasks.at(-1)!],
    preprocessing: recipe,
    settings: { steps, seed, frozenStages, batchSize },
    trainedOn: backbone ? [backbone.source, ...trainedOn] : trainedOn,
  };
  return exportModel({ networks: (graph) => radioNetwork(graph, recipe), weights, metadata });
}

/** Unless tasks are named, all are taken that the recordings can teach. */
function withKnownTasks(switches: Partial<RadioRecipe>, recordings: readonly LabelledRadio[]): RadioRecipe {
  const recipe = radioRecipe(switches);
  const tasks = recipe.tasks.filter((task) => new Set(recordings.flatMap(({ labels }) => labels[task] ?? [])).size > 1);
  const untaught = recipe.tasks.find((task) => !tasks.includes(task));
  if (untaught && (switches.tasks || tasks.length === 0)) {
    throw new InputError(`the training recordings hold fewer than two classes of the task "${untaught}"`);
  }
  return { ...recipe, tasks };
}

function lossOf(graph: Graph, recipe: RadioRecipe): Record<string, Value> {
  const logits = radioNetwork(graph, recipe);
  const terms = recipe.tasks.map((task) => {
    const targets = graph.input(`${task}Targets`, [RADIO_TASKS[task].length]);
    return [task, softmaxCrossEntropy(logits[task]!, targets, graph.input(`${task}Known`, []))];
  });
  return Object.fromEntries(terms);
}

function batchOf(drawn: readonly Drawn[], recipe: RadioRecipe, batchSize: number, random: Random): Batch {
  const { pixels } = recipe;
  const chosen = Array.from({ length: batchSize }, () => random.pick(drawn));
  const pictures = new Float32Array(batchSize * pixels * pixels);
  for (const [sample, each] of chosen.entries()) {
    // A link may use any channel and send at any moment, so pictures are rolled along frequency and time.
    const [picture, across] = [random.pick(each.pictures), random.integer(pixels)];
    const down = recipe.picture === 'spectrogram' ? random.integer(pixels) : 0;
    for (let row = 0, to = sample * pixels * pixels; row < pixels; row++) {
      const from = ((row + down) % pixels) * pixels;
      for (let column = 0; column < pixels; column++)
        pictures[to++] = picture[from + ((column + across) % pixels)]! / 255;
    }
  }
  const batch: Record<string, Float32Array> = { pictures };
  for (const task of recipe.tasks) {
    const labels = chosen.map(({ recording }) => recording.labels[task]);
    batch[`${task}Targets`] = Float32Array.from(
      labels.flatMap((label) => RADIO_TASKS[task].map((name) => Number(name === label))),
    );
    batch[`${task}Known`] = Float32Array.from(labels, (label) => Number(label !== undefined));
  }
  return batch;
}
