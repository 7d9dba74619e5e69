// Each gives the logits of the sound classes for one second.
import { SOUND_CLASSES } from '../core/sound.js';
import {
  batchNorm,
  type ConvOptions,
  concat,
  conv,
  dense,
  dropout,
  flatten,
  type Graph,
  maxPool,
  mean,
  relu,
  type Value,
} from '../nn/index.js';
import { BEAT_FRAMES, BEATS, IMAGE_SIDE, TONE_FRAMES, TONE_PLANES, TONES } from './features.js';

export function publishedNetwork(graph: Graph): Value {
  let x = graph.input('image', [1, IMAGE_SIDE, IMAGE_SIDE]);
  for (const channels of [32, 64, 128]) x = relu(maxPool(conv(x, `block${channels}`, { channels })));
  return dense(relu(dense(flatten(x), 'hidden', 512)), 'classes', SOUND_CLASSES.length, { gain: 0.1 });
}

/** Kernels and strides are [time, frequency]. */
const TONE_LAYERS: readonly ConvOptions[] = [
  { channels: 16, kernel: [3, 5], stride: [2, 2] },
  { channels: 32, kernel: [3, 3], stride: [2, 1] },
  { channels: 48, kernel: [3, 3], stride: [2, 2] },
];
/** After time has been averaged away, these look across the harmonics. */
const COMB_LAYERS: readonly ConvOptions[] = [
  { channels: 64, kernel: [1, 5], stride: [1, 2] },
  { channels: 64, kernel: [1, 5], stride: [1, 2] },
  { channels: 64, kernel: [1, 5], stride: [1, 2] },
];
const BEAT_LAYERS: readonly ConvOptions[] = [
  { channels: 24, kernel: [1, 7], stride: [1, 2] },
  { channels: 24, kernel: [1, 5], stride: [1, 2] },
  { channels: 32, kernel: [1, 5], stride: [1, 2] },
];

export function defaultNetwork(graph: Graph): Value {
  const tones = stack(graph.input('tones', [TONE_PLANES, TONE_FRAMES, TONES.bands]), 'tones', TONE_LAYERS);
  const combs = stack(mean(tones, [2], { keepAxes: true }), 'combs', COMB_LAYERS);
  const beats = stack(graph.input('beats', [BEATS.bands, 1, BEAT_FRAMES]), 'beats', BEAT_LAYERS);
  const both = concat([flatten(combs), mean(beats, [2, 3])]);
  return dense(relu(dense(dropout(both, 0.1), 'hidden', 64)), 'classes', SOUND_CLASSES.length, { gain: 0.1 });
}

function stack(input: Value, name: string, layers: readonly ConvOptions[]): Value {
  return layers.reduce(
    (x, layer, depth) => relu(batchNorm(conv(x, `${name}${depth}`, { ...layer, bias: false }), `${name}${depth}.norm`)),
    input,
  );
}
