// Seconds of sound to train on.
import { TONES } from '../../acoustic/features.js';
import { quantile } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { loudnessOf, SOUND_CLASSES, type SoundClass } from '../../core/sound.js';
import { LogMel } from '../../dsp/log-mel.js';
import { LOOK_ALIKES, SURROUNDINGS } from '../simulation/sound/look-alikes.js';
import { propagate, record } from '../simulation/sound/path.js';
import { helicopter, multirotor } from '../simulation/sound/rotors.js';
import { mixIn, Synthesiser } from '../simulation/sound/synthesis.js';
import type { SoundLibrary } from './library.js';

export interface Example {
  readonly class: SoundClass;
  readonly samples: Float32Array;
}

const CLASS_DRAWS: readonly SoundClass[] = [
  ...Array(6).fill('drone'),
  ...Array(3).fill('helicopter'),
  ...Array(11).fill('background'),
];
const REAL_SHARE: Readonly<Record<SoundClass, number>> = { drone: 0.3, helicopter: 0.75, background: 0.5 };
/** Real sounds are played up to this many times faster or slower. A helicopter's pitch says what it is. */
const SPEED_RANGE: Readonly<Record<SoundClass, number>> = { drone: 2, helicopter: 1.2, background: 2 };
const QUIET = 1e-4;
const LOUDEST_BEHIND_DB = 18;
const COARSE = { ...TONES, length: 512, hop: 512, bands: 12, lowHz: 100, highHz: 5000 };
const coarseMel = new LogMel(COARSE);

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
  if (!isReal || random.chance(0.7)) {
    const around = (): Float32Array =>
      library.background.length > 0 && random.chance(0.65) ? real('background') : random.pick(SURROUNDINGS)(synth);
    const behind = random.chance(0.25) ? mixIn(around(), around(), random.uniform(-10, 10)) : around();
    // A real recording has a background of its own already.
    mixBehind(samples, behind, random.uniform(isReal ? -2 : -6, 20));
  }
  return { class: name, samples: record(samples, random) };
}

/**
 * Leaves the source `clearDb` or more above the background in half of the bands. By loudness alone, a hiss would drown
 * it, which teaches that noise is a drone, and a rumble would never be as strong as real wind.
 */
export function mixBehind(source: Float32Array, behind: Float32Array, clearDb: number): void {
  const [sourceDb, behindDb] = [spectrumOf(source), spectrumOf(behind)];
  const leadsDb = sourceDb.map((level, band) => level - behindDb[band]!);
  mixIn(source, behind, Math.min(LOUDEST_BEHIND_DB, quantile(leadsDb, 0.5) - clearDb));
}

/** Each band's mean level, over the whole sound's. */
function spectrumOf(sound: Float32Array): number[] {
  const levels = coarseMel.compute(sound);
  const means = Array<number>(COARSE.bands).fill(-20 * Math.log10(loudnessOf(sound) || 1));
  for (let at = 0; at < levels.length; at++) means[at % COARSE.bands]! += (levels[at]! * COARSE.bands) / levels.length;
  return means;
}

/** So many samples, played at `speed`. Quiet stretches are passed over, since the detector does not classify silence. */
export function excerpt(
  recordings: readonly Float32Array[],
  count: number,
  speed: number,
  random: Random,
): Float32Array {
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
