// The camera's networks, described once for training and for export.
import { CAMERA_CLASSES, type CameraSensor } from '../core/evidence.js';
import {
  add,
  batchNorm,
  conv,
  dense,
  dropout,
  flatten,
  type Graph,
  l2Normalise,
  lastStep,
  lstm,
  mul,
  relu,
  slice,
  type Value,
} from '../nn/index.js';
import { CLOSE_UP } from './close-up.js';
import {
  APPEARANCE_SIZE,
  CLUTTER,
  CREDIBILITY_FEATURES,
  MOTION_FEATURES,
  PATCH_CLASSES,
  POSITION_SIZE,
  TRAJECTORY_LENGTH,
} from './network-shapes.js';
import { PATCH_SHAPE, PATCH_SIDE } from './patch.js';
import { SENSOR_TRAITS } from './sensors.js';

function layer(input: Value, name: string, channels: number, stride: number): Value {
  return batchNorm(conv(input, name, { channels, kernel: 3, stride, bias: false }), `${name}.norm`);
}

/** From a 32x32 picture to a vector. */
function trunk(pictures: Value, name: string): Value {
  const fine = relu(layer(pictures, `${name}.stem`, 16, 2));
  let middle = relu(layer(fine, `${name}.down1`, 32, 2));
  middle = relu(add(middle, layer(middle, `${name}.block1`, 32, 1)));
  const coarse = relu(layer(middle, `${name}.down2`, 64, 2));
  return flatten(relu(add(coarse, layer(coarse, `${name}.block2`, 64, 1))));
}

export function patchNetwork(
  graph: Graph,
  sensor: CameraSensor,
): Record<'classLogits' | 'boxes' | 'appearances', Value> {
  const coarse = trunk(graph.input('patches', PATCH_SHAPE), 'patch');
  // A blob is a far dot at the finest level but something near at a coarse one, and a box's slack is in full-size pixels.
  const scale = graph.input('pixelSizes', [1]);
  const seen = dense(dropout(coarse, 0.1), 'patch.features', 96);
  const features = relu(add(seen, dense(scale, 'patch.level', 96, { gain: 0.3 })));
  const setting = SENSOR_TRAITS[sensor].seesSurroundings ? withSurroundings(graph, features) : undefined;
  const boxFeatures = relu(add(dense(setting ?? features, 'patch.extent', 32), dense(scale, 'patch.scale', 32)));
  let classLogits = dense(features, 'patch.class', PATCH_CLASSES, { gain: 0.1 });
  if (setting) {
    // The surroundings would give the class away, so they have a say only in whether it is clutter.
    const onlyClutter = Float32Array.from({ length: PATCH_CLASSES }, (_, index) => Number(index === CLUTTER));
    const doubt = dense(setting, 'patch.doubt', 1, { gain: 0.1 });
    classLogits = add(classLogits, mul(doubt, graph.constant(onlyClutter, [1, PATCH_CLASSES])));
  }
  return {
    classLogits,
    boxes: dense(boxFeatures, 'patch.corners', 4, { gain: 0.02 }),
    appearances: l2Normalise(dense(features, 'patch.appearance', APPEARANCE_SIZE)),
  };
}

function withSurroundings(graph: Graph, features: Value): Value {
  let around = graph.input('surroundings', [1, PATCH_SIDE, PATCH_SIDE]);
  for (const [depth, channels] of [8, 16, 32].entries())
    around = relu(layer(around, `patch.around${depth}`, channels, 2));
  return relu(add(dense(flatten(around), 'patch.around', 96), dense(features, 'patch.setting', 96)));
}

/** Class logits from the newest frame of a close-up, and from all its frames. */
export function closeUpOpinions(graph: Graph): Record<'shape' | 'movement', Value> {
  const frames = graph.input('closeUps', [CLOSE_UP.frames, CLOSE_UP.side, CLOSE_UP.side]);
  const magnification = graph.input('magnifications', [1]);
  const opinion = (seen: Value, name: string): Value => {
    const features = dense(dropout(trunk(seen, name), 0.2), `${name}.features`, 96);
    const scaled = relu(add(features, dense(magnification, `${name}.scale`, 96)));
    return dense(scaled, `${name}.class`, CAMERA_CLASSES.length, { gain: 0.1 });
  };
  return { shape: opinion(slice(frames, 1, 0, 1), 'closeUp.shape'), movement: opinion(frames, 'closeUp.movement') };
}

export function closeUpNetwork(graph: Graph): Record<'closeUpLogits', Value> {
  const { shape, movement } = closeUpOpinions(graph);
  return { closeUpLogits: mul(add(shape, movement), 0.5) };
}

const TRAJECTORY_UNITS = 128;

/** STREAM's short-term trajectory encoder. Its codes have length 1, so a dot product is the cosine match. */
export function trajectoryCode(trajectories: Value): Value {
  const first = dropout(lstm(trajectories, 'stream.lstm1', TRAJECTORY_UNITS), 0.3);
  return l2Normalise(lastStep(lstm(first, 'stream.lstm2', TRAJECTORY_UNITS)));
}

export function measurementCode(measurements: Value): Value {
  const hidden = relu(dense(measurements, 'stream.hidden', 64));
  return l2Normalise(relu(dense(hidden, 'stream.measurement', TRAJECTORY_UNITS)));
}

export function streamNetworks(graph: Graph): Record<'trajectoryCodes' | 'measurementCodes', Value> {
  return {
    trajectoryCodes: trajectoryCode(graph.input('trajectories', [TRAJECTORY_LENGTH, POSITION_SIZE])),
    measurementCodes: measurementCode(graph.input('measurements', [POSITION_SIZE])),
  };
}

function smallNetwork(input: Value, name: string, outputs: number): Value {
  const hidden = relu(dense(batchNorm(input, `${name}.norm`), `${name}.hidden`, 48));
  return dense(dropout(hidden, 0.1), `${name}.logits`, outputs, { gain: 0.1 });
}

/** What a track is, from how it moves and changes shape, and whether it is a target at all. */
export function trackNetworks(graph: Graph): Record<'motionLogits' | 'targetLogits', Value> {
  return {
    motionLogits: smallNetwork(graph.input('motion', [MOTION_FEATURES]), 'track.motion', CAMERA_CLASSES.length),
    targetLogits: smallNetwork(graph.input('credibility', [CREDIBILITY_FEATURES]), 'track.target', 1),
  };
}
