// Pictures and videos with nothing in the air: clutter to learn from, and backdrops for targets.
import { relative } from 'node:path';
import type { TrackerModel } from '../../camera/model.js';
import { CLUTTER, PATCH_CLASSES } from '../../camera/network-shapes.js';
import { levelForCandidate, PatchBatch } from '../../camera/patch.js';
import { InputError } from '../../core/errors.js';
import type { CameraSensor } from '../../core/evidence.js';
import { softmax } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { findRecordings, inspect, isSoundFile, listStills } from '../../sources/files.js';
import { openVideo } from '../../sources/video.js';
import { filmByHand } from '../simulation/hand-held.js';
import { Easel } from './easel.js';
import type { Clutter } from './examples.js';
import type { Clip, LabelledFrame } from './labelled-frames.js';
import { type LabelledTrack, labelledTracks } from './labelled-tracks.js';
import { Lens } from './layers.js';
import type { Footage, Sampling } from './moments.js';

export const BACKGROUND_SAMPLING: Sampling = { spacingSeconds: 0.3, budgetBytes: 1.5e9, candidates: 200 };
/** Of each video, only the start is read: many places teach more than a long look at one. */
const LONGEST_SECONDS = 12;
/** Each recording is searched for mistakes in this many of its moments. */
const SEARCHED_MOMENTS = 8;
const MISTAKEN_PRESENCE = 0.15;
const FILMED = { width: 480, height: 360, frameRateHz: 15, seconds: 2 };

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

/** For each recording that has some, the candidates that the patch network does not firmly reject. */
export async function mistakenCandidates(
  footage: readonly Footage[],
  model: TrackerModel,
  seed: number,
): Promise<Clutter[][]> {
  const easel = new Easel(model.sensor, footage);
  const random = new Random(seed);
  const mistakes: Clutter[][] = [];
  for (const { moments } of footage) {
    const places = random
      .shuffled(moments)
      .slice(0, SEARCHED_MOMENTS)
      .flatMap((moment) =>
        moment.clutter.map((candidate) => ({
          moment,
          spot: { ...candidate, level: levelForCandidate(candidate, model.sensor) },
        })),
      );
    if (places.length === 0) continue;
    const batch = new PatchBatch(places.length, model.sensor);
    places.forEach(({ moment, spot }, row) => {
      const step = 2 ** spot.level;
      const reference = easel.read(
        random,
        spot.polarity,
        moment,
        new Lens(easel.snap(moment, spot, step), step, 0, 1),
        true,
      );
      easel.finish(random, reference !== undefined, batch.row(row));
      batch.feeds.pixelSizes[row] = 1 / step;
    });
    const { classLogits } = await model.patchSession.run(batch.feeds);
    const presenceAt = (row: number): number =>
      1 - softmax([...classLogits.subarray(row * PATCH_CLASSES, (row + 1) * PATCH_CLASSES)])[CLUTTER]!;
    mistakes.push(places.filter((_, row) => presenceAt(row) > MISTAKEN_PRESENCE));
  }
  return mistakes.filter(({ length }) => length > 0);
}
