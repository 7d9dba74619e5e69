// The recipes of the networks that see in colour, from labelled pictures and ImageNet weights to one model file each.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { coarsestStride, DESIGNS, type Design, isSideFor, LARGEST_SIDE } from '../../camera/whole-frame/design.js';
import { type ColourNetwork, colourPreprocessing, readColourModel } from '../../camera/whole-frame/model.js';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { type Device, exportModel, type Recording, train, type Weights } from '../../nn/index.js';
import { loadBackbone } from '../backbone.js';
import { findBackgrounds } from '../camera/backgrounds.js';
import { clipOf } from '../camera/labelled-frames.js';
import { fingerprints } from '../datasets/fingerprint.js';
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
/** Fine-tuning takes this share of the steps, and of the learning rate. */
const FINE_TUNING_SHARE = 0.1;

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
  const share = from === undefined ? 1 : FINE_TUNING_SHARE;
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
  const weights = await train({
    loss: objective.loss,
    batch: (_, random) => draw(random, batchSize),
    ...{ batchSize, steps, seed, threads, device },
    layout: 'batch-first',
    frozen: (name) =>
      inBackbone(name) && frozenStages > 0 && (stageOf(name) < frozenStages || name.includes('.conv_dw.')),
    learningRate: share * LEARNING_RATE,
    pace: (name) => (inBackbone(name) && backbone !== 'none' ? BACKBONE_PACE : 1),
    weightDecay: 0.03,
    initial: start.weights,
    fingerprint: createHash('sha256')
      .update(JSON.stringify([trainedOn, cutOuts.length, recordings.map(({ labels }) => [...labels])]))
      .digest('hex'),
    checkpointPath: checkpointFolder && join(checkpointFolder, options.recipe),
    onProgress: ({ step, loss }) => report(options, { stage: options.recipe, done: step, total: steps, loss }),
  });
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

/** The stem counts as stage 0, and the layer after the last stage as none. */
function stageOf(weightName: string): number {
  const block = /\.blocks\.(\d)\./.exec(weightName);
  return block ? Number(block[1]) : /\.(conv_head|bn2)\./.test(weightName) ? Infinity : 0;
}
