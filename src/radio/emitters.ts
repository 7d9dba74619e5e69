// Gathers the groups that were given a kind into the emitters that are reported.
import type { RadioEmitter } from '../core/evidence.js';
import { mean, quantile, sum } from '../core/numbers.js';
import type { RadioKind } from '../core/radio.js';
import { type Burst, bandwidthOf } from './burst.js';
import { type Group, type GroupMeasures, holdsPackets } from './groups.js';
import { symbolSecondsOf } from './modulation.js';
import { describeEmitter } from './wording.js';

export interface Judged {
  readonly channel: number;
  readonly group: Group;
  readonly measures: GroupMeasures;
  readonly kind: RadioKind;
  readonly score: number;
}

const SILENT_SECONDS = 10;
const MOST_EMITTERS = 256;
const CLEAR_BEAT = 8;
const HOPPING_KINDS: readonly RadioKind[] = ['ofdm-control', 'fsk-control', 'lora-control', 'bluetooth', 'lorawan'];

export class Emitters {
  /** `support` is how many bursts the record's typical measures rest on. */
  private entries: { readonly record: RadioEmitter; readonly support: number }[] = [];
  private readonly counted = new WeakSet<Burst>();
  private count = 0;

  /** Returns the emitter that the group belongs to, brought up to date. */
  add({ channel, group, measures, kind, score }: Judged): RadioEmitter {
    const bursts = group.members.map(({ burst }) => burst);
    const { centreHz } = bursts.at(-1)!;
    const hops = holdsPackets(group) && (measures.channelCount > 2 || HOPPING_KINDS.includes(kind));
    const tuned = bursts.filter((burst) => burst.centreHz === centreHz);
    const lowOffsetHz = quantile(
      tuned.map((burst) => burst.lowOffsetHz),
      hops ? 0 : 0.5,
    );
    const highOffsetHz = quantile(
      tuned.map((burst) => burst.highOffsetHz),
      hops ? 1 : 0.5,
    );
    const index = this.entries.findIndex(({ record }) => {
      if (record.kind !== kind || record.channel !== channel || record.centreHz !== centreHz) return false;
      const sharedHz = Math.min(highOffsetHz, record.highOffsetHz) - Math.max(lowOffsetHz, record.lowOffsetHz);
      const narrowerHz = Math.min(highOffsetHz - lowOffsetHz, record.highOffsetHz - record.lowOffsetHz);
      return HOPPING_KINDS.includes(kind) || (hops && record.hops) || sharedHz > 0.5 * narrowerHz;
    });
    const old = this.entries[index];
    // A group's first bursts may have come before it could be named.
    const fresh = [...new Set([...bursts, ...group.added.map(({ burst }) => burst)])].filter(
      (each) => !this.counted.has(each),
    );
    for (const burst of fresh) this.counted.add(burst);
    const isTypical = !old || bursts.length >= old.support;
    const symbols = bursts
      .flatMap(({ modulation }) => (modulation && symbolSecondsOf(modulation)) ?? [])
      .sort((a, b) => a - b);
    const { beat, burstSeconds } = measures;
    const typical = isTypical
      ? {
          lowOffsetHz,
          highOffsetHz,
          bandwidthHz: quantile(bursts.map(bandwidthOf), 0.5),
          burstSeconds,
          snrDb: mean(bursts.map((burst) => burst.snrDb)),
          symbolSeconds: symbols[symbols.length >> 1] ?? old?.record.symbolSeconds,
          periodSeconds: beat && beat.evidence > CLEAR_BEAT ? beat.periodSeconds : undefined,
        }
      : old.record;
    const span = old && hops ? spanOf(old.record, lowOffsetHz, highOffsetHz) : typical;
    const measured = {
      ...typical,
      type: 'emitter',
      sensor: 'rf',
      emitter: old?.record.emitter ?? ++this.count,
      channel,
      kind,
      score: Math.max(score, old?.record.score ?? 0),
      startSeconds: Math.min(
        old?.record.startSeconds ?? Infinity,
        ...fresh.map((burst) => burst.startSeconds),
        bursts[0]!.startSeconds,
      ),
      endSeconds: Math.max(old?.record.endSeconds ?? 0, ...fresh.map((burst) => burst.endSeconds)),
      centreHz,
      lowOffsetHz: span.lowOffsetHz,
      highOffsetHz: span.highOffsetHz,
      burstCount: (old?.record.burstCount ?? 0) + sum(fresh.map(({ packets }) => packets?.length ?? 1)),
      hops: hops && span.highOffsetHz - span.lowOffsetHz > 2 * typical.bandwidthHz,
    } as const;
    const record = { ...measured, description: describeEmitter(measured) };
    this.entries[old ? index : this.entries.length] = { record, support: isTypical ? bursts.length : old.support };
    return record;
  }

  /** Gives up the emitters that have been silent for a while at this time. */
  endBy(timeSeconds: number): RadioEmitter[] {
    const surplus = this.entries.length - MOST_EMITTERS;
    const ended = this.entries.filter(
      ({ record }, index) => index < surplus || timeSeconds - record.endSeconds > SILENT_SECONDS,
    );
    if (ended.length > 0) this.entries = this.entries.filter((entry) => !ended.includes(entry));
    return ended.map(({ record }) => record);
  }
}

function spanOf(
  record: RadioEmitter,
  lowHz: number,
  highHz: number,
): Pick<RadioEmitter, 'lowOffsetHz' | 'highOffsetHz'> {
  return { lowOffsetHz: Math.min(record.lowOffsetHz, lowHz), highOffsetHz: Math.max(record.highOffsetHz, highHz) };
}
