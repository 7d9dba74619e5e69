// A still as a hand-held camera would have filmed it: shake, roll, a pan and sensor noise.
import { clamp, sum } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import type { SimulatedFrame, SkyScene } from './flight.js';

const NOISE_LEVELS = 1;
/** As shares of the frame's width, and in radians. */
const SHAKE = 0.004;
const PAN_PER_SECOND = 0.04;
const ROLL_RADIANS = 0.005;

export interface Still {
  readonly width: number;
  readonly height: number;
  readonly pixels: ArrayLike<number>;
}

/** Films a part of the still, pixel for pixel; a small still is enlarged to leave room for the movement. */
export function* filmByHand(
  still: Still,
  { width, height, frameRateHz, seconds, seed }: Omit<SkyScene, 'flights'>,
): Generator<SimulatedFrame, void> {
  const random = new Random(seed);
  const step = Math.min(1, (0.85 * still.width) / width, (0.85 * still.height) / height);
  const somewhere = (whole: number, seen: number): number =>
    whole / 2 + random.uniform(-0.5, 0.5) * Math.max(0, whole - (seen * step) / 0.85);
  const start = { x: somewhere(still.width, width), y: somewhere(still.height, height) };
  const pan = random.pick([0, 1, -1]) * Math.min(PAN_PER_SECOND, 0.12 / seconds) * width;
  const [shakeX, shakeY, roll] = [tremor(random), tremor(random), tremor(random)];
  const noise = Float32Array.from({ length: 8 * width }, () => random.normal(0, NOISE_LEVELS));
  const source = still.pixels;
  for (let index = 0; index < seconds * frameRateHz; index++) {
    const timeSeconds = index / frameRateHz;
    const centreX = start.x + step * (pan * (timeSeconds - seconds / 2) + SHAKE * width * shakeX(timeSeconds));
    const centreY = start.y + step * SHAKE * width * shakeY(timeSeconds);
    const radians = ROLL_RADIANS * roll(timeSeconds);
    const [cos, sin] = [step * Math.cos(radians), step * Math.sin(radians)];
    const pixels = new Uint8ClampedArray(width * height);
    for (let row = 0, at = 0; row < height; row++) {
      const noiseStart = random.integer(noise.length - width);
      for (let column = 0; column < width; column++, at++) {
        const across = column - width / 2;
        const down = row - height / 2;
        const x = clamp(centreX + across * cos - down * sin, 0, still.width - 1.001);
        const y = clamp(centreY + across * sin + down * cos, 0, still.height - 1.001);
        const top = (y | 0) * still.width + (x | 0);
        const bottom = top + still.width;
        const upper = source[top]! + (x - (x | 0)) * (source[top + 1]! - source[top]!);
        const lower = source[bottom]! + (x - (x | 0)) * (source[bottom + 1]! - source[bottom]!);
        pixels[at] = upper + (y - (y | 0)) * (lower - upper) + noise[noiseStart + column]!;
      }
    }
    yield { index, timeSeconds, width, height, pixels: new Uint8Array(pixels.buffer), labels: [] };
  }
}

/** A slow sway with quicker, smaller shakes on it, about 1 high. */
function tremor(random: Random): (timeSeconds: number) => number {
  const waves = [0.4, 1.3, 4].map((hz) => ({ hz: hz * random.uniform(0.7, 1.4), phase: random.uniform(0, 7) }));
  return (time) => sum(waves.map(({ hz, phase }) => Math.sin(2 * Math.PI * hz * time + phase) * Math.sqrt(0.5 / hz)));
}
