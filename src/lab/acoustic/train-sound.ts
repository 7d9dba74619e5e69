// The acoustic training recipes, from labelled recordings to one model file.
import { join } from 'node:path';
import { type Features, type FrontEnd, PUBLISHED_MEL, type ZScore } from '../../acoustic/features.js';
import { recipeOf, SOUND_MODEL_KIND } from '../../acoustic/model.js';
import { defaultNetwork, publishedNetwork } from '../../acoustic/networks.js';
import { isSoundRecipeName, SOUND_RECIPES, type SoundRecipeName } from '../../acoustic/recipes.js';
import { InputError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { SOUND_CLASSES } from '../../core/sound.js';
import { LogMel } from '../../dsp/log-mel.js';
import {
  type Batch,
  exportModel,
  type Graph,
  readModel,
  softmaxCrossEntropy,
  train,
  type Value,
} from '../../nn/index.js';
import { fingerprints } from '../datasets/fingerprint.js';
import type { LabelledSound } from '../datasets/sounds.js';
import type { TrainingOptions } from '../training.js';
import { type Example, mixedExample, plainExample } from './examples.js';
import { readLibrary, type SoundLibrary } from './library.js';

export interface SoundTrainingOptions extends TrainingOptions {
  /** `default` or `published`. A model that is fine-tuned keeps its own. */
  readonly recipe?: string | undefined;
}

interface Schedule {
  readonly network: (graph: Graph) => Value;
  readonly example: (library: SoundLibrary, random: Random) => Example;
  /** A batch is one fresh group of examples, and the groups of this many steps before. */
  readonly groupSize: number;
  readonly reusedAfterSteps: readonly number[];
  readonly steps: number;
  readonly learningRate: number;
  readonly weightDecay: number;
  /** The share of a label that goes to each wrong class. */
  readonly doubt: number;
}

const SCHEDULES: Readonly<Record<SoundRecipeName, Schedule>> = {
  // Making an example costs more than learning from it, so each is used three times.
  default: {
    network: defaultNetwork,
    example: mixedExample,
    groupSize: 21,
    reusedAfterSteps: [53, 127],
    steps: 12_000,
    learningRate: 0.004,
    weightDecay: 0.05,
    doubt: 0.01,
  },
  published: {
    network: publishedNetwork,
    example: (library, random) => plainExample(library, PUBLISHED_MEL.rateHz, random),
    groupSize: 16,
    reusedAfterSteps: [],
    steps: 1500,
    learningRate: 0.0005,
    weightDecay: 0,
    doubt: 0,
  },
};
/** Of the recipe's steps, and of its learning rate. */
const FINE_TUNING_SHARE = 0.1;

/** Returns the bytes of an ONNX file. */
export async function trainSound(
  sounds: readonly LabelledSound[],
  options: SoundTrainingOptions = {},
): Promise<Uint8Array> {
  const { from, seed = 1, threads = 1, checkpointFolder } = options;
  const report = (stage: string, done: number, total: number, loss?: number): void => {
    options.signal?.throwIfAborted();
    options.onProgress?.({ stage, done, total, loss });
  };
  const base = from === undefined ? undefined : await readModel(from);
  const baseFrontEnd = base && recipeOf(base, from!).frontEnd;
  const recipe = options.recipe ?? base?.metadata.recipe ?? 'default';
  if (!isSoundRecipeName(recipe)) {
    throw new InputError(`there is no recipe "${recipe}" for sound; choose from ${Object.keys(SCHEDULES).join(', ')}`);
  }
  if (base && recipe !== base.metadata.recipe) throw new InputError(`${from}: was not made by the recipe "${recipe}"`);
  if (recipe === 'published' && new Set(sounds.map((sound) => sound.class)).size < 2) {
    throw new InputError('the published recipe simulates nothing, so it needs recordings of two classes or more');
  }

  const trainedOn = await fingerprints(sounds);
  const { rateHz } = SOUND_RECIPES[recipe].frontEnd({});
  const library = await readLibrary(sounds, rateHz, (done) => report('reading', done, sounds.length));
  const frontEnd = baseFrontEnd ?? SOUND_RECIPES[recipe].frontEnd(recipe === 'published' ? zScoreOf(library) : {});

  const schedule = SCHEDULES[recipe];
  const { network, groupSize, reusedAfterSteps, weightDecay } = schedule;
  const share = base ? FINE_TUNING_SHARE : 1;
  const steps = options.steps ?? Math.round(schedule.steps * share);
  const weights = await train({
    loss: (graph) => ({ class: softmaxCrossEntropy(network(graph), graph.input('labels', [SOUND_CLASSES.length])) }),
    batch: batches(schedule, library, frontEnd, seed),
    batchSize: groupSize * (1 + reusedAfterSteps.length),
    learningRate: schedule.learningRate * share,
    steps,
    weightDecay,
    seed,
    threads,
    initial: base?.weights(),
    checkpointPath: checkpointFolder && join(checkpointFolder, 'sound'),
    fingerprint: JSON.stringify([trainedOn, sounds.map((sound) => sound.class)]),
    onProgress: ({ step, loss }) => report('training', step, steps, loss),
  });
  return exportModel({
    networks: (graph) => ({ logits: network(graph) }),
    weights,
    metadata: {
      kind: SOUND_MODEL_KIND,
      recipe,
      classes: SOUND_CLASSES,
      preprocessing: frontEnd.preprocessing,
      settings: { steps, seed },
      trainedOn: [...(base?.metadata.trainedOn ?? []), ...trainedOn],
    },
  });
}

/** A group depends on its number alone, so a resumed run makes the same ones again. */
function batches(schedule: Schedule, library: SoundLibrary, frontEnd: FrontEnd, seed: number): (step: number) => Batch {
  const { example, groupSize, reusedAfterSteps, doubt } = schedule;
  const groups = new Map<number, Features[]>();
  const group = (number: number): Features[] => {
    if (!groups.has(number)) {
      const random = new Random(seed, number);
      const make = (): Features => {
        const { class: truth, samples } = example(library, random);
        const labels = Float32Array.from(SOUND_CLASSES, (name) => (name === truth ? 1 - 2 * doubt : doubt));
        return { ...frontEnd.features(samples), labels };
      };
      groups.set(number, Array.from({ length: groupSize }, make));
    }
    return groups.get(number)!;
  };
  return (step) => {
    const rows = [0, ...reusedAfterSteps].flatMap((ago) => group(step - ago));
    groups.delete(step - Math.max(0, ...reusedAfterSteps));
    const inputs = Object.entries(rows[0]!).map(([name, { length }]) => {
      const joined = new Float32Array(length * rows.length);
      for (const [place, row] of rows.entries()) joined.set(row[name]!, place * length);
      return [name, joined];
    });
    return Object.fromEntries(inputs);
  };
}

function zScoreOf(library: SoundLibrary): ZScore {
  const mel = new LogMel(PUBLISHED_MEL);
  let [count, total, squares] = [0, 0, 0];
  for (const samples of Object.values(library).flat()) {
    for (const level of mel.compute(samples)) {
      count++;
      total += level;
      squares += level * level;
    }
  }
  return { mean: total / count, deviation: Math.sqrt(squares / count - (total / count) ** 2) || 1 };
}
