// A network's word is not enough to call something a drone: the link's own physical mark must have been measured too.
import { mean } from '../core/numbers.js';
import { type DroneLink, isDroneLink, type RadioKind } from '../core/radio.js';
import { BLUETOOTH_SLOT_SECONDS } from './beat.js';
import { type Burst, bandwidthOf, secondsOf } from './burst.js';
import { type Group, type GroupMeasures, likeliestKind } from './groups.js';

type Signature = (bursts: readonly Burst[], measures: GroupMeasures) => boolean;

/** A drone link must get this share from the network. */
const SUREST_SHARE = 0.9;
/** Noise gives a prefix this strong in about one burst in 100,000, and two such pilots far more seldom. */
const CLEAR_PREFIX = 16;
const CLEAR_PILOT = 16;
const CLEAR_LINES = 6;
const CLEAR_BEAT = 12;
const SLOWEST_CONTROL_SECONDS = 45e-3;

const prefixOf = (burst: Burst): number => burst.modulation?.symbols?.prefix.strength ?? 0;

function hasPilotPair(burst: Burst): boolean {
  const { pilotPair = 0, betweenPilots = 0 } = burst.modulation?.symbols ?? {};
  return prefixOf(burst) > CLEAR_PREFIX / 2 && pilotPair > Math.max(CLEAR_PILOT, 1.5 * betweenPilots);
}

/** Packets of one size, on a fast clock, on many channels. */
const hopsOnBeat: Signature = (bursts, { beat, channelCount }) =>
  bursts.length >= 8 &&
  channelCount >= 3 &&
  beat !== undefined &&
  beat.evidence > CLEAR_BEAT &&
  beat.periodSeconds < SLOWEST_CONTROL_SECONDS;

/** Bluetooth does that too, but on its own slots, and never under about 0.6 MHz wide. */
const mayBeBluetooth: Signature = (bursts, { beat }) => {
  const slots = beat!.periodSeconds / BLUETOOTH_SLOT_SECONDS;
  const mostHz = mean(bursts.map(({ outline, binHz }) => outline.mostBins * binHz));
  return Math.abs(slots - Math.round(slots)) < 0.001 * slots + 0.005 && mostHz > 0.5e6;
};

const SIGNATURES: Readonly<Record<DroneLink, Signature>> = {
  droneid: (bursts) => bursts.some((burst) => bandwidthOf(burst) > 2.5e6 && hasPilotPair(burst)),
  'ofdm-video': (bursts) =>
    bursts.filter((burst) => prefixOf(burst) > CLEAR_PREFIX && !burst.isSteady && secondsOf(burst) > 0.4e-3).length >=
    3,
  'ofdm-control': (bursts, measures) =>
    hopsOnBeat(bursts, measures) && bursts.filter((burst) => prefixOf(burst) > CLEAR_PREFIX / 2).length >= 3,
  'fsk-control': (bursts, measures) => hopsOnBeat(bursts, measures) && !mayBeBluetooth(bursts, measures),
  'lora-control': (bursts, measures) =>
    hopsOnBeat(bursts, measures) &&
    bursts.filter(({ modulation }) => (modulation?.sweeps?.chirp.strength ?? 0) > 14).length >= 2,
  'fpv-video': (bursts) => bursts.some(({ modulation }) => (modulation?.lines?.strength ?? 0) > CLEAR_LINES),
};

/** What a group is called. A drone link that is not sure, or lacks its mark, is unknown. */
export function verdictOn(
  group: Group,
  measures: GroupMeasures,
  shares: readonly number[],
): { kind: RadioKind; score: number } {
  const [kind, score] = [likeliestKind(shares), Math.max(...shares)];
  const bursts = group.members.map(({ burst }) => burst);
  const stands = isDroneLink(kind) ? score >= SUREST_SHARE && SIGNATURES[kind](bursts, measures) : score >= 0.5;
  return stands ? { kind, score } : { kind: 'unknown', score: shares.at(-1)! };
}
