// Short spectra of several channels at the same moments, and the phases between the channels.
import { complexFft, realFft } from '../fft.js';
import type { Ring } from './ring.js';

/** By channel and then by frame: the real and imaginary part of each bin. */
export type Spectra = readonly (readonly Float32Array[])[];

/** A bin that is purer than this counts for no more, so that one loud tone cannot outvote a band. */
const MOST_COHERENCE = 0.9;

export function pairsOf(channelCount: number): [number, number][] {
  const channels = [...Array(channelCount).keys()];
  return channels.flatMap((first) => channels.slice(first + 1).map((second): [number, number] => [first, second]));
}

/** Under a Hann window. `starts` and `length` count samples. */
export function spectraOf(
  rings: readonly Ring[],
  starts: readonly number[],
  length: number,
  kind: 'real' | 'complex',
): Spectra {
  const width = kind === 'real' ? 1 : 2;
  const size = width * length;
  const window = new Float32Array(size).map((_, at) => Math.sin((Math.PI * Math.floor(at / width)) / length) ** 2);
  return rings.map((ring) => {
    const all = new Float32Array(starts.length * size);
    const frames = starts.map((start, index) => {
      const frame = all.subarray(index * size, (index + 1) * size);
      ring.read(width * start, frame);
      for (let at = 0; at < size; at++) frame[at]! *= window[at]!;
      return frame;
    });
    (kind === 'real' ? realFft : complexFft)(all, length, 'forward');
    return frames;
  });
}

export function powerOf(frames: readonly Float32Array[], bins: readonly number[]): number {
  let power = 0;
  for (const frame of frames) for (const bin of bins) power += frame[2 * bin]! ** 2 + frame[2 * bin + 1]! ** 2;
  return power;
}

/**
 * How far each pair's first channel leads its second in these bins, as a real and an imaginary part. The size is the
 * trust that the phase deserves, which follows from the pair's coherence (the weighting of Hannan and Thomson).
 */
export function leadsOf(spectra: Spectra, bins: readonly number[]): Float64Array {
  const powers = spectra.map((frames) => powerOf(frames, bins));
  // Noise alone shows about half of this.
  const chanceCoherence = 2 / (spectra[0]!.length * bins.length);
  const leads = new Float64Array(spectra.length * (spectra.length - 1));
  for (let first = 0, at = 0; first < spectra.length; first++) {
    for (let second = first + 1; second < spectra.length; second++, at += 2) {
      let real = 0;
      let imaginary = 0;
      for (let frame = 0; frame < spectra[first]!.length; frame++) {
        const a = spectra[first]![frame]!;
        const b = spectra[second]![frame]!;
        for (const bin of bins) {
          real += a[2 * bin]! * b[2 * bin]! + a[2 * bin + 1]! * b[2 * bin + 1]!;
          imaginary += a[2 * bin + 1]! * b[2 * bin]! - a[2 * bin]! * b[2 * bin + 1]!;
        }
      }
      const square = real ** 2 + imaginary ** 2;
      const coherence = Math.min(MOST_COHERENCE, square / (powers[first]! * powers[second]!));
      if (!(coherence > chanceCoherence)) continue;
      const scale = (coherence - chanceCoherence) / (1 - coherence) / Math.sqrt(square);
      leads[at] = real * scale;
      leads[at + 1] = imaginary * scale;
    }
  }
  return leads;
}
