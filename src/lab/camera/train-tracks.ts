// Trains the track networks on stretches of the tracks that the patch network makes of the training recordings.
import { CLUTTER } from '../../camera/network-shapes.js';
import { trackNetworks } from '../../camera/networks.js';
import type { Sighting } from '../../camera/sighting.js';
import { KEPT_SECONDS } from '../../camera/track.js';
import { type TrackFeatures, trackFeatures } from '../../camera/track-features.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import {
  type Batch,
  type Graph,
  sigmoidCrossEntropy,
  softmaxCrossEntropy,
  train,
  type Value,
  type Weights,
} from '../../nn/index.js';
import type { LabelledTrack } from './labelled-tracks.js';
import type { StageOptions } from './train-patches.js';

const BATCH = 96;
/** Keeps motion from ever outvoting a clear shape. */
const SMOOTHING = 0.04;
const FEWEST_TRACKS = 3;
const SHARE_SIMULATED = 0.2;

type Pools = (readonly Sighting[])[][];

/** For each class and for clutter, the tracks that are long enough to judge. */
function byClass(tracks: readonly LabelledTrack[]): Pools {
  return Array.from({ length: CLUTTER + 1 }, (_, index) =>
    tracks
      .filter(({ classIndex, sightings }) => classIndex === index && trackFeatures(sightings))
      .map(({ sightings }) => sightings),
  );
}

/** Without tracks of every kind, the networks would learn that the missing kinds do not exist. */
export function coversEveryClass(tracks: readonly LabelledTrack[]): boolean {
  return byClass(tracks).every(({ length }) => length >= FEWEST_TRACKS);
}

export function trainTracks(
  tracks: readonly LabelledTrack[],
  simulated: readonly LabelledTrack[],
  learningRate: number,
  options: StageOptions,
): Promise<Weights> {
  // A track stands once for each second of it, up to ten.
  const pools = byClass(tracks).map((found) =>
    found.flatMap((sightings) =>
      Array.from({ length: Math.min(10, Math.ceil(secondsOf(sightings))) }, () => sightings),
    ),
  );
  const simulatedPools = byClass(simulated);
  return train({
    ...options,
    loss,
    batch: (_, random) => drawBatch(pools, simulatedPools, random),
    batchSize: BATCH,
    learningRate,
    weightDecay: 0.1,
  });
}

function loss(graph: Graph): Record<string, Value> {
  const { motionLogits, targetLogits } = trackNetworks(graph);
  const isTarget = graph.input('isTarget', []);
  return {
    motion: softmaxCrossEntropy(motionLogits, graph.input('classes', [CAMERA_CLASSES.length]), isTarget),
    target: sigmoidCrossEntropy(targetLogits, isTarget),
  };
}

function drawBatch(real: Pools, simulated: Pools, random: Random): Batch {
  const rows = Array.from({ length: BATCH }, (_, row) => {
    const classIndex = Math.min(CLUTTER, row % 6);
    const isSimulated = classIndex !== CLUTTER && simulated[classIndex]!.length > 0 && random.chance(SHARE_SIMULATED);
    return { classIndex, ...drawStretch((isSimulated ? simulated : real)[classIndex]!, random) };
  });
  const softLabel = (classIndex: number): number[] =>
    CAMERA_CLASSES.map((_, index) => SMOOTHING / CAMERA_CLASSES.length + (index === classIndex ? 1 - SMOOTHING : 0));
  return {
    motion: Float32Array.from(rows.flatMap(({ motion }) => motion)),
    credibility: Float32Array.from(rows.flatMap(({ credibility }) => credibility)),
    classes: Float32Array.from(rows.flatMap(({ classIndex }) => softLabel(classIndex))),
    isTarget: Float32Array.from(rows, ({ classIndex }) => Number(classIndex !== CLUTTER)),
  };
}

function secondsOf(sightings: readonly Sighting[]): number {
  return sightings.at(-1)!.timeSeconds - sightings[0]!.timeSeconds;
}

/** As another camera might have seen it: another lens, pace, gain and steadiness, and a less sure patch network. */
function drawStretch(pool: readonly (readonly Sighting[])[], random: Random): TrackFeatures {
  for (;;) {
    const whole = random.pick(pool);
    const seconds = Math.min(secondsOf(whole), random.logUniform(0.35, 2 * KEPT_SECONDS), KEPT_SECONDS);
    const startSeconds = whole[0]!.timeSeconds + random.uniform(0, secondsOf(whole) - seconds);
    const enlarged = random.chance(0.1) ? random.logUniform(1.3, 2.3) : 1;
    const [zoom, pace, gain] = [
      enlarged * random.logUniform(0.7, 1.5),
      random.logUniform(0.8, 1.25),
      random.logUniform(0.4, 1.6),
    ];
    const shakePixels = random.chance(0.3) ? random.logUniform(0.03, 0.3) : 0;
    const doubt = random.logUniform(1, 8);
    const shake = (): number => shakePixels * random.uniform(-1.7, 1.7);
    const stretch = whole
      .filter(({ timeSeconds }) => timeSeconds >= startSeconds && timeSeconds <= startSeconds + seconds)
      .map((one) => ({
        ...one,
        timeSeconds: one.timeSeconds * pace,
        offset: { x: one.offset.x * zoom, y: one.offset.y * zoom },
        blob: {
          ...one.blob,
          area: one.blob.area * enlarged ** 2,
          centre: { x: one.blob.centre.x * zoom + shake(), y: one.blob.centre.y * zoom + shake() },
        },
        contrastLevels: one.contrastLevels * gain,
        presence: one.presence / (one.presence + (1 - one.presence) * doubt ** (2 * one.presence - 1)),
      }));
    const features = trackFeatures(stretch);
    if (features) return features;
  }
}
