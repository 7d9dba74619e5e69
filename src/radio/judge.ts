// Measured bursts in; their kinds, their emitters and the evidence of drones out.
import { type Cue, type DroneEvidence, FAINTEST_CUE, type RadioBurst } from '../core/evidence.js';
import { isDroneLink } from '../core/radio.js';
import { type Burst, secondsOf } from './burst.js';
import { Emitters } from './emitters.js';
import { burstFeatures, groupFeatures } from './features.js';
import { Groups, measure, withEarlierLooks } from './groups.js';
import type { RadioModel } from './model.js';
import { verdictOn } from './signatures.js';

export interface Judgement {
  readonly bursts: RadioBurst[];
  readonly evidence: DroneEvidence[];
  readonly cues: Cue[];
}

/** Burst records are rationed, for drone links and for the rest separately: so many at once, and so many a second. */
const RECORDS = { most: 500, perSecond: 50 };

const SURE_DEVIATIONS = 7;
const UNPROVEN_LINK = 'bursts that may be a drone link';

export class Judge {
  readonly emitters = new Emitters();
  private readonly groups = new Map<number, Groups>();
  private readonly records = { drone: RECORDS.most, other: RECORDS.most };
  private rationedSeconds = 0;

  constructor(
    private readonly model: Pick<RadioModel, 'guessBursts' | 'judgeGroups'>,
    private readonly sensitivity: number | undefined,
  ) {}

  async judge(channel: number, bursts: readonly Burst[], timeSeconds: number): Promise<Judgement> {
    const guesses = await this.model.guessBursts(bursts.map(burstFeatures));
    if (!this.groups.has(channel)) this.groups.set(channel, new Groups());
    const members = bursts.map((burst, index) => ({ burst, shares: guesses[index]! }));
    const grown = this.groups.get(channel)!.add(members, timeSeconds);
    const [groups, measured] = [grown.map(withEarlierLooks), grown.map(measure)];
    const answers = await this.model.judgeGroups(groups.map((group, index) => groupFeatures(group, measured[index]!)));
    const { bursts: records, evidence, cues }: Judgement = { bursts: [], evidence: [], cues: [] };
    for (const [index, group] of groups.entries()) {
      const [measures, shares] = [measured[index]!, answers[index]!];
      const { kind, score, droneShare } = verdictOn(group, measures, shares, this.sensitivity);
      const emitter = kind === 'unknown' ? undefined : this.emitters.add({ channel, group, measures, kind, score });
      const sensed = {
        sensor: 'rf',
        sinceSeconds: emitter?.startSeconds ?? group.members[0]!.burst.startSeconds,
        timeSeconds: group.added.at(-1)!.burst.endSeconds,
        description: emitter?.description ?? UNPROVEN_LINK,
      } as const;
      if (droneShare >= FAINTEST_CUE) cues.push({ ...sensed, scores: { drone: droneShare } });
      if (isDroneLink(kind)) evidence.push({ ...sensed, score });
      for (const { burst } of group.added) {
        // Of unknown kind, a steady stretch is most likely the receiver's own passband, and a faint burst may be noise.
        if (!emitter && (burst.isSteady || burst.deviations < SURE_DEVIATIONS)) continue;
        const { centreHz, lowOffsetHz, highOffsetHz, snrDb } = burst;
        const shared = { centreHz, lowOffsetHz, highOffsetHz, snrDb, kind, score, emitter: emitter?.emitter };
        for (const span of spansOf(burst)) records.push({ type: 'burst', sensor: 'rf', channel, ...span, ...shared });
      }
    }
    return { bursts: this.rationed(records, timeSeconds), evidence, cues };
  }

  private rationed(bursts: RadioBurst[], timeSeconds: number): RadioBurst[] {
    const earned = Math.max(0, timeSeconds - this.rationedSeconds) * RECORDS.perSecond;
    this.rationedSeconds = Math.max(this.rationedSeconds, timeSeconds);
    for (const side of ['drone', 'other'] as const)
      this.records[side] = Math.min(RECORDS.most, this.records[side] + earned);
    return bursts
      .sort((a, b) => a.startSeconds - b.startSeconds)
      .filter(({ kind }) => {
        const side = isDroneLink(kind) ? 'drone' : 'other';
        if (this.records[side] < 1) return false;
        this.records[side]--;
        return true;
      });
  }
}

function spansOf(burst: Burst): Pick<RadioBurst, 'startSeconds' | 'endSeconds' | 'firstSample' | 'sampleCount'>[] {
  const { startSeconds, firstSample, sampleCount, packets = [[firstSample, firstSample + sampleCount]] } = burst;
  const timeOf = (sample: number): number => startSeconds + ((sample - firstSample) * secondsOf(burst)) / sampleCount;
  return packets.map(([first, end]) => {
    return { startSeconds: timeOf(first), endSeconds: timeOf(end), firstSample: first, sampleCount: end - first };
  });
}
