// How often each way of deciding is wrong, on every pair of some subjects.
import { mean, sigmoid } from '../../../core/numbers.js';
import { type FusionNetwork, NETWORK_NAMES } from '../../../fusion/published/network.js';
import { PUBLISHED_GAMMA } from '../../../fusion/weighted-average.js';
import type { Model } from '../../../nn/index.js';
import { type Interval, resampledIntervals } from '../../evaluation/intervals.js';
import { table } from '../../evaluation/tables.js';
import { several } from '../../simulation/radio/transmission.js';
import { report, type TrainingOptions } from '../../training.js';
import { everyPair, feedsOf, type Pair } from './pairs.js';
import { PHOTO_CONDITIONS } from './photo-conditions.js';
import { RADIO_CONDITIONS } from './radio-scenes.js';
import type { Subject } from './subjects.js';

const RESAMPLES = 2000;

/** Whether each says that a drone is present. */
const METHODS = {
  'radio alone': ({ radio }): boolean => radio > 0,
  'visual alone': ({ visual }): boolean => visual > 0,
  'weighted average': ({ radio, visual }): boolean =>
    PUBLISHED_GAMMA * sigmoid(visual) + (1 - PUBLISHED_GAMMA) * sigmoid(radio) > 0.5,
  // The best rule there is, if the two are calibrated and err independently.
  'summed logits': ({ radio, visual }): boolean => radio + visual > 0,
  concatenation: ({ concatenation }): boolean => concatenation > 0,
  'cross-attention': ({ crossAttention }): boolean => crossAttention > 0,
} satisfies Record<string, (logits: Record<FusionNetwork, number>) => boolean>;
export type FusionMethod = keyof typeof METHODS;
export const METHOD_NAMES = Object.keys(METHODS) as FusionMethod[];

const faultsOf = ({ view, scene }: Pair): string[] => [view.condition, scene.condition].filter((is) => is !== 'clean');
const GROUPS: Readonly<Record<string, (faults: readonly string[]) => boolean>> = {
  clean: ({ length }) => length === 0,
  'one degraded': ({ length }) => length === 1,
  ...Object.fromEntries(
    [...PHOTO_CONDITIONS, ...RADIO_CONDITIONS]
      .filter((condition) => condition !== 'clean')
      .map((condition) => [condition, (faults: readonly string[]) => faults.length === 1 && faults[0] === condition]),
  ),
  'both degraded': ({ length }) => length === 2,
};

/** Shares of the pairs, as means over the repeats. Intervals come from drawing photos with all their pairs. */
export interface MethodScores {
  readonly errors: number;
  readonly interval: Interval | undefined;
  readonly byRepeat: readonly number[];
  /** Of its errors less those of cross-attention on the same pairs. */
  readonly excessInterval: Interval | undefined;
}

export interface GroupScores {
  readonly group: string;
  readonly pairs: number;
  readonly methods: Readonly<Record<FusionMethod, MethodScores>>;
}

/** One pair's outcome: for each method, 1 or 0 in each repeat. */
export interface Outcome {
  readonly faults: readonly string[];
  readonly wrong: Readonly<Record<FusionMethod, readonly number[]>>;
}

const byMethod = <T>(value: (method: FusionMethod) => T): Record<FusionMethod, T> =>
  Object.fromEntries(METHOD_NAMES.map((method) => [method, value(method)])) as Record<FusionMethod, T>;

export async function scoreSubjects(
  subjects: readonly Subject[],
  model: Model,
  repeats: number,
  options: Pick<TrainingOptions, 'onProgress' | 'signal'>,
): Promise<GroupScores[]> {
  const session = await model.session(several(repeats, (repeat) => NETWORK_NAMES.map((name) => name + repeat)).flat());
  const outcomes: Outcome[][] = [];
  try {
    for (const subject of subjects) {
      const pairs = everyPair(subject);
      const outputs = await session.run(feedsOf(pairs));
      const isWrong = (method: FusionMethod, place: number, repeat: number): boolean => {
        const logits = Object.fromEntries(NETWORK_NAMES.map((name) => [name, outputs[name + repeat]![place]!]));
        return METHODS[method](logits as Record<FusionNetwork, number>) !== subject.hasDrone;
      };
      outcomes.push(
        pairs.map((pair, place) => ({
          faults: faultsOf(pair),
          wrong: byMethod((method) => several(repeats, (repeat) => Number(isWrong(method, place, repeat)))),
        })),
      );
      report(options, { stage: 'scoring', done: outcomes.length, total: subjects.length });
    }
  } finally {
    await session.release();
  }
  return scoreOutcomes(outcomes);
}

/** Takes each photo's outcomes, of which all photos have as many. */
export function scoreOutcomes(byPhoto: readonly (readonly Outcome[])[]): GroupScores[] {
  return Object.entries(GROUPS).map(([group, holds]) => {
    const photos = byPhoto.map((outcomes) => outcomes.filter(({ faults }) => holds(faults)));
    const all = photos.flat();
    const errorsIn = (outcomes: readonly Outcome[], method: FusionMethod): number =>
      mean(outcomes.flatMap(({ wrong }) => wrong[method]));
    const intervalOf = (measure: (photo: readonly Outcome[]) => number): Interval | undefined =>
      resampledIntervals(photos.map(measure), RESAMPLES, (drawn) => ({ share: mean(drawn) })).share;
    const methods = byMethod((method) => ({
      errors: errorsIn(all, method),
      interval: intervalOf((photo) => errorsIn(photo, method)),
      byRepeat: all[0]!.wrong[method].map((_, repeat) => mean(all.map(({ wrong }) => wrong[method][repeat]!))),
      excessInterval: intervalOf((photo) => errorsIn(photo, method) - errorsIn(photo, 'cross-attention')),
    }));
    return { group, pairs: all.length, methods };
  });
}

export function describeGroups(groups: readonly GroupScores[]): string {
  // Errors are few, so they get a digit more than other tables give.
  const cell = (share: number): string => (100 * share).toFixed(2);
  const range = (interval: Interval | undefined): string => interval?.map(cell).join(' to ') ?? '-';
  const { methods } = groups.find(({ group }) => group === 'one degraded')!;
  return [
    table([
      ['Errors %', 'Pairs', ...METHOD_NAMES],
      ...groups.map((row) => [
        row.group,
        `${row.pairs}`,
        ...METHOD_NAMES.map((name) => cell(row.methods[name].errors)),
      ]),
    ]),
    table([
      ['One degraded, errors %', '95% interval', 'By seed', 'Over cross-attention'],
      ...Object.entries(methods).map(([name, { interval, byRepeat, excessInterval }]) => [
        name,
        range(interval),
        byRepeat.map(cell).join(', '),
        name === 'cross-attention' ? '' : range(excessInterval),
      ]),
    ]),
  ].join('\n\n');
}
