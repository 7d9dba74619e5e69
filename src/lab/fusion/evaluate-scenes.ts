// Scores whole scenes, from the sensors' input to incidents: constructed ones, or a user's own.
import { CAMERA_SENSORS } from '../../core/evidence.js';
import { Models, modelPathsOf } from '../../pipeline/models.js';
import type { DetectorSettings } from '../../pipeline/types.js';
import { colourTraining, separateUnseen } from '../evaluation/unseen.js';
import { report } from '../training.js';
import type { Footage } from './footage.js';
import { readManifest } from './manifest.js';
import { constructTimelines } from './scenarios.js';
import { type SceneScores, scoreTimelines, type Timeline } from './score-timelines.js';
import { Scripts } from './scripts.js';
import { type TapingOptions, tapeScene } from './takes.js';

export interface SceneEvaluationOptions extends TapingOptions, Pick<DetectorSettings, 'modelPath' | 'sensitivity'> {}

const TIMELINES_FOR_A_SCENARIO = 24;

/** Recordings that any of the models was trained on are left out. */
export function evaluateScenarios(
  footage: Footage,
  {
    count = TIMELINES_FOR_A_SCENARIO,
    seed = 1,
    ...options
  }: SceneEvaluationOptions & { count?: number | undefined; seed?: number | undefined } = {},
): Promise<SceneScores> {
  return scored(options, async (models) => {
    const all = [...CAMERA_SENSORS.map((sensor) => models.camera(sensor)), models.sound(), models.fusion()];
    const trainedOn = [
      ...(await Promise.all(all)).flatMap(({ metadata }) => metadata.trainedOn),
      ...(await colourTraining(await modelPathsOf(options))),
    ];
    const unseen = {
      clips: (await separateUnseen(footage.clips, trainedOn, options.signal)).unseen,
      sounds: (await separateUnseen(footage.sounds, trainedOn, options.signal)).unseen,
    };
    return constructTimelines(unseen, new Scripts(models, options), { ...options, count, seed });
  });
}

export async function evaluateScenes(manifestPath: string, options: SceneEvaluationOptions = {}): Promise<SceneScores> {
  const { sensitivity, signal } = options;
  const scenes = readManifest(manifestPath);
  return scored(options, async (models) => {
    const timelines: Timeline[] = [];
    for (const scene of scenes) {
      timelines.push({
        ...scene,
        parts: await tapeScene(scene.files, models, { ...scene.settings, sensitivity, signal }),
      });
      report(options, { stage: 'scenes', done: timelines.length, total: scenes.length });
    }
    return timelines;
  });
}

async function scored(
  options: SceneEvaluationOptions,
  make: (models: Models) => Promise<Timeline[]>,
): Promise<SceneScores> {
  const models = await Models.open(options);
  try {
    return await scoreTimelines(await make(models), await models.fusion(), options);
  } finally {
    await models.release();
  }
}
