// The thermal training recipe, from labelled recordings to one model file.
import { createHash } from 'node:crypto';

import { join } from 'node:path';
import { readCameraModel, startTrackerModel } from '../../camera/model.js';
import { patchNetwork, streamNetworks, trackNetworks } from '../../camera/networks.js';
import { PREPROCESSING } from '../../camera/patch.js';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES, type CameraSensor } from '../../core/evidence.js';
import { exportModel, type Graph, type ModelMetadata, parseModel, type Value, type Weights } from '../../nn/index.js';
import { fingerprint, type LabelledRecording } from '../datasets/index.js';
import type { TrainingOptions } from '../training.js';
import { ExampleMaker } from './examples.js';
import { framesOf } from './labelled-frames.js';
import { type LabelledTrack, labelledTracks, mistakesIn } from './labelled-tracks.js';
import { loadFootage } from './moments.js';
import { simulatedTracks } from './simulated-tracks.js';
import { type StageOptions, trainPatches } from './train-patches.js';
import { trainStream } from './train-stream.js';
import { coversEveryClass, trainTracks } from './train-tracks.js';

const STEPS = 25_000;
const FINE_TUNING_STEPS = 2000;
/** Shares of the steps. After each round but the last, the tracker's false tracks become hard examples. */
const ROUNDS = [0.1, 0.2, 0.7];
const MOST_STREAM_STEPS = 1500;
const MOST_TRACK_STEPS = 2500;

export interface CameraTrainingOptions extends TrainingOptions {
  /** Unless given, that of the model to fine-tune, or else thermal. */
  readonly sensor?: CameraSensor | undefined;
}

/** Returns the bytes of an ONNX file. */
export async function trainCamera(
  recordings: readonly LabelledRecording[],
  options: CameraTrainingOptions = {},
): Promise<Uint8Array> {
  if (!recordings.some(({ labels }) => [...labels.values()].some(({ length }) => length > 0))) {
    throw new InputError('the training recordings have no labelled target');
  }
  const { from, seed = 1, threads = 1, checkpointFolder, steps = from ? FINE_TUNING_STEPS : STEPS } = options;
  const report = (stage: string, done: number, total: number, loss?: number): void => {
    options.signal?.throwIfAborted();
    options.onProgress?.({ stage, done, total, loss });
  };
  const base = from === undefined ? undefined : await readCameraModel(from, options.sensor);
  const sensor = options.sensor ?? base?.sensor ?? 'thermal';
  const trainedOn = [];
  const data = createHash('sha256');
  for (const recording of recordings) {
    trainedOn.push({ name: recording.name, sha256: await fingerprint(recording) });
    data.update(JSON.stringify([trainedOn.at(-1), [...recording.labels]]));
  }
  const dataFingerprint = data.digest('hex');
  const footage = await loadFootage(recordings, (done) => report('reading', done, recordings.length));

  let weights: Weights = base?.weights() ?? new Map();
  const run = async (
    stage: string,
    stageSteps: number,
    work: (stageOptions: StageOptions) => Promise<Weights>,
    stageSeed = seed,
  ): Promise<void> => {
    const trained = await work({
      steps: Math.max(1, Math.round(stageSteps)),
      seed: stageSeed,
      threads,
      initial: weights,
      fingerprint: dataFingerprint,
      checkpointPath: checkpointFolder && join(checkpointFolder, stage.replaceAll(' ', '-')),
      onProgress: ({ step, steps: total, loss }) => report(stage, step, total, loss),
    });
    weights = new Map([...weights, ...trained]);
  };
  const metadata: ModelMetadata = {
    kind: sensor,
    recipe: base ? 'fine-tuned' : 'default',
    classes: CAMERA_CLASSES,
    preprocessing: PREPROCESSING,
    settings: { steps, seed },
    trainedOn: [...(base?.metadata.trainedOn ?? []), ...trainedOn],
  };

  if (!base) await run('trajectories', Math.min(steps, MOST_STREAM_STEPS), (stage) => trainStream(recordings, stage));
  const tracks: LabelledTrack[] = [];
  let simulated: LabelledTrack[] = [];
  for (const [round, share] of ROUNDS.entries()) {
    const maker = new ExampleMaker(footage, mistakesIn(footage, tracks));
    await run(
      `patches ${round + 1}`,
      share * steps,
      (stage) => trainPatches(maker, base ? 0.0004 : 0.004, stage),
      seed + 1000 * round,
    );
    if (round === ROUNDS.length - 1) break;
    const model = await startTrackerModel(parseModel(exportModel({ networks: trackerNetworks, weights, metadata })));
    try {
      for (const [done, recording] of recordings.entries()) {
        report(`tracking ${round + 1}`, done, recordings.length);
        for (const track of await labelledTracks(recording.name, framesOf(recording), model)) tracks.push(track);
      }
      if (round === ROUNDS.length - 2)
        simulated = await simulatedTracks(model, seed, Math.ceil(Math.min(steps, MOST_TRACK_STEPS) / 20));
    } finally {
      await model.release();
    }
  }

  let lent: ModelMetadata['trainedOn'] = [];
  if (coversEveryClass(tracks))
    await run('tracks', Math.min(steps, MOST_TRACK_STEPS), (stage) =>
      trainTracks(tracks, simulated, base ? 0.001 : 0.01, stage),
    );
  else if (!base) {
    // Stills, or footage that lacks a class, cannot teach the track networks, so the shipped ones stand in.
    const shipped = await readCameraModel(undefined, sensor);
    weights = new Map([...shipped.weights(), ...weights]);
    lent = shipped.metadata.trainedOn;
  }
  const networks = (graph: Graph): Record<string, Value> => ({ ...trackerNetworks(graph), ...trackNetworks(graph) });
  return exportModel({ networks, weights, metadata: { ...metadata, trainedOn: [...lent, ...metadata.trainedOn] } });
}

function trackerNetworks(graph: Graph): Record<string, Value> {
  return { ...patchNetwork(graph), ...streamNetworks(graph) };
}
