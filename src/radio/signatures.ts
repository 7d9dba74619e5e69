// A network's word is not enough to name a signal: the physical mark of its kind must have been measured too.
// A few marks cannot come about by chance, and need no word from the network.

import { mean } from '../core/numbers.js';
import { isDroneLink, RADIO_KINDS, type RadioKind } from '../core/radio.js';
import { barAt } from '../core/sensitivity.js';
import { type Beat, evidenceFor, evidenceForSlots } from './beat.js';
import { type Burst, bandwidthOf, frequencyOf, secondsOf } from './burst.js';
import { CONTROL_LINKS, type Group, type GroupMeasures, holdsPackets, likeliestKind, shareOf } from './groups.js';
import {
  hasChirps,
  hasManyChirps,
  hasPilotEnds,
  hasPilotPair,
  hasPrefix,
  hasSurePilotPair,
  hasVideoLines,
  hasWifiSymbols,
} from './marks.js';
import { WIDEST_HOPPER_HZ } from './modulation.js';

type Signature = (bursts: readonly Burst[], measures: GroupMeasures) => boolean;

/** What the network must give a kind. */
const LEAST_SHARE = { drone: 0.9, other: 0.6, plainHopper: 0.2 };

const FAINT_BEAT = 3;
const CLEAR_BEAT = 12;
const PLAIN_BEAT = 50;
const MANY_CHANNELS = 8;
const LEAD_OVER_SLOTS = 10;
const SLOWEST_CONTROL_SECONDS = 50e-3;
/** A wireless mouse hops on a clock too, with shorter packets. */
const SHORTEST_CONTROL_SECONDS = 0.4e-3;
/** Time-division LTE and phones' uplinks look just like a drone's OFDM, but keep to these bands. */
const CELLULAR_BANDS_HZ = [
  [1700e6, 2395e6],
  [2496e6, 4200e6],
] as const;
/** Drones' bands, in which OFDM that is like LTE's is taken for a drone's. */
const NO_LTE_BANDS_HZ = [
  [2400e6, 2483.5e6],
  [5725e6, 5875e6],
] as const;
const WIDE_LINKS = ['droneid', 'ofdm-video'] as const;
/** Such controllers use 2.4 GHz and below. At 5.8 GHz, scraps of analogue video between Wi-Fi packets pass for one. */
const HIGHEST_FSK_CONTROL_HZ = 5e9;
const MAINS_HZ = [50, 60, 100, 120];

const countOf = (bursts: readonly Burst[], test: (burst: Burst) => boolean): number => bursts.filter(test).length;
const hasFaintPrefix = (burst: Burst): boolean => hasPrefix(burst, 'faint');

const isVideoFrame = (burst: Burst): boolean =>
  hasPrefix(burst, 'clear') && !burst.isSteady && secondsOf(burst) > 0.4e-3 && bandwidthOf(burst) > WIDEST_HOPPER_HZ;

/** At least two, and a third of those that were examined. */
function mostlyShow(bursts: readonly Burst[], hasMark: (burst: Burst) => boolean): boolean {
  return countOf(bursts, hasMark) >= Math.max(2, countOf(bursts, ({ modulation }) => modulation !== undefined) / 3);
}

function countIn(bursts: readonly Burst[], bandsHz: readonly (readonly [number, number])[]): number {
  return countOf(bursts, (burst) =>
    bandsHz.some(([low, high]) => frequencyOf(burst) > low && frequencyOf(burst) < high),
  );
}

/** A few do not count, since a hopper's alias can fall outside its band. */
const areCellular = (bursts: readonly Burst[]): boolean => 4 * countIn(bursts, CELLULAR_BANDS_HZ) > bursts.length;
const cannotBeLte = (bursts: readonly Burst[]): boolean => countIn(bursts, NO_LTE_BANDS_HZ) === bursts.length;

const isSubGigahertz = ({ centreHz }: Burst): boolean => centreHz !== undefined && centreHz > 400e6 && centreHz < 1e9;

function isFastBeat(beat: Beat | undefined): beat is Beat {
  return beat !== undefined && beat.evidence > CLEAR_BEAT && beat.periodSeconds < SLOWEST_CONTROL_SECONDS;
}

function keepsMains({ periodSeconds }: Beat): boolean {
  return MAINS_HZ.some((mainsHz) => Math.abs(mainsHz * periodSeconds - 1) < 0.01);
}

/** For the beat, from the changes of channel alone. */
const hopEvidenceOf = ({ beat, hopGaps }: GroupMeasures): number => evidenceFor(hopGaps, beat!.periodSeconds);

/**
 * Bluetooth hops on its slots, though the packets of one stay on a channel can keep any beat. So a beat is a link's own
 * only if it explains the hops better than slots do.
 */
function keepsSlots(measures: GroupMeasures): boolean {
  return hopEvidenceOf(measures) < evidenceForSlots(measures.hopGaps) + LEAD_OVER_SLOTS;
}

/**
 * Packets of one size, over more channels than a fixed link and its mirror image fill, that change channel on a fast clock.
 * The beat of all the packets proves nothing: one emitter can supply it, while scraps of others supply the channels.
 */
const hopsOnBeat: Signature = (_, measures) =>
  measures.burstSeconds > SHORTEST_CONTROL_SECONDS &&
  measures.busiestShares[1] < 0.8 &&
  isFastBeat(measures.beat) &&
  hopEvidenceOf(measures) > CLEAR_BEAT;

/** A link needs time to retune in each beat. */
const fitsItsBeat: Signature = (_, { beat, burstSeconds }) => burstSeconds < 0.88 * beat!.periodSeconds;

/** Packets that fill more of their beat than an oven does. A narrow receiver may hear a hopper on one channel only. */
const comesInTrains: Signature = (_, { beat, burstSeconds }) =>
  beat!.evidence > 2 * CLEAR_BEAT && burstSeconds > 0.6 * beat!.periodSeconds && burstSeconds < beat!.periodSeconds;

/** A receiver on a band under 1 GHz takes in only a few channels, so there many hops will do. */
const hopsWidely: Signature = (bursts, measures) =>
  (measures.channelCount >= MANY_CHANNELS && measures.busiestShares[1] < 0.5) ||
  (bursts.every(isSubGigahertz) && measures.busiestShares[1] < 0.8 && hopEvidenceOf(measures) > PLAIN_BEAT);

/** Many packets that stand clear of everything else, on many channels, on a beat that is not LTE's or the mains'. */
const hopsPlainly: Signature = (bursts, measures) =>
  isFastBeat(measures.beat) &&
  measures.beat.evidence > PLAIN_BEAT &&
  hopsWidely(bursts, measures) &&
  mean(bursts.map(({ outline }) => outline.flanks[1] + outline.approach)) < 0.25 &&
  !keepsMains(measures.beat) &&
  Math.abs(measures.beat.periodSeconds / 1e-3 - 1) > 0.01;

/** Bluetooth does that too, but on its own slots and in its own band, and never this narrow. */
const mayBeBluetooth: Signature = (bursts, measures) =>
  keepsSlots(measures) &&
  !bursts.every(isSubGigahertz) &&
  mean(bursts.map(({ outline, binHz }) => outline.mostBins * binHz)) > 0.3e6;

/** So does a GSM phone, in frames of 4.615 ms, in a band that overlaps the one at 915 MHz. */
const mayBeGsm: Signature = (_, { beat, burstSeconds }) =>
  Math.abs(beat!.periodSeconds / (60e-3 / 13) - 1) < 0.002 && burstSeconds < 0.7e-3;

const isWithin =
  (lowestHz: number, highestHz: number): Signature =>
  (_, { bandwidthHz }): boolean =>
    bandwidthHz > lowestHz && bandwidthHz < highestHz;

/**
 * An oven sends on the beat of the mains, for half of the time at most. It sweeps and wanders, and a receiver that it
 * overloads adds copies of it, so it can seem to use many channels. But it favours a few, and sends no packets of chirps.
 */
const mayBeOven: Signature = (bursts, { beat, burstSeconds, channelCount, busiestShares }) =>
  beat !== undefined &&
  keepsMains(beat) &&
  burstSeconds < 0.58 * beat.periodSeconds &&
  (channelCount < MANY_CHANNELS || (busiestShares[1] > 2 / MANY_CHANNELS && !mostlyShow(bursts, hasManyChirps))) &&
  !bursts.some(isSubGigahertz);

const PROOFS = {
  droneid: (bursts) => bursts.some(hasSurePilotPair),
  'ofdm-control': (bursts) =>
    !areCellular(bursts) &&
    (countOf(bursts, (burst) => hasPilotEnds(burst, 'clear')) >= 2 ||
      countOf(bursts, (burst) => hasPilotEnds(burst, 'faint')) >= 4),
  'fpv-video': (bursts) =>
    bursts.some((burst) => hasVideoLines(burst, 'clear')) ||
    countOf(bursts, (burst) => hasVideoLines(burst, 'faint')) >= 3,
} as const satisfies Partial<Record<RadioKind, Signature>>;

const SIGNATURES: Readonly<Record<RadioKind, Signature>> = {
  droneid: (bursts) => bursts.some(hasPilotPair),
  // LTE is all around the bands at 868 and 915 MHz, and partly in them.
  'ofdm-video': (bursts) => !areCellular(bursts) && !bursts.some(isSubGigahertz) && countOf(bursts, isVideoFrame) >= 3,
  'ofdm-control': (bursts, measures) =>
    !areCellular(bursts) && hopsOnBeat(bursts, measures) && mostlyShow(bursts, hasFaintPrefix),
  'fsk-control': (bursts, measures) =>
    !areCellular(bursts) &&
    !bursts.some(({ centreHz = 0 }) => centreHz > HIGHEST_FSK_CONTROL_HZ) &&
    hopsOnBeat(bursts, measures) &&
    fitsItsBeat(bursts, measures) &&
    !mayBeBluetooth(bursts, measures) &&
    !mayBeGsm(bursts, measures),
  // Chirps on a fast clock are rare enough to need fewer hops, and none where they follow each other closely.
  'lora-control': (bursts, measures) =>
    bursts.length >= 6 &&
    measures.bandwidthHz > 0.3e6 &&
    isFastBeat(measures.beat) &&
    ((measures.busiestShares[0] < 0.7 && hopEvidenceOf(measures) > FAINT_BEAT) || comesInTrains(bursts, measures)) &&
    mostlyShow(bursts, hasManyChirps),
  'fpv-video': PROOFS['fpv-video'],
  wifi: (bursts) => bursts.some(hasWifiSymbols),
  bluetooth: isWithin(0.5e6, 3e6),
  zigbee: isWithin(1.2e6, 4e6),
  microwave: (_, { beat }) => isFastBeat(beat) && keepsMains(beat),
  lorawan: (bursts) => bursts.some(hasChirps),
  telemetry: isWithin(0, 3e6),
  lte: (bursts) => bursts.some((burst) => hasPrefix(burst, 'clear')),
  carrier: isWithin(0, 0.8e6),
  unknown: () => true,
};

/** Kinds that the measures speak against, whatever the sizes suggest. */
function ruledOut(bursts: readonly Burst[], measures: GroupMeasures): RadioKind[] {
  const isUnlicensed = cannotBeLte(bursts);
  if (!isFastBeat(measures.beat) || measures.busiestShares[0] >= 0.7) return isUnlicensed ? ['lte'] : [];
  const lacksPrefix =
    countOf(bursts, ({ modulation }) => modulation !== undefined) >= 3 && !bursts.some(hasFaintPrefix);
  return [
    'lorawan',
    ...(hopsOnBeat(bursts, measures) ? (['telemetry'] as const) : []),
    ...(lacksPrefix || isUnlicensed ? (['lte'] as const) : []),
    ...(keepsSlots(measures) ? [] : (['bluetooth'] as const)),
  ];
}

/** What a group is called. A kind that is not sure, or that lacks its mark, is unknown. */
export function verdictOn(
  group: Group,
  measures: GroupMeasures,
  given: readonly number[],
  sensitivity?: number,
): { kind: RadioKind; score: number; droneShare: number } {
  const bursts = group.members.map(({ burst }) => burst);
  const proven = (Object.keys(PROOFS) as (keyof typeof PROOFS)[]).find((kind) => PROOFS[kind](bursts));
  if (proven) {
    const score = Math.max(LEAST_SHARE.drone, shareOf(given, [proven]));
    return { kind: proven, score, droneShare: isDroneLink(proven) ? score : 0 };
  }
  const excluded = ruledOut(bursts, measures);
  const rest = Math.max(
    1e-30,
    shareOf(
      given,
      RADIO_KINDS.filter((kind) => !excluded.includes(kind)),
    ),
  );
  const shares = given.map((share, at) => (excluded.includes(RADIO_KINDS[at]!) ? 0 : Math.min(1, share / rest)));
  // At low SNR the network can tell a control link, or a wide one, better than which one it is. The marks then say which.
  const controlShare = mayBeOven(bursts, measures) ? 0 : shareOf(shares, CONTROL_LINKS);
  const isPlain = controlShare > LEAST_SHARE.plainHopper && hopsPlainly(bursts, measures);
  const controlScore = isPlain ? Math.max(LEAST_SHARE.drone, controlShare) : controlShare;
  const families = [
    { kinds: CONTROL_LINKS, score: controlScore },
    { kinds: WIDE_LINKS, score: shareOf(shares, WIDE_LINKS) },
  ];
  const likeliest = { kinds: [likeliestKind(shares)], score: Math.max(...shares) };
  const { kinds, score } = families.find((family) => family.score > 0.5) ?? likeliest;
  if (controlShare === 0 && isDroneLink(kinds[0]!) && holdsPackets(group))
    return { kind: 'unknown', score: shares.at(-1)!, droneShare: 0 };
  const isDrone = isDroneLink(kinds[0]!);
  const leastShare = isDrone ? barAt(sensitivity, LEAST_SHARE.drone) : LEAST_SHARE.other;
  const kind = kinds.find((each) => score >= leastShare && SIGNATURES[each](bursts, measures));
  const droneShare = isDrone ? score : 0;
  return kind ? { kind, score, droneShare } : { kind: 'unknown', score: shares.at(-1)!, droneShare };
}
