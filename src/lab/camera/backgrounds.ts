// Pictures and videos with nothing in the air: clutter to learn from, and backdrops for targets.
import { relative } from 'node:path';
import type { TrackerModel } from '../../camera/model.js';
import { InputError } from '../../core/errors.js';
import type { CameraSensor } from '../../core/evidence.js';
import { findRecordings, inspect, isSoundFile, listStills } from '../../sources/files.js';
import { openVideo } from '../../sources/video.js';
import { filmByHand } from '../simulation/hand-held.js';
import type { Clip, LabelledFrame } from './labelled-frames.js';
import { type LabelledTrack, labelledTracks } from './labelled-tracks.js';
import type { Footage, Sampling } from './moments.js';

export const BACKGROUND_SAMPLING: Sampling = { spacingSeconds: 0.3, budgetBytes: 1.5e9, candidates: 200 };
/** Of each video, only the start is read: many places teach more than a long look at one. */
const LONGEST_SECONDS = 12;
const FILMED = { width: 400, height: 300, frameRateHz: 10, seconds: 1.5 };

export interface Background extends Clip {
  readonly path: string;
}

/** Every picture and video under the folder. */
export async function findBackgrounds(folder: string, sensor: CameraSensor): Promise<Background[]> {
  if ((await inspect(folder)) !== 'folder') throw new InputError(`${folder}: backgrounds must be a folder`);
  const paths: string[] = [];
  for (const path of await findRecordings(folder)) {
    if ((await inspect(path)) === 'folder') paths.push(...(await listStills(path)));
    else if (!isSoundFile(path)) paths.push(path);
  }
  if (paths.length === 0) throw new InputError(`${folder}: the folder holds no picture or video`);
  return paths.map((path) => ({
    name: relative(folder, path),
    path,
    async *frames(): AsyncGenerator<LabelledFrame, void> {
      for await (const frame of await openVideo(path, { sensor })) {
        if (frame.timeSeconds > LONGEST_SECONDS) return;
        yield { ...frame, labels: [] };
      }
    },
  }));
}

/** The tracks in a video, or in a still as a hand-held camera would have filmed it. */
export function backgroundTracks(
  clip: Clip,
  { moments }: Footage,
  model: TrackerModel,
  seed: number,
): Promise<LabelledTrack[]> {
  if (moments.length > 1) return labelledTracks(clip.name, clip.frames(), model);
  // Under a name of its own, because these tracks' positions are not the still's.
  return labelledTracks(`${clip.name}, filmed`, filmByHand(moments[0]!, { ...FILMED, seed }), model);
}
