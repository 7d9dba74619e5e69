// The recordings that timelines are constructed from, sorted by what they hold.
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES, CAMERA_SENSORS, type CameraClass, type CameraSensor } from '../../core/evidence.js';
import { findHalmstad } from '../datasets/halmstad.js';
import {
  type ClassNames,
  holdsSounds,
  type LabelledRecording,
  type LabelledSound,
  loadDataset,
  loadSounds,
} from '../datasets/index.js';

export interface Clip extends LabelledRecording {
  readonly sensor: CameraSensor;
  /** The first of `CAMERA_CLASSES` that it shows, so any clip with a drone is a drone's. */
  readonly class: CameraClass;
}

export interface Footage {
  readonly clips: readonly Clip[];
  readonly sounds: readonly LabelledSound[];
}

/** Each path is sound by class, or video of both cameras in Halmstad's layout. */
export async function loadFootage(
  paths: readonly string[],
  part: 'train' | 'test',
  classes?: ClassNames,
): Promise<Footage> {
  const isWanted = ({ split }: { split?: string | undefined }): boolean =>
    split?.toLowerCase().startsWith(part) ?? true;
  const clips: Clip[] = [];
  const sounds: LabelledSound[] = [];
  for (const path of paths) {
    if (holdsSounds(path)) {
      sounds.push(...loadSounds(path, { classes }).filter(isWanted));
      continue;
    }
    if (new Set(CAMERA_SENSORS.flatMap((sensor) => findHalmstad(path, sensor) ?? [])).size < 2) {
      throw new InputError(
        `${path}: holds neither sound by class nor Halmstad's folders for both thermal and visible video`,
      );
    }
    for (const sensor of CAMERA_SENSORS) {
      for (const recording of (await loadDataset(path, { sensor, classes })).filter(isWanted)) {
        const shown = new Set([...recording.labels.values()].flat().map((label) => label.class));
        const name = CAMERA_CLASSES.find((each) => shown.has(each));
        if (name) clips.push({ ...recording, sensor, class: name });
      }
    }
  }
  if (clips.length === 0 || sounds.length === 0) {
    throw new InputError(`fusion needs ${part} recordings of both video and sound, as in: halmstad halmstad/Audio`);
  }
  return { clips, sounds };
}
