// Scores what was heard, second by second and recording by recording. Pure: no files, no models.
import type { Incident, SoundWindow } from '../../core/evidence.js';
import { quantile, sum } from '../../core/numbers.js';
import { SOUND_CLASSES, type SoundClass } from '../../core/sound.js';
import { type ConfusionMatrix, emptyConfusion } from './confusion.js';
import { type Interval, poissonUpperBound, resampledIntervals } from './intervals.js';
import { meanOfKnown, type Rates, ratesOf, share } from './rates.js';
import { confusionTable, named, outOf, percent, table } from './tables.js';

const RESAMPLES = 1000;

export interface HeardRecording {
  readonly name: string;
  readonly class: SoundClass;
  readonly windows: readonly SoundWindow[];
  readonly incidents: readonly Incident[];
}

export interface SoundScores {
  readonly byClass: Record<SoundClass, Rates>;
  /** Over the classes that have recordings. */
  readonly macroF1: number | undefined;
  readonly macroF1Interval: Interval | undefined;
  /** Counts windows. Those of digital silence have no class, and are in no other figure. */
  readonly confusion: ConfusionMatrix<SoundClass, SoundClass | 'silent'>;
  readonly droneRecordings: number;
  readonly missed: readonly string[];
  readonly medianAlertSeconds: number | undefined;
  readonly otherRecordings: number;
  readonly falseAlarms: readonly string[];
  /** Of other sounds, without their digital silence. */
  readonly otherHours: number;
  readonly falseIncidentsPerHour: number | undefined;
  /** One-sided, at 95%. */
  readonly falseIncidentsPerHourUpperBound: number | undefined;
}

export function scoreSounds(recordings: readonly HeardRecording[]): SoundScores {
  const drones = recordings.filter((recording) => recording.class === 'drone');
  const others = recordings.filter((recording) => recording.class !== 'drone');
  const alerts = drones.flatMap(({ incidents }) => incidents[0]?.alertedSeconds ?? []);
  const falseCount = sum(others.map(({ incidents }) => incidents.length));
  const audible = others.flatMap(({ windows }) => windows.filter(({ scores }) => scores));
  const otherHours = sum(audible.map(({ startSeconds, endSeconds }) => endSeconds - startSeconds)) / 3600;
  return {
    ...scoreWindows(recordings),
    macroF1Interval: resampledIntervals(recordings, RESAMPLES, (drawn) => ({ f1: scoreWindows(drawn).macroF1 })).f1,
    droneRecordings: drones.length,
    missed: drones.filter(({ incidents }) => incidents.length === 0).map(({ name }) => name),
    medianAlertSeconds: alerts.length > 0 ? quantile(alerts, 0.5) : undefined,
    otherRecordings: others.length,
    falseAlarms: others.filter(({ incidents }) => incidents.length > 0).map(({ name }) => name),
    otherHours,
    falseIncidentsPerHour: share(falseCount, otherHours),
    falseIncidentsPerHourUpperBound: share(poissonUpperBound(falseCount), otherHours),
  };
}

function scoreWindows(recordings: readonly HeardRecording[]): Pick<SoundScores, 'byClass' | 'macroF1' | 'confusion'> {
  const confusion = emptyConfusion(SOUND_CLASSES, [...SOUND_CLASSES, 'silent']);
  for (const { class: truth, windows } of recordings) {
    for (const window of windows) confusion[truth][window.scores ? window.class : 'silent']++;
  }
  const rates = SOUND_CLASSES.map((name) => {
    const rest = SOUND_CLASSES.filter((other) => other !== name);
    const misses = sum(rest.map((other) => confusion[name][other]));
    return ratesOf([
      { hits: confusion[name][name], misses, falseAlarms: sum(rest.map((other) => confusion[other][name])) },
    ]);
  });
  return {
    byClass: Object.fromEntries(SOUND_CLASSES.map((name, place) => [name, rates[place]])) as SoundScores['byClass'],
    macroF1: meanOfKnown(rates.filter(({ recall }) => recall !== undefined).map(({ f1 }) => f1)),
    confusion,
  };
}

/** One split's scores, for people to read. */
export function describeSoundScores(scores: SoundScores): string {
  const { droneRecordings, missed, otherRecordings, falseAlarms, medianAlertSeconds, falseIncidentsPerHour } = scores;
  const classRows = Object.entries(scores.byClass).map(([name, { hits, misses, precision, recall, f1 }]) => [
    name,
    String(hits + misses),
    ...[precision, recall, f1].map((value) => percent(value)),
  ]);
  const incidentLines = [
    `Drone recordings with an incident: ${outOf(droneRecordings - missed.length, droneRecordings)}`,
    ...named('none in', missed),
    medianAlertSeconds !== undefined && `Median time to alert: ${medianAlertSeconds.toFixed(1)} s`,
    `Other recordings with an incident: ${outOf(falseAlarms.length, otherRecordings)}`,
    ...named('in', falseAlarms),
    falseIncidentsPerHour !== undefined &&
      `False incidents an hour: ${falseIncidentsPerHour.toFixed(1)}, at most ${scores.falseIncidentsPerHourUpperBound!.toFixed(1)} ` +
        `with 95% confidence, from ${(scores.otherHours * 60).toFixed(1)} minutes of other sound`,
  ];
  return [
    'Per cent, over one-second windows. In brackets: the 95% interval from resampling recordings.',
    table([
      ['', 'Windows', 'Precision', 'Recall', 'F1'],
      ...classRows,
      ['Macro average', '', '', '', percent(scores.macroF1, scores.macroF1Interval)],
    ]),
    confusionTable(scores.confusion),
    incidentLines.filter(Boolean).join('\n'),
  ].join('\n\n');
}
