import { complexFft } from './fft.js';
import { Workspace } from './workspace.js';

/** Few enough to stay in the processor's nearest cache. */
const NUMBERS_AT_ONCE = 4096;

/**
 * The power of I/Q in `bins` bins, from the lowest frequency to the highest, for frame after frame. Frames have a Hann
 * window and overlap by half. White noise reads as its power.
 */
export function stftPower(samples: Float32Array, bins: number): Float32Array {
  const frameCount = Math.max(0, Math.floor(samples.length / bins) - 1);
  const framesAtOnce = Math.ceil(NUMBERS_AT_ONCE / (2 * bins));
  const space = Workspace.borrow();
  const allocate = (count: number): number => space.allocate(4 * count);
  const [window, staged, frames] = [
    allocate(2 * bins),
    allocate((framesAtOnce + 1) * bins),
    allocate(2 * framesAtOnce * bins),
  ];
  for (let place = 0; place < bins; place++) {
    // Turning every other sample over moves 0 Hz to the middle bin.
    const weight = ((place % 2 ? -1 : 1) * Math.sin((Math.PI * place) / bins) ** 2) / Math.sqrt(0.375 * bins);
    space.view(window + 8 * place, 2).fill(weight);
  }
  const power = new Float32Array(frameCount * bins);
  for (let first = 0; first < frameCount; first += framesAtOnce) {
    const count = Math.min(framesAtOnce, frameCount - first);
    space.floats.set(samples.subarray(first * bins, (first + count + 1) * bins), staged / 4);
    space.kernels.windowFrames(staged, window, frames, 2 * bins, bins, count);
    complexFft(space.view(frames, 2 * count * bins), bins, 'forward');
    space.kernels.powers(frames, count * bins);
    power.set(space.view(frames, count * bins), first * bins);
  }
  space.giveBack();
  return power;
}
