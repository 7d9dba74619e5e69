// Sounds as each microphone of an array hears them.
import { type Aim, unitVectorOf, type Vector } from '../../../core/angles.js';
import type { Random } from '../../../core/random.js';
import { loudnessOf } from '../../../core/sound.js';
import { fftLength, realFft } from '../../../dsp/fft.js';
import { gainOf, RATE_HZ } from '../sound/synthesis.js';

/** One way by which a sound arrives. An echo is the same sound again, from further off. */
export interface SoundPath extends Aim {
  readonly sound: Float32Array;
  readonly rangeMetres: number;
  /** Over each microphone's own white noise, across the whole band. */
  readonly snrDb: number;
}

const NOISE_LOUDNESS = 0.003;

/** The wavefronts are spherical. Delays wrap around, as if the sounds repeated. */
export function hearOnArray(
  elements: readonly Vector[],
  paths: readonly SoundPath[],
  random: Random,
  metresPerSecond = 343,
): Float32Array[] {
  const sampleCount = paths[0]!.sound.length;
  const length = fftLength(sampleCount);
  const channels = elements.map(() => new Float32Array(length));
  for (const path of paths) {
    const spectrum = new Float32Array(length).map((_, at) => path.sound[at % sampleCount]!);
    realFft(spectrum, length, 'forward');
    const gain = (NOISE_LOUDNESS * gainOf(path.snrDb)) / loudnessOf(path.sound) / length;
    const place = unitVectorOf(path).map((share) => share * path.rangeMetres);
    for (const [index, channel] of channels.entries()) {
      const metres = Math.hypot(...place.map((along, axis) => along - elements[index]![axis]!));
      const turn = (-2 * Math.PI * RATE_HZ * metres) / metresPerSecond / length;
      for (let bin = 1; bin < length / 2; bin++) {
        const [cosine, sine] = [gain * Math.cos(turn * bin), gain * Math.sin(turn * bin)];
        channel[2 * bin]! += spectrum[2 * bin]! * cosine - spectrum[2 * bin + 1]! * sine;
        channel[2 * bin + 1]! += spectrum[2 * bin]! * sine + spectrum[2 * bin + 1]! * cosine;
      }
    }
  }
  return channels.map((channel) => {
    realFft(channel, length, 'inverse');
    return channel.subarray(0, sampleCount).map((sample) => sample + random.normal(0, NOISE_LOUDNESS));
  });
}
