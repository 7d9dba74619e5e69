import { existsSync } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import { writeFile } from 'atomically';
import { SHIPPED_THERMAL_MODEL } from '../camera/model.js';
import { InputError } from '../core/errors.js';
import { trainCamera } from '../lab/camera/train-camera.js';
import { holdsSounds, loadDataset, loadSounds } from '../lab/datasets/index.js';
import { chooseForTraining } from '../lab/datasets/training-part.js';
import type { TrainingProgress } from '../lab/training.js';
import { explainWriteFailure } from '../outputs/write-failure.js';
import { interruptibly } from './interruption.js';
import { ProgressLine, printable } from './progress-line.js';
import type { TrainFlags } from './train.js';

export async function runTraining(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  if (datasets.some(holdsSounds)) return trainOnSound(datasets, flags);
  if (datasets.length > 1) throw new InputError('a camera is trained on one dataset at a time');
  if (flags.recipe) throw new InputError("--recipe is for sound; one model serves all of a camera's recipes");
  return trainOnPictures(datasets[0]!, flags);
}

async function trainOnSound(datasets: readonly string[], flags: TrainFlags): Promise<void> {
  const { SHIPPED_SOUND_MODEL } = await import('../acoustic/model.js');
  const { trainSound } = await import('../lab/acoustic/train-sound.js');
  const { out, fineTune, recipe, steps, seed, threads } = flags;
  const sounds = datasets.flatMap((dataset) => chooseForTraining(loadSounds(dataset, flags), dataset, flags));
  const from = fineTune === true ? SHIPPED_SOUND_MODEL : fineTune;
  console.log(`Training on ${sounds.length} recordings of sound.`);
  await trainToFile(out, (run) => trainSound(sounds, { ...run, from, recipe, steps, seed, threads }));
}

async function trainOnPictures(dataset: string, flags: TrainFlags): Promise<void> {
  const { out, fineTune, steps, seed, threads } = flags;
  const recordings = chooseForTraining(await loadDataset(dataset, flags), dataset, flags);
  const from = fineTune === true ? SHIPPED_THERMAL_MODEL : fineTune;
  console.log(`Training on ${recordings.length} recordings.`);
  await trainToFile(out, (run) => trainCamera(recordings, { ...run, from, steps, seed, threads }));
}

interface TrainingRun {
  readonly checkpointFolder: string;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: TrainingProgress) => void;
}

/** Checkpoints lie beside the model until it is written. */
async function trainToFile(out: string, train: (run: TrainingRun) => Promise<Uint8Array>): Promise<void> {
  if (existsSync(out)) throw new InputError(`${out}: already exists; remove it, or choose another name for --out`);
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
  console.log(printable(`Wrote ${out}. Use it with: lapwing detect --model ${out}`));
}
