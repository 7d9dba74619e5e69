// Scores a whole-frame detector or the drone classifier on its own, picture by picture, with no tracker to help.
import { classifyPicture } from '../../camera/whole-frame/classifier.js';
import { ColourPicture } from '../../camera/whole-frame/colour-picture.js';
import { bestScore, type Find, Finder } from '../../camera/whole-frame/finder.js';
import { type ColourModel, readColourModel } from '../../camera/whole-frame/model.js';
import { CAMERA_CLASSES, type Detection } from '../../core/evidence.js';
import { readModel } from '../../nn/model.js';
import { clipOf, type LabelledFrame } from '../camera/labelled-frames.js';
import type { LabelledRecording } from '../datasets/recording.js';
import {
  type CameraEvaluation,
  type EvaluateOptions,
  LOWEST_SCORE,
  RESAMPLES,
  requireLabelledFrame,
} from './evaluate-camera.js';
import { type ScoredRecording, scoreDetections } from './score.js';
import { separateUnseen } from './unseen.js';

/** Frames closer together than this say nearly the same, and these networks are slow. */
const SPACING_SECONDS = 2;

interface Network {
  find(picture: ColourPicture): Promise<Find[]>;
  release(): Promise<void>;
}

/** Each frame that is scored counts as a still. A classifier's answer is one box about the whole picture. */
export async function evaluateNetwork(
  recordings: readonly LabelledRecording[],
  path: string,
  { onProgress, signal }: Pick<EvaluateOptions, 'onProgress' | 'signal'> = {},
): Promise<CameraEvaluation> {
  const { kind } = (await readModel(path)).metadata;
  const model = await readColourModel(kind === 'classifier' ? kind : 'whole-frame', path);
  const { unseen, seen } = await separateUnseen(recordings, model.metadata.trainedOn, signal);
  requireLabelledFrame(unseen);
  const network = await start(model);
  const stills: (ScoredRecording & Pick<LabelledRecording, 'split'>)[] = [];
  try {
    for (const [done, recording] of unseen.entries()) {
      onProgress?.(done, unseen.length);
      let dueSeconds = 0;
      for await (const frame of clipOf(recording, 'visible').frames()) {
        signal?.throwIfAborted();
        if (frame.timeSeconds < dueSeconds || !(frame.labels || recording.droneFree)) continue;
        dueSeconds = frame.timeSeconds + SPACING_SECONDS;
        stills.push(asStill(recording, frame, await network.find(new ColourPicture(frame))));
      }
    }
  } finally {
    await network.release();
  }
  const splits = [...new Set(stills.map(({ split }) => split))].sort().map((split) => {
    const scored = stills.filter((still) => still.split === split);
    const scores = scoreDetections(scored, { resamples: RESAMPLES });
    // With no labelled frame, the report leaves the boxes out.
    return {
      split,
      recordings: scored,
      scores: kind === 'classifier' ? { ...scoreDetections([]), droneOrNot: scores.droneOrNot } : scores,
    };
  });
  return { leftOut: seen.map(({ name }) => name), splits };
}

async function start(model: ColourModel): Promise<Network> {
  if (model.metadata.kind === 'whole-frame') {
    const finder = await Finder.start(model);
    return { find: (picture) => finder.search(picture), release: () => finder.release() };
  }
  const session = await model.session(['logit']);
  return {
    async find(picture): Promise<Find[]> {
      const score = await classifyPicture(session, picture);
      const box = { x: 0, y: 0, width: picture.width, height: picture.height };
      return [{ box, scores: CAMERA_CLASSES.map((name) => (name === 'drone' ? score : 0)) }];
    },
    release: () => session.release(),
  };
}

function asStill(
  recording: LabelledRecording,
  { index, labels, ignored = [] }: LabelledFrame,
  finds: readonly Find[],
): ScoredRecording & Pick<LabelledRecording, 'split'> {
  const detections = finds.flatMap((find, place) =>
    find.scores.flatMap((score, name): Detection[] => {
      const where = { frame: 0, timeSeconds: 0, track: place + 1, box: find.box };
      const runnerUp = score < bestScore(find);
      return score < LOWEST_SCORE
        ? []
        : [{ type: 'detection', sensor: 'visible', ...where, class: CAMERA_CLASSES[name]!, score, runnerUp }];
    }),
  );
  return {
    ...recording,
    name: index === 0 ? recording.name : `${recording.name}, frame ${index}`,
    labels: new Map(labels ? [[0, labels]] : []),
    ignored: new Map([[0, ignored]]),
    detections,
    isStill: true,
  };
}
