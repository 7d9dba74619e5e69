import { readCameraModel } from '../camera/model.js';
import type { CameraSensor } from '../core/evidence.js';
import { type DatasetOptions, type LabelledRecording, loadDataset } from '../lab/datasets/index.js';
import { chooseForTraining, withoutListed } from '../lab/datasets/training-part.js';
import { openVideo } from '../sources/video.js';
import type { TrainFlags } from './train.js';

const RECORDINGS_SAMPLED = 5;

/** The camera is the one named, or else the model's, or else the one that most of a few recordings look like. */
export async function loadCameraDataset(
  path: string,
  options: DatasetOptions,
  model: string | undefined,
): Promise<{ recordings: LabelledRecording[]; sensor: CameraSensor }> {
  const known = model === undefined ? options.sensor : (await readCameraModel(model, options.sensor)).sensor;
  const recordings = await loadDataset(path, { ...options, sensor: known });
  if (known) return { recordings, sensor: known };
  const stride = Math.ceil(recordings.length / RECORDINGS_SAMPLED);
  let lead = 0;
  for (const recording of recordings.filter((_, place) => place % stride === 0)) {
    const video = await openVideo(recording.path);
    await video.close();
    lead += video.sensor === 'visible' ? 1 : -1;
  }
  if (lead <= 0) return { recordings, sensor: 'thermal' };
  console.error('Assumed visible, from the pictures; --sensor sets it.');
  return { recordings, sensor: 'visible' };
}

export async function loadTrainingPictures(
  datasets: readonly string[],
  flags: TrainFlags,
  model: string | undefined,
): Promise<{ recordings: LabelledRecording[]; sensor: CameraSensor }> {
  let { sensor } = flags;
  let recordings: LabelledRecording[] = [];
  for (const dataset of datasets) {
    const loaded = await loadCameraDataset(dataset, { ...flags, sensor }, model);
    sensor = loaded.sensor;
    // A further dataset need not name its scenes.
    const leaveOutScene =
      dataset === datasets[0] || loaded.recordings.some(({ scene }) => scene) ? flags.leaveOutScene : undefined;
    recordings = recordings.concat(chooseForTraining(loaded.recordings, dataset, { ...flags, leaveOutScene }));
  }
  if (flags.leaveOut !== undefined) recordings = withoutListed(recordings, flags.leaveOut);
  return { recordings, sensor: sensor! };
}
