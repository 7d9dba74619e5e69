// The recipes of the networks that see in colour, from labelled pictures and ImageNet weights to one model file each.
import { join } from 'node:path';
import { coarsestStride, DESIGNS, type Design, isSideFor, LARGEST_SIDE } from '../../camera/whole-frame/design.js';
import { type ColourNetwork, colourPreprocessing, readColourModel } from '../../camera/whole-frame/model.js';
import { BACKBONE } from '../../camera/whole-frame/networks.js';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { dot, quantile } from '../../core/numbers.js';
import { type Device, exportModel, type Recording, type TrainOptions, train, type Weights } from '../../nn/index.js';
import { loadBackbone } from '../backbone.js';
import { findBackgrounds } from '../camera/backgrounds.js';
import { clipOf } from '../camera/labelled-frames.js';
import { fingerprintOfJson, fingerprints } from '../datasets/fingerprint.js';
import type { LabelledRecording } from '../datasets/index.js';
import { requireTargets } from '../datasets/training-part.js';
import { report, type TrainingOptions } from '../training.js';
import { loadAlbum } from './album.js';
import { readCutOuts } from './cut-outs.js';
import { type Objective, objectiveOf } from './objectives.js';
import { Stickers } from './pasting.js';

const B0 = 'timm/efficientnet_b0.ra_in1k';
const B1 = 'timm/efficientnet_b1.ra4_e3600_r240_in1k';

interface ColourRecipe {
  readonly kind: ColourNetwork;
  readonly design: keyof typeof DESIGNS;
  readonly backbone: string;
  readonly steps: number;
  readonly batchSize: number;
  /**
   * The stem and this many of the backbone's stages keep their weights and, unless it is 0, so do its depthwise filters.
   * They cost the most to train and gain the least.
   */
  readonly frozenStages: number;
}

export const COLOUR_RECIPES = {
  'whole-frame': { kind: 'whole-frame', design: 'default', backbone: B0, steps: 5000, batchSize: 8, frozenStages: 4 },
  'close-look': { kind: 'close-look', design: 'default', backbone: B0, steps: 5000, batchSize: 48, frozenStages: 2 },
  efficientdet: { kind: 'whole-frame', design: 'published', backbone: B1, steps: 4000, batchSize: 8, frozenStages: 0 },
  efficientnet: { kind: 'classifier', design: 'published', backbone: B1, steps: 2000, batchSize: 16, frozenStages: 0 },
} as const satisfies Record<string, ColourRecipe>;

const LEARNING_RATE = 0.002;
/** Against the new layers: what ImageNet taught is to be adjusted, not overwritten. */
const BACKBONE_PACE = 0.3;
/** The root mean square of the filters that this pace suits. The default B0's is 0.085, and the default B1's 0.02. */
const PACED_FILTER_SIZE = 0.08;
/** Fine-tuning and settling each take this share of the steps, and of the learning rate. */
const GENTLE_SHARE = 0.1;

export interface ColourTrainingOptions extends TrainingOptions {
  readonly recipe: keyof typeof COLOUR_RECIPES;
  /** A hub name, a safetensors file, or `none` to start from random weights. */
  readonly backbone?: string | undefined;
  /** A folder of pictures and videos with no target in them. */
  readonly backgrounds?: string | undefined;
  /** A folder of PNG files to paste: see `readCutOuts`. */
  readonly cutOuts?: string | undefined;
  /** The side of a whole-frame detector's training pictures. */
  readonly pixels?: number | undefined;
  readonly batchSize?: number | undefined;
  readonly frozenStages?: number | undefined;
  readonly device?: Device | undefined;
}

type StagePlan = Pick<TrainOptions, 'steps' | 'seed' | 'frozen' | 'learningRate' | 'pace' | 'initial'>;

/** Returns the bytes of an ONNX file. */
export async function trainColour(
  recordings: readonly LabelledRecording[],
  options: ColourTrainingOptions,
): Promise<Uint8Array> {
  const recipe: ColourRecipe = COLOUR_RECIPES[options.recipe];
  const { kind } = recipe;
  const {
    from,
    seed = 1,
    threads = 1,
    device,
    checkpointFolder,
    backbone = recipe.backbone,
    batchSize = recipe.batchSize,
  } = options;
  const share = from === undefined ? 1 : GENTLE_SHARE;
  const { steps = share * recipe.steps, frozenStages = backbone === 'none' ? 0 : recipe.frozenStages } = options;
  requireTargets(recordings);
  const design = designOf(recipe, options.pixels);
  const objective = objectiveOf(kind, design);
  const start = await startOf(recipe, objective, from, backbone);
  const backgrounds = options.backgrounds === undefined ? [] : await findBackgrounds(options.backgrounds, 'visible');
  const trainedOn = await fingerprints([...recordings, ...backgrounds]);
  const clips = [...recordings.map((recording) => clipOf(recording, 'visible')), ...backgrounds];
  const album = await loadAlbum(clips, (done) => report(options, { stage: 'reading', done, total: clips.length }));
  const cutOuts = options.cutOuts === undefined ? [] : await readCutOuts(options.cutOuts);
  const draw = objective.examples(album, new Stickers(album, cutOuts));

  const inBackbone = (name: string): boolean => name.startsWith(`${objective.backboneName}.`);
  const backbonePace = backbone === 'none' ? 1 : BACKBONE_PACE * (kind === 'whole-frame' ? easing(start.weights) : 1);
  const fingerprint = fingerprintOfJson([trainedOn, cutOuts.length, recordings.map(({ labels }) => [...labels])]);
  const runStage = (stage: string, plan: StagePlan): Promise<Weights> =>
    train({
      loss: objective.loss,
      batch: (_, random) => draw(random, batchSize),
      ...{ batchSize, threads, device, fingerprint, ...plan },
      layout: 'batch-first',
      weightDecay: 0.03,
      checkpointPath: checkpointFolder && join(checkpointFolder, stage),
      onProgress: ({ step, loss }) => report(options, { stage, done: step, total: plan.steps, loss }),
    });
  let weights = await runStage(options.recipe, {
    ...{ steps, seed },
    frozen: (name) =>
      inBackbone(name) && frozenStages > 0 && (stageOf(name) < frozenStages || name.includes('.conv_dw.')),
    learningRate: share * LEARNING_RATE,
    pace: (name) => (inBackbone(name) ? backbonePace : 1),
    initial: start.weights,
  });
  // The published detector is deep enough to lean on each batch's own statistics, which detection does not have.
  if (options.recipe === 'efficientdet') {
    weights = await runStage('settling', {
      steps: Math.ceil(GENTLE_SHARE * steps),
      seed: seed + 1,
      frozen: isHeldWhileSettling,
      learningRate: GENTLE_SHARE * share * LEARNING_RATE,
      initial: weights,
    });
  }
  const metadata = {
    kind,
    recipe: recipe.design,
    classes: CAMERA_CLASSES,
    preprocessing: colourPreprocessing(kind, design),
    settings: { steps, batchSize, frozenStages, seed },
    trainedOn: [...start.trainedOn, ...trainedOn],
  };
  return exportModel({ networks: objective.networks, weights, metadata });
}

/** The backbone and every batch norm, so that the loss is of the network as detection runs it. */
export function isHeldWhileSettling(weightName: string): boolean {
  return weightName.startsWith(`${BACKBONE}.`) || /\.norm\d?\./.test(weightName);
}

function designOf(recipe: ColourRecipe, side: number | undefined): Design {
  const design = DESIGNS[recipe.design];
  if (side === undefined) return design;
  if (recipe.kind === 'whole-frame' && isSideFor(design, side)) return { ...design, side };
  throw new InputError(
    `--pixels is for a whole-frame detector, and must be a multiple of ${coarsestStride(design)} up to ${LARGEST_SIDE}`,
  );
}

async function startOf(
  { kind, design }: ColourRecipe,
  objective: Objective,
  from: string | undefined,
  backbone: string,
): Promise<{ weights: Weights; trainedOn: readonly Recording[] }> {
  if (from !== undefined) {
    const base = await readColourModel(kind, from);
    if (base.metadata.recipe !== design) throw new InputError(`${from}: this model is of another recipe`);
    return { weights: base.weights(), trainedOn: base.metadata.trainedOn };
  }
  if (backbone === 'none') return { weights: new Map(), trainedOn: [] };

  const { weights, source } = await loadBackbone(backbone, objective.backboneName, objective.backbone);
  return { weights, trainedOn: [source] };
}

/**
 * Adam's steps are as long for small filters as for large ones, and so overwrite a checkpoint whose filters are small.
 * On footage that is mostly sky, such a backbone comes to answer ground many times too strongly. The loss does not show
 * it, since each batch is normalised by its own statistics, but detection gives sure boxes there.
 */
function easing(start: Weights): number {
  const sizes = [...start]
    .filter(([name]) => /\.conv_pwl?\.weight$/.test(name))
    .map(([, filters]) => Math.sqrt(dot(filters, filters) / filters.length));
  return Math.min(1, quantile(sizes, 0.5) / PACED_FILTER_SIZE);
}

/** The stem counts as stage 0, and the layer after the last stage as none. */
function stageOf(weightName: string): number {
  const block = /\.blocks\.(\d)\./.exec(weightName);
  return block ? Number(block[1]) : /\.(conv_head|bn2)\./.test(weightName) ? Infinity : 0;
}
