import { existsSync } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import { writeFile } from 'atomically';
import { shippedCameraModel } from '../camera/model.js';
import { InputError } from '../core/errors.js';
import { CAMERA_SENSORS } from '../core/evidence.js';
import { trainCamera } from '../lab/camera/train-camera.js';
import { holdsSounds, loadSounds } from '../lab/datasets/index.js';
import { holdsRadio } from '../lab/datasets/radio.js';
import { chooseForTraining, withoutListed } from '../lab/datasets/training-part.js';
import type { TrainingProgress } from '../lab/training.js';
import { counted } from '../outputs/report/wording.js';
import { explainWriteFailure } from '../outputs/write-failure.js';
import { loadTrainingPictures } from './camera-dataset.js';
import { interruptibly } from './interruption.js';
import { ProgressLine, printable } from './progress-line.js';
import { meansSimulatedRadio } from './simulated-radio.js';
import type { TrainFlags } from './train.js';

/** No default recipe reads these, and forgetting `--recipe` would cost hours. */
const RECIPE_OPTIONS = {
  backbone: '--backbone',
  cutOuts: '--cut-outs',
  pixels: '--pixels',
  batchSize: '--batch-size',
  frozenStages: '--frozen-stages',
  device: '--device',
} as const;

export async function runTraining(given: readonly string[], flags: TrainFlags): Promise<void> {
  if (existsSync(flags.out))
    throw new InputError(`${flags.out}: already exists; remove it, or choose another name for --out`);
  for (const [key, option] of Object.entries(RECIPE_OPTIONS)) {
    if (key in flags && (flags.recipe ?? 'default') === 'default')
      console.error(`lapwing: ${option}: not used, because it is for another --recipe than the default`);
  }
  if (meansSimulatedRadio(given, flags)) {
    return trainToFile(flags.out, (await import('./run-simulated-radio.js')).simulatedRadioTrainer(flags));
  }
  if (given[0] === 'fusion' && given.length > 1 && flags.recipe !== 'published')
    return trainTheFusion(given.slice(1), flags);
  if (given[0] === 'fusion' && flags.recipe === 'published') {
    const { publishedFusionTrainer } = await import('./run-published-fusion.js');
    return trainToFile(flags.out, await publishedFusionTrainer(given.slice(1), flags), `evaluate ${given[1]}`);
  }
  if (given[0] === 'rf' && given.length > 1) return trainOnRadio(given.slice(1), flags);
  if (!flags.sensor && given.every(holdsRadio)) return trainOnRadio(given, flags);
  const named = CAMERA_SENSORS.find((sensor) => sensor === given[0] && given.length > 1);
  if (named && (flags.sensor ?? named) !== named)
    throw new InputError(`"train ${named}" contradicts --sensor ${flags.sensor}`);
  const datasets = named ? given.slice(1) : given;
  const sensor = named ?? flags.sensor;
  if (!sensor && datasets.some(holdsSounds)) return trainOnSound(datasets, flags);
  if (flags.recipe) return trainInColour(datasets, { ...flags, sensor }, flags.recipe);
  return trainOnPictures(datasets, { ...flags, sensor });
}

async function trainTheFusion(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  const { SHIPPED_FUSION_MODEL } = await import('../fusion/model.js');
  const { loadFootage } = await import('../lab/fusion/footage.js');
  const { trainFusion } = await import('../lab/fusion/train-fusion.js');
  const { out, fineTune, recipe = 'default', scenes, steps, seed, threads } = flags;
  if (recipe !== 'default') throw new InputError(`there is no fusion recipe "${recipe}"; choose default or published`);
  if ((flags.leaveOut ?? flags.leaveOutScene ?? flags.scene) !== undefined || (flags.split ?? 'train') !== 'train') {
    throw new InputError(
      'the fusion trains on all of the split "train", and takes no --split, --scene, --leave-out or --leave-out-scene',
    );
  }
  const footage = await loadFootage(datasets, 'train', flags.classes);
  const from = fineTune === true ? SHIPPED_FUSION_MODEL : fineTune;
  console.log(`Training on ${footage.clips.length} videos, ${footage.sounds.length} sounds and simulated radio.`);
  await trainToFile(out, (run) => trainFusion(footage, { ...run, from, scenes, steps, seed, threads }));
}

async function trainOnRadio(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  const { publishedRadioTrainer } = await import('./run-published-radio.js');
  await trainToFile(flags.out, publishedRadioTrainer(datasets, flags), `evaluate ${datasets[0]}`);
}

async function trainOnSound(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  const { SHIPPED_SOUND_MODEL } = await import('../acoustic/model.js');
  const { trainSound } = await import('../lab/acoustic/train-sound.js');
  const { out, fineTune, recipe, steps, seed, threads } = flags;
  const chosen = datasets.flatMap((dataset) => chooseForTraining(loadSounds(dataset, flags), dataset, flags));
  const sounds = flags.leaveOut === undefined ? chosen : withoutListed(chosen, flags.leaveOut);
  const from = fineTune === true ? SHIPPED_SOUND_MODEL : fineTune;
  console.log(`Training on ${counted(sounds.length, 'recording')} of sound.`);
  await trainToFile(out, (run) => trainSound(sounds, { ...run, from, recipe, steps, seed, threads }));
}

async function trainOnPictures(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  const { out, fineTune, steps, seed, threads, backgrounds } = flags;
  const { recordings, sensor } = await loadTrainingPictures(datasets, flags, fineTune === true ? undefined : fineTune);
  const from = fineTune === true ? shippedCameraModel(sensor) : fineTune;
  console.log(`Training on ${counted(recordings.length, 'recording')}.`);
  await trainToFile(out, (run) => trainCamera(recordings, { ...run, sensor, from, steps, seed, threads, backgrounds }));
}

async function trainInColour(datasets: readonly string[], flags: TrainFlags, name: string): Promise<void> {
  const { COLOUR_RECIPES, trainColour } = await import('../lab/whole-frame/train-colour.js');
  const { shippedColourModel } = await import('../camera/whole-frame/model.js');
  const names = Object.keys(COLOUR_RECIPES) as (keyof typeof COLOUR_RECIPES)[];
  const recipe = names.find((known) => known === name);
  if (!recipe || flags.sensor === 'thermal') {
    throw new InputError(
      `--recipe is for sound, for radio, or one of ${names.join(', ')} for a colour camera; one model serves all of a tracker's recipes`,
    );
  }
  const { kind, design } = COLOUR_RECIPES[recipe];
  if (flags.fineTune === true && design === 'published')
    throw new InputError(`no ${recipe} model is shipped; name your own after --fine-tune, or leave that option out`);
  const { recordings } = await loadTrainingPictures(datasets, { ...flags, sensor: 'visible' }, undefined);
  const from = flags.fineTune === true ? shippedColourModel(kind) : flags.fineTune;
  console.log(`Training on ${counted(recordings.length, 'recording')}.`);
  const use = kind === 'classifier' ? `evaluate ${datasets[0]}` : 'detect';
  await trainToFile(flags.out, (run) => trainColour(recordings, { ...flags, ...run, recipe, from }), use);
}

interface TrainingRun {
  readonly checkpointFolder: string;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: TrainingProgress) => void;
}

/** Checkpoints lie beside the model until it is written. */
async function trainToFile(
  out: string,
  train: (run: TrainingRun) => Promise<Uint8Array>,
  use = 'detect',
): Promise<void> {
  const cannotWrite = (error: unknown): never => {
    throw explainWriteFailure(error, out);
  };
  const checkpointFolder = `${out}.checkpoint`;
  await mkdir(checkpointFolder, { recursive: true }).catch(cannotWrite);
  const line = new ProgressLine();
  let meanLoss: number | undefined;
  const onProgress = ({ stage, done, total, loss }: TrainingProgress): void => {
    meanLoss = loss && (meanLoss ?? loss) + 0.02 * (loss - (meanLoss ?? loss));
    const text = `${stage}: ${done} of ${total}${meanLoss === undefined ? '' : `, loss ${meanLoss.toFixed(3)}`}`;
    // Logs have no progress line, so each tenth of a stage gets a line there.
    const isMilestone = process.stderr.isTTY ? done === total : done % Math.ceil(total / 10) === 0 || done === total;
    if (isMilestone) {
      line.clear();
      console.error(text);
    } else line.show(text);
    if (done === total) meanLoss = undefined;
  };
  const model = await interruptibly(async (signal) => {
    try {
      return await train({ checkpointFolder, signal, onProgress });
    } catch (error) {
      // This fails, as it should, on a folder that holds checkpoints.
      await rmdir(checkpointFolder).catch(() => {});
      throw error;
    } finally {
      line.clear();
    }
  });
  await writeFile(out, model).catch(cannotWrite);
  await rm(checkpointFolder, { recursive: true });
  console.log(printable(`Wrote ${out}. Use it with: lapwing ${use} --model ${out}`));
}
