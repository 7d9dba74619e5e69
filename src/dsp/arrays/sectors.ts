// A burst's direction from its strength in directional antennas that face different ways.
import { compassDegrees, turnDegrees } from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import type { RadioBurst } from '../../core/evidence.js';
import { dot, softmax, sum } from '../../core/numbers.js';
import type { BurstSpectra } from './burst-samples.js';
import { powerOf } from './spectra.js';

export interface Sectors {
  readonly antennas: readonly { readonly azimuthDegrees: number; readonly gainDb: number }[];
  readonly beamwidthDegrees: number;
  readonly frontToBackDb: number;
}

/** How far a real antenna is taken to stray from the pattern: in its beam, and for each dB that it is down. */
const PATTERN_DEVIATION = { db: 1, perDb: 0.1 };
/** As a share of the noise, which is known only through the burst's SNR. */
const NOISE_DEVIATION = 0.3;
const DB_PER_NEPER = 10 / Math.LN10;
/** Strengths that miss every direction by more than this many variances are not from one transmitter. */
const WORST_MISFIT = 9;
const AZIMUTHS = Array.from({ length: 360 }, (_, degrees) => degrees);

/** The usual model of a sector antenna: a parabola in dB, down to the level of its back lobe. */
export function lossDb({ beamwidthDegrees, frontToBackDb }: Sectors, offAxisDegrees: number): number {
  return Math.min(frontToBackDb, 12 * (offAxisDegrees / beamwidthDegrees) ** 2);
}

/** Weighs every azimuth by how well it explains the strengths, so a gap between beams shows as a wide deviation. */
export function sectorDirectionOf(
  sectors: Sectors,
  { spectra, bins }: BurstSpectra,
  { channel, snrDb }: Pick<RadioBurst, 'channel' | 'snrDb'>,
): Direction | undefined {
  const { antennas } = sectors;
  const band = bins.map(({ bin }) => bin);
  const powers = spectra.map((frames, at) => powerOf(frames, band) / 10 ** (antennas[at]!.gainDb / 10));
  const noise = Math.min(powers[channel]! / (1 + 10 ** (snrDb / 10)), ...powers);
  if (!(noise > 0)) return undefined;
  const signals = powers.map((power) => Math.max(power - noise, NOISE_DEVIATION * noise));
  const fits = AZIMUTHS.map((azimuth) => {
    const losses = antennas.map((antenna) => lossDb(sectors, turnDegrees(antenna.azimuthDegrees, azimuth)));
    const weights = losses.map((loss, at) => {
      const noiseDb = (DB_PER_NEPER * NOISE_DEVIATION * noise) / signals[at]!;
      return 1 / (PATTERN_DEVIATION.db ** 2 + (PATTERN_DEVIATION.perDb * loss) ** 2 + noiseDb ** 2);
    });
    const levelsDb = losses.map((loss, at) => DB_PER_NEPER * Math.log(signals[at]!) + loss);
    const levelDb = dot(weights, levelsDb) / sum(weights);
    return sum(levelsDb.map((each, at) => weights[at]! * (each - levelDb) ** 2));
  });
  const bestFit = Math.min(...fits);
  const misfit = bestFit / (antennas.length - 2);
  if (misfit > WORST_MISFIT) return undefined;
  const chances = softmax(fits.map((fit) => -fit / 2 / Math.max(1, misfit)));
  const best = fits.indexOf(bestFit);
  const turns = AZIMUTHS.map((azimuth) => turnDegrees(best, azimuth));
  const meanTurn = dot(chances, turns);
  return {
    azimuthDegrees: compassDegrees(best + meanTurn),
    elevationDegrees: undefined,
    deviationDegrees: Math.sqrt(sum(turns.map((turn, at) => chances[at]! * (turn - meanTurn) ** 2))),
  };
}
