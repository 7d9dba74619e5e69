import { type IncidentScores, PROMPT_ALERT_SECONDS } from './incidents.js';
import type { PictureScores } from './pictures.js';
import type { DetectionScores, Figures } from './score.js';
import { confusionTable, named, outOf, percent, table } from './tables.js';

const WEAKEST_SHOWN = 5;

/** One split's scores, for people to read. */
export function describeScores(scores: DetectionScores): string {
  const row = ([name, figures]: readonly [string, Figures]): string[] => [
    name,
    String(figures.hits + figures.misses),
    ...(['precision', 'recall', 'f1', 'ap50'] as const).map((key) => percent(figures[key], figures.intervals[key])),
    percent(figures.ap50to95),
  ];
  const figures = table([
    ['', 'Labels', 'Precision', 'Recall', 'F1', 'AP50', 'AP50:95'],
    row(['All classes', scores.overall]),
    ...Object.entries(scores.byClass).map(([name, figures]) => row([`  ${name}`, figures])),
    row(['Classes ignored', scores.classesIgnored]),
    ...Object.entries(scores.byDistance).map(([name, figures]) => row([`Distance: ${name}`, figures])),
  ]);
  const weakest = scores.byRecording
    .filter(({ misses, falseAlarms }) => misses + falseAlarms > 0)
    .sort((a, b) => b.misses + b.falseAlarms - a.misses - a.falseAlarms)
    .slice(0, WEAKEST_SHOWN)
    .map(({ name, misses, falseAlarms, f1 }) => [name, String(misses), String(falseAlarms), percent(f1)]);
  const boxes = [
    `Per cent, at IoU 0.5 and a score of ${scores.minScore} or more. In brackets: 95% intervals from resampling recordings.`,
    figures,
    confusionTable(scores.confusion),
    ...(weakest.length > 0 ? [table([['Most errors', 'Missed', 'False', 'F1'], ...weakest])] : []),
  ];
  return [
    ...(scores.labelledFrames > 0 ? boxes : []),
    ...(scores.droneOrNot ? [describePictures(scores.droneOrNot)] : []),
    ...(scores.incidents ? [describeIncidents(scores.incidents)] : []),
  ].join('\n\n');
}

function describePictures(scores: PictureScores): string {
  const { pictures, accuracy, f1, intervals, hits, misses, missed, mistaken } = scores;
  const some = (names: readonly string[]): readonly string[] =>
    names.length > WEAKEST_SHOWN ? [...names.slice(0, WEAKEST_SHOWN), '...'] : names;
  const hasDrones = hits + misses > 0;
  return [
    `Drone or not, by picture: accuracy ${percent(accuracy, intervals.accuracy)}${hasDrones ? `, F1 ${percent(f1, intervals.f1)}` : ''}`,
    ...(hasDrones ? [`Drone pictures that say drone: ${hits} of ${hits + misses}`] : []),
    ...named('not', some(missed)),
    `Other pictures that say drone: ${mistaken.length} of ${pictures - hits - misses}`,
    ...named('namely', some(mistaken)),
  ].join('\n');
}

function describeIncidents(incidents: IncidentScores): string {
  const falseAlarms = [
    outOf(incidents.falseAlarms.length, incidents.otherClips),
    ...named('in', incidents.falseAlarms),
  ].join('\n');
  if (incidents.droneClips === 0) return `Drone-free recordings with an incident: ${falseAlarms}`;
  return [
    `Drone clips with an incident: ${outOf(incidents.withIncident, incidents.droneClips)}`,
    ...named('none in', incidents.missed),
    `Alerted within ${PROMPT_ALERT_SECONDS} s of the first labelled drone: ${outOf(incidents.alertedPromptly, incidents.droneClips)}`,
    ...named('outside that time', incidents.late),
    `Other clips with an incident: ${falseAlarms}`,
  ].join('\n');
}
