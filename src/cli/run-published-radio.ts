import { InputError } from '../core/errors.js';
import { chooseForTraining } from '../lab/datasets/training-part.js';
import { jsonWithNulls } from '../lab/evaluation/result-files.js';
import * as radio from '../lab/radio/published/index.js';
import { describeTask } from '../lab/radio/published/scores.js';
import { readModel } from '../nn/model.js';
import type { EvaluateFlags } from './evaluate.js';
import { refuseCameraOptions, sayLeftOut } from './evaluation-text.js';
import { printable } from './progress-line.js';
import type { TrainFlags } from './train.js';
import { watched } from './watching.js';

/** Checks the datasets at once, and gives the function that trains on them. */
export function publishedRadioTrainer(
  datasets: readonly string[],
  flags: TrainFlags,
): (run: radio.PublishedRadioOptions) => Promise<Uint8Array> {
  if (flags.recipe !== 'published') throw new InputError('a radio dataset is trained on with --recipe published');
  if (flags.fineTune) throw new InputError('the published radio recipe starts from --backbone, not --fine-tune');
  if (flags.leaveOut)
    throw new InputError('--leave-out is for cameras and sound; the published radio recipe goes by --split');
  const recordings = datasets.flatMap((dataset) => chooseForTraining(radio.loadRadio(dataset, flags), dataset, flags));
  const { tasks, picture, eemd, compression, pixels, pictures, csvReading, cache } = flags;
  const recipe = { tasks, picture, eemd, compression, pixels, pictures, csvReading };
  console.log(`Training on ${recordings.length} radio recordings.`);
  return (run) =>
    radio.trainPublishedRadio(recordings, { ...flags, ...run, recipe, cacheFolder: cache ?? run.checkpointFolder });
}

export async function evaluatePublishedRadio(dataset: string, flags: EvaluateFlags): Promise<void> {
  const { model: source, jobs, json, cache: cacheFolder } = flags;
  if (source === undefined) {
    throw new InputError(`${dataset}: name a --model from "lapwing train rf ${dataset} --recipe published"`);
  }
  refuseCameraOptions(flags, 'radio');
  if ((flags.recipe ?? 'published') !== 'published') throw new InputError(`${source}: its recipe is "published"`);
  const [recordings, model] = [radio.loadRadio(dataset, flags), await readModel(source)];
  const { tasks, leftOut } = await watched((watching) =>
    radio.evaluatePublishedRadio(recordings, model, { ...watching, source, jobs, cacheFolder }),
  );
  sayLeftOut(leftOut, recordings.length, json);
  for (const scores of tasks) {
    console.log(
      json ? jsonWithNulls({ type: 'evaluation', sensor: 'rf', leftOut, ...scores }) : `\n${describeTask(scores)}`,
    );
  }
}

export async function simulateDroneRf(folder: string, flags: radio.SimulatedDatasetOptions): Promise<void> {
  const count = await watched((watching) => radio.writeSimulatedDataset(folder, { ...flags, ...watching }));
  console.log(printable(`Wrote ${count} simulated recordings to ${folder}.`));
}
