// Simulated sound at 16 kHz.
import { Random } from '../../src/core/random.js';
import { loudnessOf } from '../../src/core/sound.js';
import { weather } from '../../src/lab/simulation/sound/look-alikes.js';
import { multirotor } from '../../src/lab/simulation/sound/rotors.js';
import { mixIn, Synthesiser } from '../../src/lab/simulation/sound/synthesis.js';
import { ffmpeg } from '../sources/media.js';

export const RATE_HZ = 16_000;

const levelled = (sound) => {
  const gain = 0.05 / loudnessOf(sound);
  return sound.map((sample) => sample * gain);
};

export const wind = (seconds, seed = 1) => levelled(weather(new Synthesiser(new Random(seed), seconds)));
export const drone = (seconds, seed = 1) =>
  levelled(mixIn(multirotor(new Synthesiser(new Random(seed), seconds), 5700), wind(seconds), -15));
export const silence = (seconds) => new Float32Array(seconds * RATE_HZ);
export const joined = (...parts) => Float32Array.from(parts.flatMap((part) => [...part]));

export function saveSound(path, samples, args = []) {
  return ffmpeg(['-f', 'f32le', '-ar', `${RATE_HZ}`, '-i', '-', ...args], path, new Uint8Array(samples.buffer));
}
