import { complexFft } from '../../dsp/fft.js';

/**
 * The power in `bins` bins, from the lowest frequency to the highest, for frame after frame. Frames have a Hann window
 * and overlap by half. White noise reads as its power.
 */
export function stftPower(samples: Float32Array, bins: number): Float32Array {
  const frames = Math.max(0, Math.floor(samples.length / bins) - 1);
  // Turning every other sample over moves 0 Hz to the middle bin.
  const window = new Float32Array(2 * bins).map((_, at) => {
    const place = at >> 1;
    return ((place % 2 ? -1 : 1) * Math.sin((Math.PI * place) / bins) ** 2) / Math.sqrt(0.375 * bins);
  });
  const [spectrum, power] = [new Float32Array(2 * bins), new Float32Array(frames * bins)];
  for (let start = 0; start < power.length; start += bins) {
    for (let at = 0; at < spectrum.length; at++) spectrum[at] = samples[start + at]! * window[at]!;
    complexFft(spectrum, bins, 'forward');
    for (let bin = 0; bin < bins; bin++) power[start + bin] = spectrum[2 * bin]! ** 2 + spectrum[2 * bin + 1]! ** 2;
  }
  return power;
}
