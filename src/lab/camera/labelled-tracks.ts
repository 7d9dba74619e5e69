// Runs the tracker over labelled recordings and says what each track really was.
import { type Crop, Reel } from '../../camera/close-up.js';
import type { TrackerModel } from '../../camera/model.js';
import { CLUTTER } from '../../camera/network-shapes.js';
import { levelForBox } from '../../camera/patch.js';
import { RECIPES } from '../../camera/recipes.js';
import { SENSOR_TRAITS } from '../../camera/sensors.js';
import type { Sighting } from '../../camera/sighting.js';
import type { Track } from '../../camera/track.js';
import { Tracker } from '../../camera/tracker.js';
import { centreOf, contains, distanceBetween, intersectionOverUnion } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraSensor } from '../../core/evidence.js';
import { mean } from '../../core/numbers.js';
import type { Clutter } from './examples.js';
import type { LabelledFrame } from './labelled-frames.js';
import type { Footage } from './moments.js';

export interface LabelledTrack {
  readonly recording: string;
  /** An index of `CAMERA_CLASSES`, or `CLUTTER`. */
  readonly classIndex: number;
  readonly sightings: readonly Sighting[];
  /** For a camera that takes close-ups. */
  readonly crops: readonly Crop[];
}

/** The patch network answers in every frame, since training feeds on its mistakes. */
const TRAINING_RECIPE = RECIPES['no-blob-following'];
const LEAST_OVERLAP = 0.15;
const AGREEING_SHARE = 0.7;
/** A minute's worth: a long track shows little that is new. */
const MOST_CROPS = 600;

/** Leaves out tracks that are partly one thing and partly another. */
export async function labelledTracks(
  recording: string,
  frames: Iterable<LabelledFrame> | AsyncIterable<LabelledFrame>,
  model: TrackerModel,
): Promise<LabelledTrack[]> {
  let tracker: Tracker | undefined;
  const found = new Map<Track, { sightings: Sighting[]; classes: number[]; reel: Reel }>();
  for await (const frame of frames) {
    tracker ??= new Tracker(model, TRAINING_RECIPE, frame);
    const { views, sighted } = await tracker.advance(frame);
    for (const track of sighted) {
      if (!found.has(track)) found.set(track, { sightings: [], classes: [], reel: new Reel(MOST_CROPS) });
      const { sightings, classes, reel } = found.get(track)!;
      sightings.push(track.last);
      if (SENSOR_TRAITS[model.sensor].takesCloseUps) reel.record(views, track.last);
      const label = frame.labels?.find(({ box }) => intersectionOverUnion(box, track.last.box) > LEAST_OVERLAP);
      if (label) classes.push(CAMERA_CLASSES.indexOf(label.class));
      else if (frame.labels && !frame.ignored?.some((box) => contains(box, centreOf(track.last.box))))
        classes.push(CLUTTER);
    }
  }
  tracker?.close();
  return [...found.values()].flatMap(({ sightings, classes, reel }) => {
    const classIndex = [...new Set(classes)].find(
      (one) => classes.filter((other) => other === one).length >= AGREEING_SHARE * classes.length,
    );
    return classIndex === undefined ? [] : [{ recording, classIndex, sightings, crops: reel.crops }];
  });
}

/** Leaves out clutter that looks like a target nobody labelled. */
export function withoutStrays(tracks: readonly LabelledTrack[]): LabelledTrack[] {
  return tracks.filter(({ classIndex, sightings }) => classIndex !== CLUTTER || !looksLikeFlight(sightings));
}

function looksLikeFlight(sightings: readonly Sighting[]): boolean {
  return (
    mean(sightings.map(({ presence }) => presence)) > 0.9 &&
    distanceBetween(sightings[0]!.position, sightings.at(-1)!.position) > 20
  );
}

/** Where the tracks that were clutter passed through the moments held for training. */
export function mistakesIn(
  footage: readonly Footage[],
  tracks: readonly LabelledTrack[],
  sensor: CameraSensor,
): Clutter[][] {
  const wrong = tracks.filter(({ classIndex }) => classIndex === CLUTTER);
  const mistakes = footage.map(({ name, moments }) => {
    const momentAt = new Map(moments.map((moment) => [moment.timeSeconds, moment]));
    return wrong
      .filter(({ recording }) => recording === name)
      .flatMap(({ sightings }) => sightings)
      .flatMap(({ timeSeconds, box, polarity }) => {
        const moment = momentAt.get(timeSeconds);
        return moment ? [{ moment, spot: { ...centreOf(box), level: levelForBox(box, sensor), polarity } }] : [];
      });
  });
  return mistakes.filter(({ length }) => length > 0);
}
