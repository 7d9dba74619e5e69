// A network's word is not enough to name a signal: the physical mark of its kind must have been measured too.
import { mean } from '../core/numbers.js';
import { isDroneLink, RADIO_KINDS, type RadioKind } from '../core/radio.js';
import { type Beat, BLUETOOTH_SLOT_SECONDS } from './beat.js';
import { type Burst, bandwidthOf, frequencyOf, secondsOf } from './burst.js';
import { CONTROL_LINKS, type Group, type GroupMeasures, likeliestKind, shareOf } from './groups.js';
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
const CLEAR_SLOTS = 3;
const SLOWEST_CONTROL_SECONDS = 45e-3;
/** Time-division LTE and phones' uplinks look just like a drone's OFDM, but keep to these bands. */
const CELLULAR_BANDS_HZ = [
  [1700e6, 2395e6],
  [2496e6, 4200e6],
] as const;
const MAINS_HZ = [50, 60, 100, 120];

const countOf = (bursts: readonly Burst[], test: (burst: Burst) => boolean): number => bursts.filter(test).length;
const hasFaintPrefix = ({ modulation }: Burst): boolean => (modulation?.symbols?.prefix.strength ?? 0) > FAINT_PREFIX;

/** The preamble of strong FSK gives a tone too, but a much fainter one than its keying does. */
function hasChirps({ modulation }: Burst): boolean {
  const sweeps = modulation?.sweeps;
  return sweeps !== undefined && sweeps.chirp.strength > Math.max(CLEAR_CHIRP, 1.5 * sweeps.keying.strength);
}

/** At least two, and a third of those that were examined. */
function mostlyShow(bursts: readonly Burst[], hasMark: (burst: Burst) => boolean): boolean {
  return countOf(bursts, hasMark) >= Math.max(2, countOf(bursts, ({ modulation }) => modulation !== undefined) / 3);
}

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

function keepsSlots({ beat, slotEvidence }: GroupMeasures): boolean {
  const slots = beat!.periodSeconds / BLUETOOTH_SLOT_SECONDS;
  return slotEvidence > CLEAR_SLOTS || Math.abs(slots - Math.round(slots)) < 0.001 * slots + 0.005;
}

/** Packets of one size, on a fast clock, on several channels. */
const hopsOnBeat: Signature = (bursts, { beat, channelCount }) =>
  bursts.length >= 8 && channelCount >= 3 && isFastBeat(beat);

/** Bluetooth does that too, but on its own slots, and never under about 0.6 MHz wide. */
const mayBeBluetooth: Signature = (bursts, measures) =>
  keepsSlots(measures) && mean(bursts.map(({ outline, binHz }) => outline.mostBins * binHz)) > 0.5e6;

/** So does a GSM phone, in frames of 4.615 ms, in a band that overlaps the one at 915 MHz. */
const mayBeGsm: Signature = (_, { beat, burstSeconds }) =>
  Math.abs(beat!.periodSeconds / (60e-3 / 13) - 1) < 0.002 && burstSeconds < 0.7e-3;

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
    (countOf(bursts, hasPilotEnds) >= 2 || (hopsOnBeat(bursts, measures) && mostlyShow(bursts, hasFaintPrefix))),
  'fsk-control': (bursts, measures) =>
    !bursts.some(isCellular) &&
    hopsOnBeat(bursts, measures) &&
    !mayBeBluetooth(bursts, measures) &&
    !mayBeGsm(bursts, measures),
  // Chirps on a fast clock are rare enough to need fewer hops.
  'lora-control': (bursts, { beat, channelCount }) =>
    bursts.length >= 6 && channelCount >= 2 && isFastBeat(beat) && mostlyShow(bursts, hasChirps),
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

/** Kinds that the measures speak against, whatever the sizes suggest. */
function ruledOut(bursts: readonly Burst[], measures: GroupMeasures): RadioKind[] {
  if (!isFastBeat(measures.beat) || measures.channelCount < 2) return [];
  const lacksPrefix =
    countOf(bursts, ({ modulation }) => modulation !== undefined) >= 3 && !bursts.some(hasFaintPrefix);
  return [
    'lorawan',
    ...(lacksPrefix ? (['lte'] as const) : []),
    ...(keepsSlots(measures) ? [] : (['bluetooth'] as const)),
  ];
}

/** What a group is called. A kind that is not sure, or that lacks its mark, is unknown. */
export function verdictOn(
  group: Group,
  measures: GroupMeasures,
  given: readonly number[],
): { kind: RadioKind; score: number } {
  const bursts = group.members.map(({ burst }) => burst);
  const excluded = ruledOut(bursts, measures);
  const rest = 1 - shareOf(given, excluded);
  const shares = given.map((share, at) => (excluded.includes(RADIO_KINDS[at]!) ? 0 : Math.min(1, share / rest)));
  // At low SNR the network can tell a control link better than which one it is. The marks then say which.
  const controlShare = shareOf(shares, CONTROL_LINKS);
  const [kinds, score] =
    controlShare > 0.5 ? [CONTROL_LINKS, controlShare] : [[likeliestKind(shares)], Math.max(...shares)];
  const kind = kinds.find(
    (each) => score >= LEAST_SHARE[isDroneLink(each) ? 'drone' : 'other'] && SIGNATURES[each](bursts, measures),
  );
  return kind ? { kind, score } : { kind: 'unknown', score: shares.at(-1)! };
}
