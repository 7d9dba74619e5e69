import { readCameraModel } from '../camera/model.js';
import type { CameraSensor } from '../core/evidence.js';
import { type DatasetOptions, type LabelledRecording, loadDataset } from '../lab/datasets/index.js';
import { openVideo } from '../sources/video.js';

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
