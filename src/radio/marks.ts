// What a close look at one burst can show. Every threshold is set by what noise gives by chance.
import { type Burst, bandwidthOf, secondsOf } from './burst.js';

type Look = Pick<Burst, 'modulation'>;

/** Noise passes the first in about one burst of 100, and the second in one of 100,000. */
const PREFIX = { faint: 8, clear: 16 };
/** Noise passes the first in about one symbol of 1,000 when it has 73 carriers, and the second in one of 1,000,000 with 601. */
const PILOT = { faint: 12, clear: 21 };
/** Noise passes the first in about one look of 100,000. */
const LINES = { faint: 1.1, clear: 2.5 };
const LOUD_VIDEO = { snrDb: 8, lines: 4 };
/** At no SNR, and at the highest. */
const CHIRP = { faint: 12, clear: 45 };
/** The tone that chirps give, over the rate at which they come. */
const TONE_PER_CHIRP = 4.5;
const CLEAR_WIFI = 9;
const STEADY_PEAKINESS = 1.3;

export type Clarity = 'faint' | 'clear';

export function hasPrefix({ modulation }: Look, clarity: Clarity): boolean {
  return (modulation?.symbols?.prefix.strength ?? 0) > PREFIX[clarity];
}

export function hasPilot(look: Look): boolean {
  return hasPrefix(look, 'faint') && look.modulation!.symbols!.pilot > PILOT.clear;
}

/** DroneID's two pilots have data between them, and no sweep can pass for both. */
export function hasPilotPair(look: Look): boolean {
  const { pilotPair = 0, betweenPilots = 0, isPairSwept } = look.modulation?.symbols ?? {};
  const maySweep = isPairSwept || hasSteadyEnvelope(look);
  return hasPrefix(look, 'faint') && !maySweep && pilotPair > Math.max(PILOT.clear, 2 * betweenPilots);
}

/**
 * Two LTE phones can put their pilots two symbols apart by chance, but they send for whole milliseconds. Wi-Fi over a
 * part of the burst can spoil the prefix, and then the pilots must be all the stronger.
 */
export function hasSurePilotPair(burst: Burst): boolean {
  const fits = burst.isSteady ? bandwidthOf(burst) > 6e6 : secondsOf(burst) < 0.8e-3;
  return (
    fits && hasPilotPair(burst) && (hasPrefix(burst, 'clear') || burst.modulation!.symbols!.pilotPair > 3 * PILOT.clear)
  );
}

/** A controller's burst has a pilot at each end, six symbols apart. An LTE phone's are seven apart. */
export function hasPilotEnds(burst: Burst, clarity: Clarity): boolean {
  const { pilotEnds = 0, pilotPair = 0 } = burst.modulation?.symbols ?? {};
  return (
    bandwidthOf(burst) < 3e6 &&
    secondsOf(burst) < 0.7e-3 &&
    hasPrefix(burst, clarity) &&
    !hasSteadyEnvelope(burst) &&
    pilotEnds > Math.max(PILOT[clarity], 1.7 * pilotPair)
  );
}

/** OFDM's envelope is like noise, but an oven's sweep, which can pass for pilots, keeps its strength. */
function hasSteadyEnvelope({ modulation }: Look): boolean {
  return (modulation?.sweeps?.peakiness ?? Infinity) < STEADY_PEAKINESS;
}

export function hasLines({ modulation }: Look, clarity: Clarity): boolean {
  return (modulation?.lines?.strength ?? 0) > LINES[clarity];
}

/** Loud video has strong lines. Weaker ones in a loud signal are some other rhythm that comes near to the line rate. */
export function hasVideoLines(burst: Burst, clarity: Clarity): boolean {
  return burst.snrDb > LOUD_VIDEO.snrDb
    ? (burst.modulation?.lines?.strength ?? 0) > LOUD_VIDEO.lines
    : hasLines(burst, clarity);
}

/** The preamble of FSK gives a tone too, but a much fainter one than chirps of the same SNR do. */
export function hasChirps({ modulation, snrDb }: Burst): boolean {
  const sweeps = modulation?.sweeps;
  const least = CHIRP.faint + (CHIRP.clear - CHIRP.faint) / (1 + 10 ** (-snrDb / 10)) ** 4;
  return sweeps !== undefined && sweeps.chirp.strength > Math.max(least, 1.5 * sweeps.keying.strength);
}

/** A whole packet has a preamble of eight chirps or so. An oven's sweep, or a piece of a slow packet, has one or two. */
export function hasManyChirps(burst: Burst): boolean {
  return hasChirps(burst) && (burst.modulation!.sweeps!.chirp.rateHz / TONE_PER_CHIRP) * secondsOf(burst) > 8;
}

export function hasWifiSymbols({ modulation }: Look): boolean {
  if (!modulation?.symbols) return false;
  const { wifi, wifiLong, spreading, control } = modulation.symbols;
  return Math.max(wifi.strength, wifiLong.strength, spreading.strength) > CLEAR_WIFI + 2 * control.strength;
}
