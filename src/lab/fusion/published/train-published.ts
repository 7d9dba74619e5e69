import { join } from 'node:path';
import { type ColourModel, readColourModel } from '../../../camera/whole-frame/model.js';
import { InputError } from '../../../core/errors.js';
import { mean } from '../../../core/numbers.js';
import { ENCODERS, type Encoder } from '../../../fusion/published/network.js';
import {
  exportModel,
  type Graph,
  parseModel,
  resNet50,
  sigmoidCrossEntropy,
  train,
  type Value,
  type Weights,
} from '../../../nn/index.js';
import { loadBackbone } from '../../backbone.js';
import { fingerprintOfJson } from '../../datasets/fingerprint.js';
import type { LabelledRecording } from '../../datasets/index.js';
import { BACKBONE_NAME, DEFAULT_BACKBONE } from '../../radio/published/recipe.js';
import { several } from '../../simulation/radio/transmission.js';
import { report, type TrainingOptions } from '../../training.js';
import { encoderNetworks } from './encoders.js';
import { drawPair, feedsOf } from './pairs.js';
import { type FusionRecipe, fusionLogits, fusionRecipe, MODEL_KIND, tokenLengths } from './recipe.js';
import { type GroupScores, scoreSubjects } from './scores.js';
import { encodeSubjects, photosOf, type Subject, type TokenOptions } from './subjects.js';

export interface PublishedFusionOptions extends Omit<TrainingOptions, 'from'>, TokenOptions {
  /** Model files of the colour recipes `efficientnet` and `efficientdet`. */
  readonly classifier: string;
  readonly detector: string;
  /** ResNet-50's ImageNet weights: a hub name (`timm/resnet50.a1_in1k` unless given) or a safetensors file. */
  readonly backbone?: string | undefined;
  readonly recipe?: Partial<Omit<FusionRecipe, 'detectorPixels'>> | undefined;
  readonly batchSize?: number | undefined;
}

const DEFAULT_STEPS = 2500;
const DEFAULT_BATCH_SIZE = 32;
const LEARNING_RATE = 2e-3;
const WEIGHT_DECAY = 0.05;
const VALIDATE_EVERY = 5;
/** As a share of the mean deviation. It keeps a channel that hardly ever fires from swamping the rest when it does. */
const DEVIATION_FLOOR = 0.1;

/** Gives the bytes of a model file, which holds the encoders too, and its errors on the fifth of the photos left out. */
export async function trainPublishedFusion(
  recordings: readonly LabelledRecording[],
  options: PublishedFusionOptions,
): Promise<{ model: Uint8Array; validation: GroupScores[] }> {
  const {
    steps = DEFAULT_STEPS,
    batchSize = DEFAULT_BATCH_SIZE,
    seed = 1,
    backbone: source = DEFAULT_BACKBONE,
  } = options;
  const photos = photosOf(recordings);
  if ([true, false].some((wanted) => photos.filter(({ hasDrone }) => hasDrone === wanted).length < 2))
    throw new InputError('the published fusion needs at least two photos with a drone and two without');
  if (source === 'none') throw new InputError('the encoders are frozen, so --backbone must name trained weights');
  const classifier = await readPublished('classifier', options.classifier, 'efficientnet');
  const detector = await readPublished('whole-frame', options.detector, 'efficientdet');
  const recipe = fusionRecipe({ ...options.recipe, detectorPixels: detector.design.side });
  const backbone = await loadBackbone(source, BACKBONE_NAME, (x, name) => resNet50(x, name, recipe.frozenStages));
  const weights = new Map([...backbone.weights, ...classifier.weights(), ...detector.weights()]);
  const metadata = {
    kind: MODEL_KIND,
    recipe: 'published',
    classes: ['drone'],
    preprocessing: recipe,
    settings: { steps, batchSize, seed },
    trainedOn: [backbone.source, ...classifier.metadata.trainedOn, ...detector.metadata.trainedOn],
  };
  const encoders = parseModel(exportModel({ networks: (graph) => encoderNetworks(graph, recipe), weights, metadata }));
  const subjects = await encodeSubjects(photos, encoders, recipe, 'training', options);

  const byClass = [false, true].map((wanted) =>
    subjects.filter(({ hasDrone }) => hasDrone === wanted).sort((a, b) => (a.sha256 < b.sha256 ? -1 : 1)),
  );
  const taught = byClass.map((ofClass) => ofClass.filter((_, place) => place % VALIDATE_EVERY !== 0));
  const initial = tokenStatistics(taught.flat(), recipe);
  const fingerprint = fingerprintOfJson([recipe, taught.map((ofClass) => ofClass.map(({ sha256 }) => sha256))]);
  for (let repeat = 0; repeat < recipe.repeats; repeat++) {
    const stage = `seed ${seed + repeat}`;
    const trained = await train({
      loss: (graph) => lossOf(graph, recipe, repeat),
      batch: (step, random) => {
        const classes = several(batchSize, (row) => (step + row) % 2);
        const pairs = classes.map((hasDrone) => drawPair(taught[hasDrone]!, random));
        return { ...feedsOf(pairs), hasDrone: Float32Array.from(classes) };
      },
      ...{ initial, fingerprint, steps, batchSize },
      seed: seed + repeat,
      learningRate: LEARNING_RATE,
      weightDecay: WEIGHT_DECAY,
      // The networks train side by side, and clipping would let one slow the others.
      maxGradientNorm: Number.MAX_VALUE,
      threads: options.threads,
      checkpointPath: options.checkpointFolder && join(options.checkpointFolder, `fusion${repeat}`),
      onProgress: ({ step, loss }) => report(options, { stage, done: step, total: steps, loss }),
    });
    for (const [name, data] of trained) weights.set(name, data);
  }

  const known = new Map([...metadata.trainedOn, ...subjects].map(({ name, sha256 }) => [sha256, { name, sha256 }]));
  const model = exportModel({
    networks: (graph) =>
      Object.assign(
        encoderNetworks(graph, recipe),
        ...several(recipe.repeats, (at) => fusionLogits(graph, recipe, at)),
      ),
    weights,
    metadata: { ...metadata, trainedOn: [...known.values()] },
  });
  const heldOut = byClass.flatMap((ofClass) => ofClass.filter((_, place) => place % VALIDATE_EVERY === 0));
  return { model, validation: await scoreSubjects(heldOut, parseModel(model), recipe.repeats, options) };
}

async function readPublished(kind: 'classifier' | 'whole-frame', path: string, recipe: string): Promise<ColourModel> {
  const model = await readColourModel(kind, path);
  if (model.metadata.recipe === 'published') return model;
  throw new InputError(`${path}: the published fusion needs a model from "lapwing train visible --recipe ${recipe}"`);
}

function lossOf(graph: Graph, recipe: FusionRecipe, repeat: number): Record<string, Value> {
  const hasDrone = graph.input('hasDrone', [1]);
  const logits = Object.entries(fusionLogits(graph, recipe, repeat));
  return Object.fromEntries(logits.map(([name, logit]) => [name, sigmoidCrossEntropy(logit, hasDrone)]));
}

function tokenStatistics(subjects: readonly Subject[], recipe: FusionRecipe): Weights {
  const setsOf = (encoder: Encoder): Float32Array[] =>
    subjects.flatMap(({ views, scenes }) =>
      encoder === 'radio' ? scenes.map(({ radio }) => radio) : views.map((view) => view[encoder]),
    );
  const statistics: Weights = new Map();
  for (const encoder of ENCODERS) {
    const [sets, length] = [setsOf(encoder), tokenLengths(recipe)[encoder]];
    const [means, squares] = [new Float64Array(length), new Float64Array(length)];
    const share = length / (sets.length * sets[0]!.length);
    for (const tokens of sets) {
      for (let at = 0; at < tokens.length; at++) {
        means[at % length]! += share * tokens[at]!;
        squares[at % length]! += share * tokens[at]! ** 2;
      }
    }
    const deviations = Array.from(squares, (square, at) => Math.sqrt(Math.max(0, square - means[at]! ** 2)));
    const floor = DEVIATION_FLOOR * mean(deviations) || 1;
    statistics.set(`${encoder}.mean`, Float32Array.from(means));
    statistics.set(
      `${encoder}.deviation`,
      Float32Array.from(deviations, (deviation) => deviation + floor),
    );
  }
  return statistics;
}
