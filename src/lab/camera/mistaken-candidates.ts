// Finds hard examples among the clutter held for training, at a small part of the cost of tracking.
import type { TrackerModel } from '../../camera/model.js';
import { CLUTTER, PATCH_CLASSES } from '../../camera/network-shapes.js';
import { levelForCandidate, PatchBatch } from '../../camera/patch.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { softmax } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import { Easel } from './easel.js';
import type { Clutter } from './examples.js';
import { Lens } from './layers.js';
import type { Footage } from './moments.js';

/** Each recording is searched for mistakes in this many of its moments. */
const SEARCHED_MOMENTS = 12;
const MISTAKEN_PRESENCE = 0.15;
/** Labelled recordings hold real birds that nobody labelled. */
const STRAY_BIRD_SCORE = 0.5;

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
    const isMistake = ({ moment }: Clutter, row: number): boolean => {
      const scores = softmax([...classLogits.subarray(row * PATCH_CLASSES, (row + 1) * PATCH_CLASSES)]);
      const isStrayBird = moment.labels.length > 0 && scores[CAMERA_CLASSES.indexOf('bird')]! > STRAY_BIRD_SCORE;
      return 1 - scores[CLUTTER]! > MISTAKEN_PRESENCE && !isStrayBird;
    };
    mistakes.push(places.filter(isMistake));
  }
  return mistakes.filter(({ length }) => length > 0);
}
