// Sorts bursts into groups that may each come from one emitter, and measures each group.
import { mean, quantile } from '../core/numbers.js';
import { RADIO_KINDS, type RadioKind } from '../core/radio.js';
import { type Beat, BLUETOOTH_SLOT_SECONDS, beatOf, evidenceFor, type Gaps, gapsOf } from './beat.js';
import { type Burst, bandwidthOf, blurSecondsOf, frequencyOf, secondsOf } from './burst.js';
import { hasLines, hasPilotEnds, hasPilotPair } from './marks.js';
import { WIDEST_HOPPER_HZ } from './modulation.js';

export interface GuessedBurst {
  readonly burst: Burst;
  /** For each of `RADIO_KINDS`, from this burst alone. */
  readonly shares: readonly number[];
}

export interface Group<Member extends GuessedBurst = GuessedBurst> {
  /** What its bursts look like, one by one. Packets that might hop are grouped by size as well. */
  readonly family: RadioKind | 'packets' | 'control packets';
  /** The latest, oldest first. */
  readonly members: Member[];
  /** The latest examined packets that newer ones have pushed out. */
  earlierLooks: Member[];
  /** Those added by the last call. */
  added: Member[];
  frequencyHz: number;
  bandwidthHz: number;
  seconds: number;
}

export interface GroupMeasures {
  readonly bandwidthHz: number;
  readonly burstSeconds: number;
  readonly beat: Beat | undefined;
  readonly slotEvidence: number;
  readonly gapSeconds: readonly number[];
  /** Between the first bursts of its stays on a channel. */
  readonly hopGaps: Gaps;
  readonly channelCount: number;
  /** The share of its bursts on its busiest channel, and on its two busiest. */
  readonly busiestShares: readonly [number, number];
  /** The share of bursts that are on another channel than the one before. */
  readonly hopShare: number;
}

const MOST_MEMBERS = 32;
const KEPT_LOOKS = MOST_MEMBERS / 4;
const MOST_GROUPS = 128;
const MEMORY_SECONDS = 5;
export const CONTROL_LINKS = ['ofdm-control', 'lora-control', 'fsk-control'] as const;
const OTHER_PACKETS = ['bluetooth', 'lorawan', 'telemetry'] as const;

export function shareOf(shares: readonly number[], kinds: readonly RadioKind[]): number {
  return kinds.reduce((total, kind) => total + shares[RADIO_KINDS.indexOf(kind)]!, 0);
}

export const holdsPackets = ({ family }: Pick<Group, 'family'>): boolean =>
  ['packets', 'control packets', 'ofdm-control'].includes(family);

function familyOf({ burst, shares }: GuessedBurst): Group['family'] {
  if (hasPilotPair(burst)) return 'droneid';
  if (hasPilotEnds(burst, 'faint')) return 'ofdm-control';
  if (hasLines(burst, 'faint')) return 'fpv-video';
  if (burst.isSteady || bandwidthOf(burst) >= WIDEST_HOPPER_HZ) return likeliestKind(shares);
  if (shareOf(shares, CONTROL_LINKS) > 0.15) return 'control packets';
  return shareOf(shares, OTHER_PACKETS) > 0.3 ? 'packets' : likeliestKind(shares);
}

export function likeliestKind(shares: readonly number[]): RadioKind {
  return RADIO_KINDS[shares.indexOf(Math.max(...shares))]!;
}

export class Groups<Member extends GuessedBurst = GuessedBurst> {
  private groups: Group<Member>[] = [];

  /** Returns the groups that grew. */
  add(members: readonly Member[], timeSeconds: number): Group<Member>[] {
    const isRecent = ({ burst }: Member): boolean => timeSeconds - burst.endSeconds < MEMORY_SECONDS;
    for (const group of this.groups) {
      group.added = [];
      group.earlierLooks = group.earlierLooks.filter(isRecent).slice(-KEPT_LOOKS);
      const firstKept = group.members.findIndex(isRecent);
      group.members.splice(0, firstKept < 0 ? Infinity : firstKept);
    }
    const lastOf = (group: Group): number => group.members.at(-1)!.burst.endSeconds;
    this.groups = this.groups.filter((group) => group.members.length > 0);
    if (this.groups.length > MOST_GROUPS)
      this.groups = this.groups.sort((a, b) => lastOf(b) - lastOf(a)).slice(0, MOST_GROUPS);
    for (const member of members) this.place(member);
    return this.groups.filter((group) => group.added.length > 0);
  }

  private place(member: Member): void {
    const { burst } = member;
    const [frequencyHz, bandwidthHz, seconds] = [frequencyOf(burst), bandwidthOf(burst), secondsOf(burst)];
    const family = familyOf(member);
    const isPacket = holdsPackets({ family });
    const distanceTo = (group: Group): number => {
      if (group.family !== family) return Infinity;
      if (!isPacket)
        return Math.abs(frequencyHz - group.frequencyHz) / (0.35 * Math.max(bandwidthHz, group.bandwidthHz, 1e6));
      return Math.max(
        Math.abs(seconds - group.seconds) / (0.12 * group.seconds + 5 * blurSecondsOf(burst)),
        Math.abs(bandwidthHz - group.bandwidthHz) / (0.3 * Math.max(bandwidthHz, group.bandwidthHz) + burst.binHz),
      );
    };
    // Of the groups that it fits, the largest takes it, so that one emitter does not stay split in two.
    let group: Group<Member> | undefined;
    for (const each of this.groups) {
      if (each.members.length > (group?.members.length ?? 0) && distanceTo(each) <= 1) group = each;
    }
    if (!group) {
      group = { family, members: [], earlierLooks: [], added: [], frequencyHz, bandwidthHz, seconds };
      this.groups.push(group);
    }
    group.added.push(member);
    if (group.members.push(member) > MOST_MEMBERS) {
      // The few bursts that were examined must not all be pushed out by the many that were not.
      const examined = group.members.filter((each) => each.burst.modulation).length;
      const isSpared = !isPacket && examined <= KEPT_LOOKS;
      const [left] = group.members.splice(isSpared ? group.members.findIndex((each) => !each.burst.modulation) : 0, 1);
      if (isPacket && left!.burst.modulation) group.earlierLooks.push(left!);
    }
    const weight = 1 / Math.min(8, group.members.length);
    group.frequencyHz += weight * (frequencyHz - group.frequencyHz);
    group.bandwidthHz += weight * (bandwidthHz - group.bandwidthHz);
    group.seconds += weight * (seconds - group.seconds);
  }
}

/**
 * A fast hopper fills its group in less time than the budget takes to afford a few close looks, so earlier ones stand in.
 * They would spoil its timing, which is measured without them.
 */
export function withEarlierLooks(group: Group): Group {
  const lacking = KEPT_LOOKS - group.members.filter(({ burst }) => burst.modulation).length;
  return lacking > 0 ? { ...group, members: [...group.earlierLooks.slice(-lacking), ...group.members] } : group;
}

export function measure({ members }: Group): GroupMeasures {
  const bursts = members.map(({ burst }) => burst);
  const bandwidthHz = quantile(bursts.map(bandwidthOf), 0.5);
  const gaps = gapsOf(bursts);
  const frequencies = bursts.map(frequencyOf);
  const visits = visitsToChannels(frequencies, 0.6 * bandwidthHz);
  const isHop = (frequencyHz: number, index: number, all: readonly number[]): boolean =>
    index > 0 && Math.abs(frequencyHz - all[index - 1]!) > 0.5 * bandwidthHz;
  return {
    bandwidthHz,
    burstSeconds: quantile(bursts.map(secondsOf), 0.5),
    beat: beatOf(gaps),
    slotEvidence: evidenceFor(gaps, BLUETOOTH_SLOT_SECONDS),
    gapSeconds: gaps.seconds,
    hopGaps: gapsOf(bursts.filter((_, index) => isHop(frequencies[index]!, index, frequencies))),
    channelCount: visits.length,
    busiestShares: [visits[0]! / bursts.length, (visits[0]! + (visits[1] ?? 0)) / bursts.length],
    hopShare: mean(frequencies.map((...each) => Number(isHop(...each)))),
  };
}

/** How many bursts each channel had, busiest first. */
function visitsToChannels(frequencies: readonly number[], spacingHz: number): number[] {
  const visits: number[] = [];
  let lastHz = -Infinity;
  for (const frequencyHz of Float64Array.from(frequencies).sort()) {
    if (frequencyHz - lastHz > spacingHz) {
      visits.push(0);
      lastHz = frequencyHz;
    }
    visits[visits.length - 1]!++;
  }
  return visits.sort((a, b) => b - a);
}
