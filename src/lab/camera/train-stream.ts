// Trains STREAM's trajectory encoder and measurement network to tell a track's true next position from decoys.
import { POSITION_SIZE, TRAJECTORY_LENGTH } from '../../camera/network-shapes.js';
import { measurementCode, trajectoryCode } from '../../camera/networks.js';
import { encodeTrajectory, type Fix } from '../../camera/trajectory.js';
import { centreOf, distanceBetween, type Point } from '../../core/box.js';
import type { Random } from '../../core/random.js';
import {
  type Batch,
  concat,
  type Graph,
  mul,
  reshape,
  softmaxCrossEntropy,
  sum,
  train,
  type Value,
  type Weights,
} from '../../nn/index.js';
import type { LabelledRecording } from '../datasets/recording.js';
import type { StageOptions } from './train-patches.js';

const BATCH = 128;
/** The true position first, then the decoys. */
const CHOICES = 4;
const SHARPNESS = 12;
const LONGEST_GAP_FRAMES = 30;
/** A path holds enough frames for a trajectory at a third of the rate, and the longest gap after it. */
const PATH_FRAMES = 3 * TRAJECTORY_LENGTH + LONGEST_GAP_FRAMES;

export function trainStream(recordings: readonly LabelledRecording[], options: StageOptions): Promise<Weights> {
  const paths = recordings.flatMap(labelledPaths);
  return train({
    ...options,
    loss,
    batch: (_, random) => drawBatch(paths, random),
    batchSize: BATCH,
    learningRate: 0.001,
  });
}

function loss(graph: Graph): Record<string, Value> {
  const trajectory = trajectoryCode(graph.input('trajectories', [TRAJECTORY_LENGTH, POSITION_SIZE]));
  const matches = Array.from({ length: CHOICES }, (_, choice) =>
    reshape(sum(mul(trajectory, measurementCode(graph.input(`choice${choice}`, [POSITION_SIZE]))), [1]), [1]),
  );
  return { match: softmaxCrossEntropy(mul(concat(matches), SHARPNESS), graph.input('truth', [CHOICES])) };
}

/** Runs of consecutive frames that hold one target each. */
function labelledPaths({ labels }: LabelledRecording): Point[][] {
  const paths: Point[][] = [[]];
  let previousFrame = -1;
  for (const [frame, found] of [...labels].sort(([a], [b]) => a - b)) {
    if (frame !== previousFrame + 1 || found.length !== 1) paths.push([]);
    if (found.length === 1) paths.at(-1)!.push(centreOf(found[0]!.box));
    previousFrame = frame;
  }
  return paths.filter(({ length }) => length >= PATH_FRAMES);
}

/** Labelled flights are mostly gentle, so these add hovering, dashes and sharp turns. */
function simulatedPath(random: Random): Point[] {
  let [x, y, heading, speed, turn] = [0, 0, 0, random.logUniform(0.05, 12), random.normal(0, 0.03)];
  return Array.from({ length: PATH_FRAMES }, () => {
    if (random.chance(0.03)) turn = random.normal(0, 0.2);
    if (random.chance(0.01)) heading += random.normal(0, 1.5);
    heading += turn;
    turn *= 0.95;
    speed *= Math.exp(random.normal(0, 0.05));
    x += speed * Math.cos(heading);
    y += speed * Math.sin(heading);
    return { x, y };
  });
}

function drawBatch(paths: readonly Point[][], random: Random): Batch {
  const rows = Array.from({ length: BATCH }, () => {
    const path = paths.length > 0 && random.chance(0.6) ? random.pick(paths) : simulatedPath(random);
    const [start, stride] = [random.integer(path.length - PATH_FRAMES + 1), random.pick([1, 1, 2, 3])];
    const [zoom, radians] = [random.logUniform(0.7, 3), random.uniform(0, 2 * Math.PI)];
    const [cos, sin] = [zoom * Math.cos(radians), zoom * Math.sin(radians)];
    const fixAt = (frame: number, errorPixels = 0.4): Fix => {
      const { x, y } = path[start + frame]!;
      const position = {
        x: random.normal(x * cos - y * sin, errorPixels),
        y: random.normal(x * sin + y * cos, errorPixels),
      };
      return { position, timeSeconds: frame / 30 };
    };
    const length = random.chance(0.85) ? TRAJECTORY_LENGTH : 1 + random.integer(TRAJECTORY_LENGTH);
    const history = Array.from({ length }, (_, index) => fixAt(index * stride));
    const lastFrame = (length - 1) * stride;
    const nextFrame = lastFrame + (random.chance(0.7) ? stride : 1 + random.integer(LONGEST_GAP_FRAMES));
    const truth = fixAt(nextFrame);
    const reach = 3 + distanceBetween(truth.position, history.at(-1)!.position);
    const decoys = Array.from({ length: CHOICES - 1 }, () => ({
      ...fixAt(lastFrame, reach * random.uniform(0.7, 3)),
      timeSeconds: truth.timeSeconds,
    }));
    const { positions, encode } = encodeTrajectory(history);
    return { positions, choices: [truth, ...decoys].map(encode) };
  });
  const choices = Array.from({ length: CHOICES }, (_, choice) => [
    `choice${choice}`,
    Float32Array.from(rows.flatMap((row) => row.choices[choice]!)),
  ]);
  return {
    trajectories: Float32Array.from(rows.flatMap(({ positions }) => positions)),
    truth: Float32Array.from({ length: BATCH * CHOICES }, (_, at) => Number(at % CHOICES === 0)),
    ...Object.fromEntries(choices),
  };
}
