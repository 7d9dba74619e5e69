// What happens to a sound between its source and the file. Everything works in place.
import type { Random } from '../../../core/random.js';
import { loudnessOf } from '../../../core/sound.js';
import { realFft } from '../../../dsp/fft.js';
import { gainOf, mixIn, RATE_HZ, type Synthesiser, swell } from './synthesis.js';

const SOUND_METRES_PER_SECOND = 343;
const CODEC_BLOCK = 512;
const CODEC_WINDOW = Float32Array.from({ length: CODEC_BLOCK }, (_, n) =>
  Math.sin((Math.PI * (n + 0.5)) / CODEC_BLOCK),
);

/** Falls by 6 dB an octave below `lowHz` and above `highHz`. */
export function bandPass(sound: Float32Array, lowHz: number, highHz: number): Float32Array {
  const slowRate = 1 - Math.exp((-2 * Math.PI * lowHz) / RATE_HZ);
  const fastRate = 1 - Math.exp((-2 * Math.PI * highHz) / RATE_HZ);
  let slow = 0;
  let fast = 0;
  for (let at = 0; at < sound.length; at++) {
    fast = fast * (1 - fastRate) + fastRate * sound[at]!;
    slow = slow * (1 - slowRate) + slowRate * fast;
    sound[at] = fast - slow;
  }
  return sound;
}

/** Raises or lowers the band around `centreHz`; a higher `sharpness` (the Q) makes it narrower. */
export function resonate(sound: Float32Array, centreHz: number, sharpness: number, gainDb: number): Float32Array {
  const angle = (2 * Math.PI * centreHz) / RATE_HZ;
  const [width, height] = [Math.sin(angle) / (2 * sharpness), gainOf(gainDb / 2)];
  const scale = 1 / (1 + width / height);
  const [b0, b2] = [(1 + width * height) * scale, (1 - width * height) * scale];
  const [a1, a2] = [-2 * Math.cos(angle) * scale, (1 - width / height) * scale];
  let first = 0;
  let second = 0;
  for (let at = 0; at < sound.length; at++) {
    const input = sound[at]!;
    const output = b0 * input + first;
    first = a1 * input + second - a1 * output;
    second = b2 * input - a2 * output;
    sound[at] = output;
  }
  return sound;
}

/** The pitch that is heard, as a share of the true one, while something flies past in a straight line. */
export function doppler(random: Random, topMetresPerSecond: number, seconds: number): (seconds: number) => number {
  const speed = random.uniform(0, topMetresPerSecond);
  const nearestMetres = random.logUniform(0.5, 10) * topMetresPerSecond;
  const nearestSeconds = random.uniform(-4, seconds + 4);
  return (now) => {
    const along = speed * (now - nearestSeconds);
    return 1 / (1 + (speed * along) / Math.sqrt(along ** 2 + nearestMetres ** 2) / SOUND_METRES_PER_SECOND);
  };
}

/** The ground's echo, whose delay drifts as the source moves; then the air's loss of treble, and reverberation. */
export function propagate(sound: Float32Array, synth: Synthesiser): Float32Array {
  const { random } = synth;
  if (random.chance(0.6)) {
    const [delay, strength] = [random.logUniform(4, 150), random.uniform(0.2, 0.9)];
    const drift = (delay * random.uniform(-0.25, 0.25) * random.uniform()) / Math.max(RATE_HZ, sound.length);
    for (let at = sound.length - 1; at > 2 * delay; at--) {
      const place = at - delay - drift * at;
      const before = place | 0;
      sound[at]! += strength * (sound[before]! + (sound[before + 1]! - sound[before]!) * (place - before));
    }
  }
  if (random.chance(0.35)) bandPass(sound, 10, random.logUniform(600, 6000));
  if (random.chance(0.45)) reverberate(sound, synth);
  return sound;
}

/** A room, a street or a wood. It smears one changing pitch into what looks like several. The tail wraps around. */
function reverberate(sound: Float32Array, synth: Synthesiser): void {
  const { random } = synth;
  const length = 2 ** Math.ceil(Math.log2(sound.length));
  const [wet, response] = [new Float32Array(length), new Float32Array(length)];
  const fadeSeconds = random.logUniform(0.03, 0.25);
  wet.set(sound);
  response.set(
    swell(
      synth.noise(),
      synth.curve((seconds) => Math.exp(-seconds / fadeSeconds) + 1e-6),
    ),
  );
  realFft(wet, length, 'forward');
  realFft(response, length, 'forward');
  for (let at = 0; at < length; at += 2) {
    const real = wet[at]! * response[at]! - wet[at + 1]! * response[at + 1]!;
    wet[at + 1] = wet[at]! * response[at + 1]! + wet[at + 1]! * response[at]!;
    wet[at] = real;
  }
  realFft(wet, length, 'inverse');
  mixIn(sound, wet, random.uniform(-12, 8));
}

/** A microphone's colour, an overloaded input, and a codec or a low sample rate. */
export function record(sound: Float32Array, random: Random): Float32Array {
  if (random.chance(0.5)) bandPass(sound, random.logUniform(10, 400), random.logUniform(2000, 20_000));
  if (random.chance(0.5)) resonate(sound, random.logUniform(100, 6000), random.uniform(0.4, 2), random.normal(0, 6));
  if (random.chance(0.06)) {
    const limit = loudnessOf(sound) * random.uniform(0.8, 2.5);
    for (let at = 0; at < sound.length; at++) sound[at] = Math.max(-limit, Math.min(limit, sound[at]!));
  }
  if (random.chance(0.2)) {
    const cutoffHz = random.pick([3700, 3900, 5300, random.uniform(3400, 8000), 8000]);
    encode(sound, cutoffHz, random.chance(0.5) ? random.uniform(0.2, 1) : 0);
  }
  return sound;
}

/** As a transform codec does: rounds each band's coefficients in steps of `coarseness` times its level. */
function encode(sound: Float32Array, cutoffHz: number, coarseness: number): void {
  const [source, block, half] = [sound.slice(), new Float32Array(CODEC_BLOCK), CODEC_BLOCK / 2];
  const kept = 2 * Math.round((cutoffHz / RATE_HZ) * CODEC_BLOCK);
  sound.fill(0);
  for (let start = -half; start < sound.length; start += half) {
    const [from, to] = [Math.max(0, -start), Math.min(CODEC_BLOCK, sound.length - start)];
    block.fill(0);
    for (let n = from; n < to; n++) block[n] = source[start + n]! * CODEC_WINDOW[n]!;
    realFft(block, CODEC_BLOCK, 'forward');
    block.fill(0, kept);
    for (let band = 0; coarseness > 0 && band < kept; band += 32) {
      const step = 2 * coarseness * loudnessOf(block.subarray(band, band + 32));
      for (let n = band; step > 0 && n < band + 32; n++) block[n] = Math.round(block[n]! / step) * step;
    }
    realFft(block, CODEC_BLOCK, 'inverse');
    for (let n = from; n < to; n++) sound[start + n]! += (block[n]! * CODEC_WINDOW[n]!) / CODEC_BLOCK;
  }
}
