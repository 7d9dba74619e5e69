import type { Health, Incident } from '../core/evidence.js';
import { verdictOf } from '../outputs/report/verdict.js';
import { clockSpan, clockTime, counted } from '../outputs/report/wording.js';
import type { Summary } from '../pipeline/index.js';
import { printable } from './progress-line.js';

/** A recording that failed has no summary, but a drone seen before it broke off must still be told. */
export interface Outcome {
  readonly source: string;
  readonly incidents: Incident[];
  summary?: Summary;
}

export function describeOutcomes(outcomes: readonly Outcome[]): string {
  const blocks = outcomes
    .filter(({ summary, incidents }) => summary || incidents.length > 0)
    .map((outcome) => [outcome.source, ...linesOf(outcome)].map(printable).join('\n  '));
  if (outcomes.length > 1) blocks.push(describeBatch(outcomes));
  return blocks.join('\n\n');
}

export function assumptionsOf({ sensor, sensorAssumed, colouring, assumedFrameRateHz }: Summary): string[] {
  const lines = [];
  if (sensorAssumed) lines.push(`Assumed ${sensor}, because the picture is ${colouring}; --sensor sets it.`);
  if (assumedFrameRateHz) lines.push(`Assumed ${assumedFrameRateHz} frames a second; --frame-rate sets it.`);
  return lines;
}

function linesOf({ summary, incidents }: Outcome): string[] {
  if (!summary) return ['Drone detected before the recording broke off.', ...incidents.flatMap(describeIncident)];
  const { sensor, width, height, frameCount, durationSeconds, health, otherTracks, outputs } = summary;
  const { headline, detail } = verdictOf(incidents.length, health.length);
  const tracks = Object.entries(otherTracks).map(([name, count]) => counted(count, name));
  return [
    `${sensor}, ${width}x${height}, ${counted(frameCount, 'frame')}, ${clockTime(durationSeconds)}`,
    ...assumptionsOf(summary),
    `${headline}. ${detail}`,
    ...incidents.flatMap(describeIncident),
    ...health.map(describeHealth),
    ...(tracks.length > 0 ? [`Other tracks: ${tracks.join(', ')}`] : []),
    ...(outputs ? [`Report: ${outputs.reportPath}`] : []),
  ];
}

function describeIncident(incident: Incident): string[] {
  const { id, alertedSeconds, score, reasons } = incident;
  return [
    `Incident ${id}: ${clockSpan(incident)}, alerted at ${clockTime(alertedSeconds)}, score ${score.toFixed(2)}`,
    ...reasons.map((reason) => `  ${reason}`),
  ];
}

function describeHealth(health: Health): string {
  return `Sensor problem: ${health.sensor} was ${health.problem} from ${clockSpan(health)}`;
}

function describeBatch(outcomes: readonly Outcome[]): string {
  const withDrone = outcomes.filter(({ incidents }) => incidents.length > 0).length;
  const withProblem = outcomes.filter(({ summary }) => summary?.health.length).length;
  const failed = outcomes.filter(({ summary }) => !summary).length;
  return `${outcomes.length} recordings: ${withDrone} with a drone, ${withProblem} with a sensor problem, ${failed} failed.`;
}
