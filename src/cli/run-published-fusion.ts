import { InputError } from '../core/errors.js';
import { loadDataset } from '../lab/datasets/index.js';
import { jsonWithNulls } from '../lab/evaluation/result-files.js';
import * as fusion from '../lab/fusion/published/index.js';
import { describeGroups } from '../lab/fusion/published/scores.js';
import type { TrainingOptions } from '../lab/training.js';
import { readModel } from '../nn/model.js';
import { loadTrainingPictures } from './camera-dataset.js';
import type { EvaluateFlags } from './evaluate.js';
import { refuseCameraOptions, sayLeftOut } from './evaluation-text.js';
import type { TrainFlags } from './train.js';
import { watched } from './watching.js';

/** Checks the datasets at once, and gives the function that trains on them. */
export async function publishedFusionTrainer(
  datasets: readonly string[],
  flags: TrainFlags,
): Promise<(run: TrainingOptions) => Promise<Uint8Array>> {
  const { classifier, detector, picture, eemd, compression, pixels, frozenStages, repeats, cache } = flags;
  if (datasets.length === 0) throw new InputError('name a dataset of colour photos after "train fusion"');
  if (!classifier || !detector) {
    throw new InputError(
      'the published fusion needs --classifier and --detector, from "train visible" with --recipe efficientnet and efficientdet',
    );
  }
  if (flags.fineTune || flags.device === 'gpu')
    throw new InputError('the published fusion takes neither --fine-tune nor --device gpu');
  const { recordings } = await loadTrainingPictures(datasets, { ...flags, sensor: 'visible' }, undefined);
  const recipe = { picture, eemd, compression, pixels, frozenStages, repeats };
  console.log(`Training on pairs constructed from ${recordings.length} recordings and simulated radio.`);
  return async (run) => {
    const options = { ...flags, ...run, classifier, detector, recipe, cacheFolder: cache ?? run.checkpointFolder };
    const { model, validation } = await fusion.trainPublishedFusion(recordings, options);
    console.log(
      `\n== Validation, on photos that the visual networks may have seen ==\n\n${describeGroups(validation)}\n`,
    );
    return model;
  };
}

export async function evaluatePublishedFusion(dataset: string, source: string, flags: EvaluateFlags): Promise<void> {
  const { json, jobs: threads, cache: cacheFolder } = flags;
  refuseCameraOptions(flags, 'the published fusion');
  if ((flags.recipe ?? 'published') !== 'published') throw new InputError(`${source}: its recipe is "published"`);
  const recordings = await loadDataset(dataset, { ...flags, sensor: 'visible' });
  const model = await readModel(source);
  const evaluation = await watched((watching) =>
    fusion.evaluatePublishedFusion(recordings, model, { ...watching, source, threads, cacheFolder }),
  );
  const { photos, leftOut, groups, multiplyAdds } = evaluation;
  sayLeftOut(leftOut, recordings.length, json);
  if (json) return console.log(jsonWithNulls({ type: 'published-fusion', ...evaluation }));
  const [fusing, encoding] = [multiplyAdds.crossAttention, multiplyAdds.encoders].map((count) =>
    (count / 1e9).toPrecision(2),
  );
  console.log(`\n== Pairs constructed from ${photos} photos and simulated radio ==\n\n${describeGroups(groups)}\n`);
  console.log(
    `Multiply-adds for one pair: ${fusing} G in the cross-attention network, and ${encoding} G in the encoders.`,
  );
}
