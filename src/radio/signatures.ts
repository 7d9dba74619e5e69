// A network's word is not enough to name a signal: the physical mark of its kind must have been measured too.
import { mean } from '../core/numbers.js';
import { isDroneLink, type RadioKind } from '../core/radio.js';
import { type Beat, BLUETOOTH_SLOT_SECONDS } from './beat.js';
import { type Burst, bandwidthOf, frequencyOf, secondsOf } from './burst.js';
import { type Group, type GroupMeasures, likeliestKind } from './groups.js';
import { hasClearPrefix, hasWifiSymbols } from './modulation.js';

type Signature = (bursts: readonly Burst[], measures: GroupMeasures) => boolean;

/** What the network must give a kind. */
const LEAST_SHARE = { drone: 0.9, other: 0.6 };
/** Noise gives one pilot this strong in about one symbol of 10,000, and the mark is two of them. */
const CLEAR_PILOT = 16;
const FAINT_PREFIX = 8;
const CLEAR_CHIRP = 14;
const CLEAR_LINES = 2.5;
const CLEAR_BEAT = 12;
const SLOWEST_CONTROL_SECONDS = 45e-3;
/** Time-division LTE and phones' uplinks look just like a drone's OFDM, but keep to these bands. */
const CELLULAR_BANDS_HZ = [
  [1700e6, 2395e6],
  [2496e6, 4200e6],
] as const;
const MAINS_HZ = [50, 60, 100, 120];

const countOf = (bursts: readonly Burst[], test: (burst: Burst) => boolean): number => bursts.filter(test).length;
const hasFaintPrefix = ({ modulation }: Burst): boolean => (modulation?.symbols?.prefix.strength ?? 0) > FAINT_PREFIX;
const hasChirps = ({ modulation }: Burst): boolean => (modulation?.sweeps?.chirp.strength ?? 0) > CLEAR_CHIRP;

function hasPilotPair(burst: Burst): boolean {
  const { pilotPair = 0, betweenPilots = 0 } = burst.modulation?.symbols ?? {};
  return hasFaintPrefix(burst) && pilotPair > Math.max(CLEAR_PILOT, 1.5 * betweenPilots);
}

function hasPilotEnds({ modulation }: Burst): boolean {
  return (
    hasClearPrefix(modulation) &&
    modulation!.symbols!.pilotEnds > Math.max(CLEAR_PILOT, 2 * modulation!.symbols!.pilotPair)
  );
}

function isCellular(burst: Burst): boolean {
  return CELLULAR_BANDS_HZ.some(([lowHz, highHz]) => frequencyOf(burst) > lowHz && frequencyOf(burst) < highHz);
}

function isFastBeat(beat: Beat | undefined): beat is Beat {
  return beat !== undefined && beat.evidence > CLEAR_BEAT && beat.periodSeconds < SLOWEST_CONTROL_SECONDS;
}

/** Packets of one size, on a fast clock, on several channels. */
const hopsOnBeat: Signature = (bursts, { beat, channelCount }) =>
  bursts.length >= 8 && channelCount >= 3 && isFastBeat(beat);

/** Bluetooth does that too, but on its own slots, and never under about 0.6 MHz wide. */
const mayBeBluetooth: Signature = (bursts, { beat }) => {
  const slots = beat!.periodSeconds / BLUETOOTH_SLOT_SECONDS;
  const mostHz = mean(bursts.map(({ outline, binHz }) => outline.mostBins * binHz));
  return Math.abs(slots - Math.round(slots)) < 0.001 * slots + 0.005 && mostHz > 0.5e6;
};

const isWithin =
  (lowestHz: number, highestHz: number): Signature =>
  (_, { bandwidthHz }): boolean =>
    bandwidthHz > lowestHz && bandwidthHz < highestHz;

const SIGNATURES: Readonly<Record<RadioKind, Signature>> = {
  droneid: (bursts) => bursts.some((burst) => bandwidthOf(burst) > 2.5e6 && hasPilotPair(burst)),
  'ofdm-video': (bursts) =>
    !bursts.some(isCellular) &&
    countOf(bursts, (burst) => hasClearPrefix(burst.modulation) && !burst.isSteady && secondsOf(burst) > 0.4e-3) >= 3,
  'ofdm-control': (bursts, measures) =>
    !bursts.some(isCellular) &&
    (countOf(bursts, hasPilotEnds) >= 2 || (hopsOnBeat(bursts, measures) && countOf(bursts, hasFaintPrefix) >= 3)),
  'fsk-control': (bursts, measures) =>
    !bursts.some(isCellular) && hopsOnBeat(bursts, measures) && !mayBeBluetooth(bursts, measures),
  // Chirps on a fast clock are rare enough to need fewer hops.
  'lora-control': (bursts, { beat, channelCount }) =>
    bursts.length >= 6 && channelCount >= 2 && isFastBeat(beat) && countOf(bursts, hasChirps) >= 2,
  'fpv-video': (bursts) => bursts.some(({ modulation }) => (modulation?.lines?.strength ?? 0) > CLEAR_LINES),
  wifi: (bursts) => bursts.some(({ modulation }) => hasWifiSymbols(modulation)),
  bluetooth: isWithin(0.5e6, 3e6),
  zigbee: isWithin(1.2e6, 4e6),
  microwave: (_, { beat }) =>
    isFastBeat(beat) && MAINS_HZ.some((mainsHz) => Math.abs(mainsHz * beat.periodSeconds - 1) < 0.02),
  lorawan: (bursts) => bursts.some(hasChirps),
  telemetry: isWithin(0, 3e6),
  lte: (bursts) => bursts.some(({ modulation }) => hasClearPrefix(modulation)),
  carrier: isWithin(0, 0.8e6),
  unknown: () => true,
};

/** What a group is called. A kind that is not sure, or that lacks its mark, is unknown. */
export function verdictOn(
  group: Group,
  measures: GroupMeasures,
  shares: readonly number[],
): { kind: RadioKind; score: number } {
  const [kind, score] = [likeliestKind(shares), Math.max(...shares)];
  const bursts = group.members.map(({ burst }) => burst);
  const stands = score >= LEAST_SHARE[isDroneLink(kind) ? 'drone' : 'other'] && SIGNATURES[kind](bursts, measures);
  return stands ? { kind, score } : { kind: 'unknown', score: shares.at(-1)! };
}
