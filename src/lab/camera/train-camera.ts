// A camera's training recipe, from labelled recordings to one model file.
import { createHash } from 'node:crypto';
import { cameraPreprocessing, readCameraModel, startTrackerModel, type TrackerModel } from '../../camera/model.js';
import { closeUpNetwork, patchNetwork, streamNetworks, trackNetworks } from '../../camera/networks.js';
import { preprocessingFor } from '../../camera/patch.js';
import { SENSOR_TRAITS } from '../../camera/sensors.js';
import { CAMERA_CLASSES, type CameraSensor } from '../../core/evidence.js';
import { exportModel, type Graph, type ModelMetadata, parseModel, type Value, type Weights } from '../../nn/index.js';
import { fingerprints } from '../datasets/fingerprint.js';
import type { LabelledRecording } from '../datasets/index.js';
import { requireTargets } from '../datasets/training-part.js';
import type { TrainingOptions } from '../training.js';
import { BACKGROUND_SAMPLING, type Background, backgroundTracks, findBackgrounds } from './backgrounds.js';
import { CloseUpMaker } from './close-up-examples.js';
import { type Clutter, ExampleMaker, type Material } from './examples.js';
import { type Clip, clipOf } from './labelled-frames.js';
import { type LabelledTrack, labelledTracks, mistakesIn, withoutStrays } from './labelled-tracks.js';
import { mistakenCandidates } from './mistaken-candidates.js';
import { type Footage, loadFootage, type Sampling } from './moments.js';
import { PROFILES } from './profiles.js';
import { simulatedTracks } from './simulated-tracks.js';
import { Stages } from './stages.js';
import { trainCloseUps } from './train-close-ups.js';
import { trainPatches } from './train-patches.js';
import { trainStream } from './train-stream.js';
import { coversEveryClass, trainTracks } from './train-tracks.js';

const FINE_TUNING_STEPS = 2000;
/** Shares of the steps. After each round but the last, the network's mistakes become hard examples. */
const ROUNDS = [0.1, 0.2, 0.7];
/** The close-up network's steps, against the patch network's. */
const CLOSE_UP_SHARE = 0.2;
const MOST_STREAM_STEPS = 1500;
const MOST_TRACK_STEPS = 2500;

export interface CameraTrainingOptions extends TrainingOptions {
  /** Unless given, that of the model to fine-tune, or else thermal. */
  readonly sensor?: CameraSensor | undefined;
  /** A folder of pictures and videos with nothing in the air, to learn clutter from. They need no labels. */
  readonly backgrounds?: string | undefined;
}

interface Run {
  readonly sensor: CameraSensor;
  readonly steps: number;
  readonly isFineTuning: boolean;
  readonly stages: Stages;
  readonly metadata: ModelMetadata;
}

interface Library {
  readonly clips: readonly Clip[];
  readonly footage: readonly Footage[];
}

interface Tracks {
  readonly real: LabelledTrack[];
  readonly simulated: LabelledTrack[];
}

/** Returns the bytes of an ONNX file. */
export async function trainCamera(
  recordings: readonly LabelledRecording[],
  options: CameraTrainingOptions = {},
): Promise<Uint8Array> {
  requireTargets(recordings);
  const base = options.from === undefined ? undefined : await readCameraModel(options.from, options.sensor);
  const sensor = options.sensor ?? base?.sensor ?? 'thermal';
  const steps = options.steps ?? (base ? FINE_TUNING_STEPS : PROFILES[sensor].steps);
  const backgrounds = options.backgrounds === undefined ? [] : await findBackgrounds(options.backgrounds, sensor);
  const { trainedOn, dataFingerprint } = await identify([...recordings, ...backgrounds]);
  const stages = new Stages(base?.weights() ?? new Map(), dataFingerprint, options);
  const metadata: ModelMetadata = {
    kind: sensor,
    recipe: base ? 'fine-tuned' : 'default',
    classes: CAMERA_CLASSES,
    preprocessing: preprocessingFor(sensor),
    settings: { steps, seed: stages.seed },
    trainedOn: [...(base?.metadata.trainedOn ?? []), ...trainedOn],
  };
  const run: Run = { sensor, steps, isFineTuning: base !== undefined, stages, metadata };

  const scenery = await read(run, 'reading backgrounds', backgrounds, BACKGROUND_SAMPLING);
  const labelled = await read(
    run,
    'reading',
    recordings.map((one) => clipOf(one, sensor)),
    PROFILES[sensor],
  );
  if (!base)
    await stages.train('trajectories', Math.min(steps, MOST_STREAM_STEPS), (stage) => trainStream(recordings, stage));
  const lentBy = await learnTracks(run, await learnPatches(run, labelled, scenery));
  // A fine-tuning is too short to teach the close-up network to a model that lacks it.
  const hasCloseUps =
    (base?.hasCloseUps ?? SENSOR_TRAITS[sensor].takesCloseUps) && (await learnCloseUps(run, labelled.clips));
  return exportCamera(
    sensor,
    stages.weights,
    { ...metadata, trainedOn: [...lentBy, ...metadata.trainedOn] },
    hasCloseUps,
  );
}

export function exportCamera(
  sensor: CameraSensor,
  weights: Weights,
  metadata: ModelMetadata,
  hasCloseUps: boolean,
): Uint8Array {
  return exportModel({
    networks: (graph) => ({
      ...trackerNetworks(graph, sensor),
      ...trackNetworks(graph),
      ...(hasCloseUps && closeUpNetwork(graph)),
    }),
    weights,
    metadata: { ...metadata, preprocessing: cameraPreprocessing(sensor, hasCloseUps) },
  });
}

async function identify(
  recordings: readonly (LabelledRecording | Background)[],
): Promise<Pick<ModelMetadata, 'trainedOn'> & { dataFingerprint: string }> {
  const trainedOn = await fingerprints(recordings);
  const data = createHash('sha256');
  for (const [place, recording] of recordings.entries()) {
    data.update(JSON.stringify([trainedOn[place], 'labels' in recording ? [...recording.labels] : []]));
  }
  return { trainedOn, dataFingerprint: data.digest('hex') };
}

async function read(
  { sensor, stages }: Run,
  stage: string,
  clips: readonly Clip[],
  sampling: Sampling,
): Promise<Library> {
  return {
    clips,
    footage: await loadFootage(clips, sensor, sampling, (done) => stages.report(stage, done, clips.length)),
  };
}

/** Returns the tracks that the patch network made between its rounds. */
async function learnPatches(run: Run, labelled: Library, scenery: Library): Promise<Tracks> {
  const { sensor, steps, stages } = run;
  const { isTrackedOnce } = PROFILES[sensor];
  const tracks: Tracks = { real: [], simulated: [] };
  const mistaken = new Map<Library, Clutter[][]>();
  const materialOf = (library: Library): Material => ({
    footage: library.footage,
    mistakes: [...(mistaken.get(library) ?? []), ...mistakesIn(library.footage, tracks.real, sensor)],
  });
  for (const [round, share] of ROUNDS.entries()) {
    const maker = new ExampleMaker(sensor, materialOf(labelled), materialOf(scenery));
    await stages.train(
      `patches ${round + 1}`,
      share * steps,
      (stage) => trainPatches(maker, run.isFineTuning ? 0.0004 : 0.004, stage),
      stages.seed + 1000 * round,
    );
    if (round === ROUNDS.length - 1) break;
    const model = await startTracker(run);
    try {
      for (const library of isTrackedOnce ? [labelled, scenery] : [scenery]) {
        const found = await mistakenCandidates(library.footage, model, stages.seed + round);
        mistaken.set(library, [...(mistaken.get(library) ?? []), ...found]);
      }
      if (!isTrackedOnce || round === ROUNDS.length - 2)
        for await (const track of trackAll(run, `tracking ${round + 1}`, model, labelled.clips, scenery))
          tracks.real.push(track);
      if (round === ROUNDS.length - 2) tracks.simulated.push(...(await simulate(run, model)));
    } finally {
      await model.release();
    }
  }
  return tracks;
}

function startTracker({ sensor, stages, metadata }: Run): Promise<TrackerModel> {
  const bytes = exportModel({ networks: (graph) => trackerNetworks(graph, sensor), weights: stages.weights, metadata });
  return startTrackerModel(parseModel(bytes), sensor);
}

function simulate({ stages, steps }: Run, model: TrackerModel): Promise<LabelledTrack[]> {
  return simulatedTracks(model, stages.seed, Math.ceil(Math.min(steps, MOST_TRACK_STEPS) / 20));
}

async function* trackAll(
  { stages }: Run,
  stage: string,
  model: TrackerModel,
  clips: readonly Clip[],
  scenery: Library,
): AsyncGenerator<LabelledTrack, void> {
  const total = clips.length + scenery.footage.length;
  let done = 0;
  for (const clip of clips) {
    stages.report(stage, done++, total);
    yield* withoutStrays(await labelledTracks(clip.name, clip.frames(), model));
  }
  for (const footage of scenery.footage) {
    stages.report(stage, done++, total);
    const clip = scenery.clips.find(({ name }) => name === footage.name)!;
    yield* await backgroundTracks(clip, footage, model, stages.seed + done);
  }
}

/** Returns the recordings behind any weights that had to be borrowed. */
async function learnTracks(run: Run, { real, simulated }: Tracks): Promise<ModelMetadata['trainedOn']> {
  const { stages, isFineTuning } = run;
  if (coversEveryClass(real)) {
    await stages.train('tracks', Math.min(run.steps, MOST_TRACK_STEPS), (stage) =>
      trainTracks(real, simulated, isFineTuning ? 0.001 : 0.01, stage),
    );
  } else if (!isFineTuning) {
    // Stills, or footage that lacks a class, cannot teach the track networks, so the shipped ones stand in.
    const shipped = await readCameraModel(undefined, run.sensor);
    const lent = [...shipped.weights()].filter(([name]) => name.startsWith('track.'));
    stages.weights = new Map([...lent, ...stages.weights]);
    return shipped.metadata.trainedOn;
  }
  return [];
}

/** From the tracks that the finished patch network makes. Says whether there now are weights for it. */
async function learnCloseUps(run: Run, clips: readonly Clip[]): Promise<boolean> {
  const { stages, steps, isFineTuning } = run;
  const model = await startTracker(run);
  let maker: CloseUpMaker;
  try {
    const real: LabelledTrack[] = [];
    for await (const track of trackAll(run, `tracking ${ROUNDS.length}`, model, clips, { clips: [], footage: [] }))
      real.push(track);
    maker = new CloseUpMaker(real, await simulate(run, model));
  } finally {
    await model.release();
  }
  if (maker.classIndexes.length < CAMERA_CLASSES.length) return isFineTuning;
  await stages.train('close-ups', CLOSE_UP_SHARE * steps, (stage) =>
    trainCloseUps(maker, isFineTuning ? 0.0004 : 0.004, stage),
  );
  return true;
}

function trackerNetworks(graph: Graph, sensor: CameraSensor): Record<string, Value> {
  return { ...patchNetwork(graph, sensor), ...streamNetworks(graph) };
}
