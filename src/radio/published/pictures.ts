// Square grey pictures of STFT frames. Frequency rises to the right. Levels are in dB over the receiver's own noise, so
// its gain does not show.
import { clamp } from '../../core/numbers.js';

export const PICTURE_KINDS = ['spectrogram', 'persistence'] as const;
export type PictureKind = (typeof PICTURE_KINDS)[number];

/** For each column of a picture, its power over the noise in frame after frame. Empty where no receiver listened. */
export type Columns = readonly Float32Array[];

const SPECTROGRAM_DB = [-10, 40] as const;
const PERSISTENCE_DB = [-20, 45] as const;

function placeIn([lowDb, highDb]: readonly [number, number], power: number): number {
  return clamp((10 * Math.log10(power) - lowDb) / (highDb - lowDb), 0, 1);
}

/** Time runs down, and brightness is power. */
export function spectrogram(columns: Columns): Uint8Array {
  const size = columns.length;
  const picture = new Uint8Array(size * size);
  for (const [column, powers] of columns.entries()) {
    for (let row = 0; row < size && powers.length > 0; row++) {
      const first = Math.floor((row * powers.length) / size);
      const end = Math.max(first + 1, Math.floor(((row + 1) * powers.length) / size));
      let total = 0;
      for (let frame = first; frame < end; frame++) total += powers[frame]!;
      picture[row * size + column] = Math.round(255 * placeIn(SPECTROGRAM_DB, total / (end - first)));
    }
  }
  return picture;
}

/** Power rises upwards, and brightness is the logarithm of how often a frequency had that power. */
export function persistenceSpectrum(columns: Columns): Uint8Array {
  const size = columns.length;
  const picture = new Uint8Array(size * size);
  for (const [column, powers] of columns.entries()) {
    const counts = new Uint32Array(size);
    for (const power of powers) counts[Math.round((size - 1) * (1 - placeIn(PERSISTENCE_DB, power)))]!++;
    for (let row = 0; row < size && powers.length > 0; row++) {
      // White is a tenth of the time within one dB.
      const sharePerDb = (counts[row]! / powers.length) * (size / (PERSISTENCE_DB[1] - PERSISTENCE_DB[0]));
      picture[row * size + column] = Math.round(255 * Math.min(1, Math.log1p(500 * sharePerDb) / Math.log1p(50)));
    }
  }
  return picture;
}
