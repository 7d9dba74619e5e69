// The networks' inputs. All are in physical units, mostly logarithms, scaled to lie near -1 to 1.
import { clamp, mean, quantile } from '../core/numbers.js';
import { RADIO_KINDS } from '../core/radio.js';
import { type Burst, bandwidthOf, secondsOf } from './burst.js';
import type { Group, GroupMeasures } from './groups.js';
import type { Modulation } from './modulation.js';
import type { Sweeps } from './sweeps.js';
import type { Echo, Symbols } from './symbols.js';

/** Stored in a model, which is refused if its features are not these. */
export const FEATURES = { version: 1, burst: 54, group: 2 * RADIO_KINDS.length + 39 };

const logOf = (value: number, usual: number): number => clamp(Math.log(value / usual) / 2, -4, 4);
/** Past this, more strength proves no more, and real signals need not match simulated ones. */
const strengthOf = (strength: number): number => Math.log1p(Math.min(strength, 300)) / 3;
const echoOf = ({ strength, share }: Echo): number[] => [strengthOf(strength), 2 * Math.min(1, share)];
const zeros = (count: number): number[] => new Array<number>(count).fill(0);

export function burstFeatures(burst: Burst): number[] {
  const { outline, binHz, modulation } = burst;
  const [bandwidthHz, seconds] = [bandwidthOf(burst), secondsOf(burst)];
  const mostHz = outline.mostBins * binHz;
  return [
    logOf(bandwidthHz, 2e6),
    logOf(mostHz, 2e6),
    logOf(outline.halfBins * binHz, 1e6),
    // The sizes that tell links apart differ by tens of percent, so these are also given on a finer scale.
    Math.tanh(3 * Math.log(bandwidthHz / 9e6)),
    Math.tanh(2 * Math.log(mostHz / 0.8e6)),
    Math.tanh(3 * Math.log(seconds / 0.6e-3)),
    4 * (Math.min(1, outline.halfBins / outline.mostBins) - 0.5),
    logOf(burst.isSteady ? 1e-3 : seconds, 1e-3),
    logOf(binHz, 80e3),
    logOf(Math.min(50, burst.deviations), 15),
    clamp(burst.snrDb, -10, 30) / 15,
    logOf(outline.cliff + 0.02, 0.2),
    Math.min(2, outline.spectrumRipple),
    Math.min(2, outline.envelopeRipple),
    outline.hiddenShare,
    Number(outline.isEndHidden),
    Number(outline.isSideHidden),
    2 * outline.flanks[0],
    2 * outline.flanks[1],
    2 * outline.approach,
    2 * outline.hiddenFlankShare,
    burst.cutEnds,
    Math.min(1, burst.cutSides),
    Number(burst.cutSides === 2),
    Number(burst.isSteady),
    ...(modulation?.lines ? [1, strengthOf(10 * modulation.lines.strength)] : zeros(2)),
    ...(modulation?.symbols ? symbolFeatures(modulation.symbols) : zeros(15)),
    ...(modulation?.sweeps ? sweepFeatures(modulation.sweeps, mostHz) : zeros(12)),
  ];
}

function symbolFeatures(symbols: Symbols): number[] {
  const { wifi, wifiLong, control, spreading, prefix, pilot, pilotPair, betweenPilots, pilotEnds } = symbols;
  const pilots = [pilot, pilotPair, betweenPilots, pilotEnds].map(strengthOf);
  return [1, ...[wifi, wifiLong, control, spreading, prefix].flatMap(echoOf), ...pilots];
}

function sweepFeatures({ peakiness, repeat, repeatShare, keying, chirp }: Sweeps, bandwidthHz: number): number[] {
  return [
    1,
    2 * (Math.min(3, peakiness) - 1.5),
    2 * repeatShare,
    ...[repeat, keying, chirp].flatMap(({ strength, rateHz }) => [
      strengthOf(strength),
      logOf(rateHz, 0.1 * bandwidthHz),
    ]),
    logOf(keying.rateHz, 300e3),
    // Bluetooth's symbol rates.
    Number(Math.min(Math.abs(keying.rateHz / 1e6 - 1), Math.abs(keying.rateHz / 2e6 - 1)) < 0.02),
    // A chirp's slope and the time in which it repeats agree.
    Math.tanh(Math.abs(Math.log(chirp.rateHz / repeat.rateHz / 4.5))),
  ];
}

const MARKS: readonly ((modulation: Modulation) => number | undefined)[] = [
  ({ symbols }): number | undefined => symbols?.prefix.strength,
  ({ symbols }): number | undefined => symbols?.pilotPair,
  ({ symbols }): number | undefined => symbols?.pilotEnds,
  ({ sweeps }): number | undefined => sweeps?.chirp.strength,
  ({ sweeps }): number | undefined => sweeps?.repeat.strength,
];

export function groupFeatures({ members, family }: Group, measures: GroupMeasures): number[] {
  const { bandwidthHz, burstSeconds, beat, slotEvidence, gapSeconds, channelCount, hopShare } = measures;
  const examined = members.filter(({ burst }) => burst.modulation);
  const meanOf = (measureOf: (burst: Burst) => number): number => mean(members.map(({ burst }) => measureOf(burst)));
  const [shares, logShares] = [zeros(RADIO_KINDS.length), zeros(RADIO_KINDS.length)];
  for (const member of members)
    for (const [kind, share] of member.shares.entries()) shares[kind]! += share / members.length;
  const best = examined.length > 0 ? examined : members;
  for (const member of best) {
    for (const [kind, share] of member.shares.entries())
      logShares[kind]! += (1 + Math.log(share + 1e-3) / 4) / best.length;
  }
  const gapCount = Math.max(1, gapSeconds.length);
  const slots = beat ? beat.periodSeconds / 1.25e-3 : 0.5;
  return [
    ...shares.map((share) => 2 * share),
    ...logShares,
    Number(family === 'packets'),
    Number(family === 'control packets'),
    ...MARKS.map((markOf) =>
      examined.length > 0 ? mean(examined.map(({ burst }) => strengthOf(markOf(burst.modulation!) ?? 0))) : 0,
    ),
    3 * meanOf(({ outline }) => outline.flanks[1]),
    3 * meanOf(({ outline }) => outline.approach),
    2 * meanOf(({ outline }) => outline.hiddenFlankShare),
    meanOf(({ outline }) => Math.min(2, outline.envelopeRipple)),
    Math.log(members.length) / 2,
    Math.log1p(examined.length) / 2,
    logOf(bandwidthHz, 2e6),
    Math.tanh(2 * Math.log(meanOf(({ outline, binHz }) => outline.mostBins * binHz) / 0.8e6)),
    logOf(burstSeconds, 1e-3),
    Math.min(2, 4 * meanOf((burst) => Math.abs(Math.log(secondsOf(burst) / burstSeconds)))),
    Math.min(2, 4 * meanOf((burst) => Math.abs(Math.log(bandwidthOf(burst) / bandwidthHz)))),
    meanOf((burst) => clamp(burst.snrDb, -10, 30)) / 15,
    meanOf((burst) => Number(burst.isSteady)),
    meanOf((burst) => burst.cutEnds),
    meanOf((burst) => burst.cutSides),
    meanOf((burst) => Number(burst.outline.isEndHidden)),
    Math.log(channelCount) / 2,
    channelCount / members.length,
    2 * hopShare,
    ...measures.busiestShares.map((share) => 2 * share),
    Math.tanh(slotEvidence / 10),
    slotEvidence / gapCount,
    ...(gapSeconds.length > 0
      ? [1, ...[0.1, 0.5].map((share) => logOf(quantile(gapSeconds, share), 10e-3))]
      : zeros(3)),
    ...(beat
      ? [1, strengthOf(beat.evidence), beat.evidence / gapCount / 3, logOf(beat.periodSeconds, 10e-3)]
      : zeros(4)),
    beat ? Math.min(1, burstSeconds / beat.periodSeconds) : 0,
    Number(Math.abs(slots - Math.round(slots)) < 0.02),
  ];
}
