import { InputError } from '../core/errors.js';
import { PUBLISHED_GAMMA } from '../fusion/weighted-average.js';
import { holdsSounds, loadSounds } from '../lab/datasets/index.js';
import { holdsRadio } from '../lab/datasets/radio.js';
import { describeScores } from '../lab/evaluation/camera-report.js';
import { describePairs, scoreConstructedPairs } from '../lab/evaluation/constructed-pairs.js';
import { type EvaluateOptions, evaluateCamera } from '../lab/evaluation/evaluate-camera.js';
import { evaluateNetwork } from '../lab/evaluation/evaluate-network.js';
import { evaluateSound } from '../lab/evaluation/evaluate-sound.js';
import {
  figuresJson,
  jsonWithNulls,
  prepareResultFolder,
  splitTitle,
  writeResults,
} from '../lab/evaluation/result-files.js';
import { describeSoundScores } from '../lab/evaluation/sound-scores.js';
import { readModel } from '../nn/model.js';
import { loadCameraDataset } from './camera-dataset.js';
import type { EvaluateFlags } from './evaluate.js';
import { sayLeftOut } from './evaluation-text.js';
import { interruptibly } from './interruption.js';
import { ProgressLine, printText } from './progress-line.js';
import { meansSimulatedRadio } from './simulated-radio.js';

export async function runEvaluation(dataset: string, flags: EvaluateFlags): Promise<void> {
  if (flags.pairWith === undefined && (flags.gamma || flags.soundModel)) {
    throw new InputError('--gamma and --sound-model go with --pair-with');
  }
  if (meansSimulatedRadio([dataset], flags)) {
    return (await import('./run-simulated-radio.js')).evaluateOnSimulatedRadio(flags);
  }
  if (!flags.sensor && !flags.droneFree && holdsRadio(dataset)) {
    return (await import('./run-published-radio.js')).evaluatePublishedRadio(dataset, flags);
  }
  await (!flags.sensor && !flags.droneFree && holdsSounds(dataset) ? onSound : onPictures)(dataset, flags);
}

async function onSound(dataset: string, flags: EvaluateFlags): Promise<void> {
  const { model, recipe, jobs, json } = flags;
  if (flags.pairWith !== undefined)
    throw new InputError(`${dataset}: holds sound; name the videos first, and this after --pair-with`);
  if (flags.out !== undefined)
    throw new InputError('--out writes boxes and their plot; for sound, save what --json prints');
  const sounds = loadSounds(dataset, flags);
  await interruptibly(async (signal) => {
    const { splits, leftOut } = await withProgress((onProgress) =>
      evaluateSound(sounds, { model, recipe, jobs, onProgress, signal }),
    );
    sayLeftOut(leftOut, sounds.length, json);
    for (const { split, recordings, scores } of splits) {
      if (json)
        console.log(
          jsonWithNulls({
            type: 'evaluation',
            sensor: 'audio',
            split,
            recordings: recordings.length,
            leftOut,
            ...scores,
          }),
        );
      else
        printText(`\n== ${splitTitle(split)} (recordings: ${recordings.length}) ==\n\n${describeSoundScores(scores)}`);
    }
  });
}

async function onPictures(dataset: string, flags: EvaluateFlags): Promise<void> {
  const { model, recipe, jobs, json, out, pairWith, soundModel, gamma = [PUBLISHED_GAMMA] } = flags;
  const kind = model && (await readModel(model)).metadata.kind;
  if (kind === 'rf-visual-fusion')
    return (await import('./run-published-fusion.js')).evaluatePublishedFusion(dataset, model!, flags);
  if (kind === 'close-look')
    throw new InputError(`${model}: a close-look model only helps a tracker; give it as --colour-model`);
  const isAlone = kind === 'whole-frame' || kind === 'classifier';
  const { recordings, sensor } = await (isAlone
    ? loadCameraDataset(dataset, { ...flags, sensor: 'visible' }, undefined)
    : loadCameraDataset(dataset, flags, model));
  const sounds = pairWith === undefined ? undefined : loadSounds(pairWith, { classes: flags.classes });
  if (out !== undefined) {
    await prepareResultFolder(out, new Set(recordings.map(({ split }) => split)), model ? [dataset, model] : [dataset]);
  }

  await interruptibly(async (signal) => {
    const heard =
      sounds &&
      (await withProgress((onProgress) => evaluateSound(sounds, { model: soundModel, jobs, onProgress, signal })));
    const evaluation = await withProgress((onProgress) =>
      isAlone
        ? evaluateNetwork(recordings, model!, { onProgress, signal })
        : evaluateCamera(recordings, {
            sensor,
            model,
            colourModels: flags.colourModel,
            recipe,
            jobs,
            onProgress,
            signal,
          }),
    );
    const { splits, leftOut } = evaluation;
    sayLeftOut(leftOut, recordings.length, json);
    for (const result of splits) {
      const { split, recordings: scored, scores } = result;
      const frames = kind === 'classifier' ? '' : `, labelled frames: ${scores.labelledFrames}`;
      const heading = `== ${splitTitle(split)} (recordings: ${scored.length}${frames}) ==`;
      if (json) console.log(figuresJson(result, leftOut));
      else printText(`\n${heading}\n\n${describeScores(scores)}`);
      if (!heard) continue;
      // Sound of the same split, so that gamma can be tuned on one split and measured on another.
      const partners =
        heard.splits.find((each) => each.split === split)?.recordings ??
        heard.splits.flatMap((each) => each.recordings);
      const rows = scoreConstructedPairs(scored, partners, gamma);
      if (json) console.log(jsonWithNulls({ type: 'constructed-pairs', split, rows }));
      else printText(`\n${describePairs(rows)}`);
    }
    if (out === undefined) return;
    await writeResults(out, evaluation);
    (json ? console.error : console.log)(`\nWrote the results to ${out}.`);
  });
}

function withProgress<T>(work: (onProgress: EvaluateOptions['onProgress']) => Promise<T>): Promise<T> {
  const line = new ProgressLine();
  return work((done, total) => line.show(`${done} of ${total} recordings done`)).finally(() => line.clear());
}
