// Runs the same pipeline as `detect` over labelled recordings, and scores what it finds.

import { readCameraModel } from '../../camera/model.js';
import { recipeNamed } from '../../camera/recipes.js';
import { InputError } from '../../core/errors.js';
import type { CameraSensor, Detection } from '../../core/evidence.js';
import { detectAll, type Summary } from '../../pipeline/index.js';
import { modelPathsOf } from '../../pipeline/models.js';
import { openVideo } from '../../sources/video.js';
import type { LabelledRecording } from '../datasets/recording.js';
import { firstDroneFrame } from './incidents.js';
import { type DetectionScores, type ScoredRecording, scoreDetections } from './score.js';
import { colourTraining, separateUnseen } from './unseen.js';

/** Average precision needs the weak detections too. */
export const LOWEST_SCORE = 0.01;
export const RESAMPLES = 1000;

export interface EvaluateOptions {
  /** For pictures. Unless given, that of the model, or else thermal. */
  readonly sensor?: CameraSensor | undefined;
  /** A model file to use instead of the shipped one. */
  readonly model?: string;
  /** Likewise, for a colour camera's whole-frame and close-look networks. */
  readonly colourModels?: readonly string[] | undefined;
  readonly recipe?: string;
  /** How many recordings are read at once. The default is one for each core. */
  readonly jobs?: number;
  /** Called at the start and as each recording ends. */
  readonly onProgress?: (doneCount: number, totalCount: number) => void;
  readonly signal?: AbortSignal;
}

export interface SplitEvaluation {
  /** `undefined` where the dataset has no splits. */
  readonly split: string | undefined;
  readonly recordings: readonly ScoredRecording[];
  readonly scores: DetectionScores;
}

export interface CameraEvaluation {
  /** The names of the recordings that the model was trained on. */
  readonly leftOut: readonly string[];
  /** Never pooled: a figure for known places would hide the one for new places. */
  readonly splits: readonly SplitEvaluation[];
}

/** Throws if any recording cannot be read, as figures for the rest would pass for the whole. */
export async function evaluateCamera(
  recordings: readonly LabelledRecording[],
  options: EvaluateOptions = {},
): Promise<CameraEvaluation> {
  const model = await readCameraModel(options.model, options.sensor);
  const paths = await modelPathsOf({ modelPath: options.colourModels, sensor: model.sensor });
  const usesColour = model.sensor === 'visible' && recipeNamed(options.recipe).useColourNetworks;
  const trainedOn = [...model.metadata.trainedOn, ...(usesColour ? await colourTraining(paths) : [])];
  const { unseen, seen } = await separateUnseen(recordings, trainedOn, options.signal);
  requireLabelledFrame(unseen);
  const results = await detectIn(unseen, { ...options, sensor: model.sensor });
  const splits: SplitEvaluation[] = [];
  for (const split of [...new Set(unseen.map((recording) => recording.split))].sort()) {
    const scored: ScoredRecording[] = [];
    for (const recording of unseen) {
      if (recording.split === split) scored.push(await joined(recording, results.get(recording.path)!, options.signal));
    }
    splits.push({ split, recordings: scored, scores: scoreDetections(scored, { resamples: RESAMPLES }) });
  }
  return { leftOut: seen.map(({ name }) => name), splits };
}

export function requireLabelledFrame(recordings: readonly LabelledRecording[]): void {
  if (recordings.every(({ labels, droneFree }) => labels.size === 0 && !droneFree)) {
    const others = recordings.length > 1 ? ', nor has any other recording to evaluate' : '';
    throw new InputError(`${recordings[0]!.path}: has no labelled frame${others}, so there is nothing to score`);
  }
}

interface Result {
  readonly detections: Detection[];
  summary?: Summary;
}

/** By path. */
async function detectIn(
  recordings: readonly LabelledRecording[],
  { sensor, model, colourModels = [], recipe, jobs, onProgress, signal }: EvaluateOptions,
): Promise<Map<string, Result>> {
  const results = new Map(recordings.map(({ path }): [string, Result] => [path, { detections: [] }]));
  const settings = {
    modelPath: [model ?? [], colourModels].flat(),
    recipe,
    jobs,
    signal,
    minScore: LOWEST_SCORE,
    sensor,
    soundtrack: false,
  } as const;
  let doneCount = 0;
  onProgress?.(doneCount, results.size);
  for (const frameRateHz of new Set(recordings.map((recording) => recording.frameRateHz))) {
    const paths = recordings.filter((recording) => recording.frameRateHz === frameRateHz).map(({ path }) => path);
    for await (const record of detectAll(paths, { ...settings, frameRateHz })) {
      if (record.type === 'error') throw new InputError(record.message);
      if (record.type === 'detection') results.get(record.source)!.detections.push(record);
      if (record.type === 'summary') {
        results.get(record.source)!.summary = record;
        onProgress?.(++doneCount, results.size);
      }
    }
  }
  return results;
}

async function joined(
  recording: LabelledRecording,
  { detections, summary }: Result,
  signal: AbortSignal | undefined,
): Promise<ScoredRecording> {
  const [frameCount, incidents] = [summary!.frameCount!, summary!.incidents];
  const beyond = [...recording.labels.keys()].find((frame) => frame >= frameCount);
  if (beyond !== undefined) {
    throw new InputError(`${recording.path}: has ${frameCount} frames, but its labels go on to frame ${beyond + 1}`);
  }
  // Labelled stills are scored as "drone or not", and not as clips.
  if (frameCount === 1) return { ...recording, detections, isStill: true, ...(recording.droneFree && { incidents }) };
  return { ...recording, detections, incidents, droneInViewSeconds: await droneInViewSeconds(recording, signal) };
}

async function droneInViewSeconds(
  { path, labels, frameRateHz }: LabelledRecording,
  signal: AbortSignal | undefined,
): Promise<number | undefined> {
  const first = firstDroneFrame(labels);
  if (first === undefined || first === 0) return first;
  for await (const frame of await openVideo(path, { frameRateHz, signal })) {
    if (frame.index === first) return frame.timeSeconds;
  }
  return undefined;
}
