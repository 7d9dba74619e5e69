// Seconds of sound to train on.
import type { Random } from '../../core/random.js';
import { loudnessOf, SOUND_CLASSES, type SoundClass } from '../../core/sound.js';
import { LOOK_ALIKES, weather } from '../simulation/sound/look-alikes.js';
import { propagate, record } from '../simulation/sound/path.js';
import { helicopter, multirotor } from '../simulation/sound/rotors.js';
import { mixIn, Synthesiser } from '../simulation/sound/synthesis.js';
import type { SoundLibrary } from './library.js';

export interface Example {
  readonly class: SoundClass;
  readonly samples: Float32Array;
}

const CLASS_DRAWS: readonly SoundClass[] = [
  ...Array(7).fill('drone'),
  ...Array(3).fill('helicopter'),
  ...Array(10).fill('background'),
];
const REAL_SHARE: Readonly<Record<SoundClass, number>> = { drone: 0.3, helicopter: 0.75, background: 0.5 };
/** Real sounds are played up to this many times faster or slower. A helicopter's pitch says what it is. */
const SPEED_RANGE: Readonly<Record<SoundClass, number>> = { drone: 2, helicopter: 1.2, background: 1.7 };
const QUIET = 1e-4;

/** A second from a real recording, just as it is. The classes come up equally often. */
export function plainExample(library: SoundLibrary, rateHz: number, random: Random): Example {
  const name = random.pick(SOUND_CLASSES.filter((each) => library[each].length > 0));
  return { class: name, samples: excerpt(library[name], rateHz, 1, random) };
}

/** A real or simulated source over a background. Whatever is done to the mixture is done to every class alike. */
export function mixedExample(library: SoundLibrary, random: Random, seconds = 1): Example {
  const name = random.pick(CLASS_DRAWS);
  const synth = new Synthesiser(random, seconds);
  const real = (kind: SoundClass): Float32Array => {
    const reach = random.chance(0.3) ? 1.03 : SPEED_RANGE[kind];
    return excerpt(library[kind], synth.length, random.logUniform(1 / reach, reach), random);
  };
  const isReal = library[name].length > 0 && random.chance(REAL_SHARE[name]);
  const simulate = { drone: multirotor, helicopter, background: random.pick(LOOK_ALIKES) }[name];
  const samples = isReal ? real(name) : simulate(synth);
  // Two recordings together make a drone that nobody has, with more rotors.
  if (isReal && name === 'drone' && random.chance(0.2)) mixIn(samples, real(name), random.uniform(-8, 0));
  if (!isReal || random.chance(0.35)) propagate(samples, synth);
  if (!isReal || random.chance(0.6)) {
    const behind = library.background.length > 0 && random.chance(0.75) ? real('background') : weather(synth);
    // A real recording has a background of its own already. A source that was drowned would teach that noise is a drone.
    mixIn(samples, behind, random.uniform(-25, isReal ? -3 : 5));
  }
  return { class: name, samples: record(samples, random) };
}

/** So many samples, played at `speed`. Quiet stretches are passed over, since the detector does not classify silence. */
function excerpt(recordings: readonly Float32Array[], count: number, speed: number, random: Random): Float32Array {
  // The longer of two, so that a long recording is heard more often without drowning out the short ones.
  const [one, other] = [random.pick(recordings), random.pick(recordings)];
  const recording = one.length >= other.length ? one : other;
  const stride = Math.min(speed, recording.length / count);
  const span = Math.floor(stride * count);
  let stretch = recording;
  for (let tries = 0; tries < 5; tries++) {
    const start = random.integer(recording.length - span + 1);
    stretch = recording.subarray(start, start + span);
    if (loudnessOf(stretch) > QUIET) break;
  }
  return stride === 1 ? stretch.slice() : resample(stretch, stride, count);
}

/** By cubic interpolation. */
function resample(stretch: Float32Array, stride: number, count: number): Float32Array {
  const out = new Float32Array(count);
  const last = stretch.length - 3;
  for (let at = 0; at < count; at++) {
    const place = Math.min(last, 1 + at * stride);
    const index = place | 0;
    const share = place - index;
    const a = stretch[index - 1]!;
    const b = stretch[index]!;
    const c = stretch[index + 1]!;
    const d = stretch[index + 2]!;
    out[at] = b + 0.5 * share * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)));
  }
  return out;
}
