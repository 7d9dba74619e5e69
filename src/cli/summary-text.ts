import type { Health, Incident } from '../core/evidence.js';
import { verdictOf } from '../outputs/report/verdict.js';
import { type Clock, clockOf, clockSpan, clockTime, counted, nameOf } from '../outputs/report/wording.js';
import type { CameraSummary, SoundSummary, Summary } from '../pipeline/index.js';
import { printable } from './progress-line.js';
import { describeEmitters, describeRadio, radioAssumptions } from './radio-text.js';

const MOST_PROBLEMS_LISTED = 10;
const STATES: Partial<Record<Health['problem'], string>> = {
  'no-signal': 'had no signal',
  sparse: 'had too few frames',
};

/** A recording that failed has no summary, but a drone seen before it broke off must still be told. */
export interface Outcome {
  readonly source: string;
  readonly incidents: Incident[];
  summary?: Summary;
}

export function describeOutcomes(outcomes: readonly Outcome[]): string {
  const blocks = outcomes
    .filter(({ summary, incidents }) => summary || incidents.length > 0)
    .map((outcome) => [nameOf(outcome.source), ...linesOf(outcome)].map(printable).join('\n  '));
  if (outcomes.length > 1) blocks.push(describeBatch(outcomes));
  return blocks.join('\n\n');
}

export function assumptionsOf({ sensor, sensorAssumed, sensorReason, clockNotes, cameras, radio }: Summary): string[] {
  const lines = [...clockNotes];
  const assumedFrameRateHz = cameras.find((camera) => camera.assumedFrameRateHz)?.assumedFrameRateHz;
  if (sensorAssumed) lines.push(`Assumed ${sensor}, because ${sensorReason}; --sensor sets it.`);
  if (assumedFrameRateHz) lines.push(`Assumed ${assumedFrameRateHz} frames a second; --frame-rate sets it.`);
  return radio ? [...lines, ...radioAssumptions(radio)] : lines;
}

function linesOf({ source, summary, incidents }: Outcome): string[] {
  const last = incidents.at(-1)!;
  const clock = summary ? clockOf(summary.sensor, summary.durationSeconds) : clockOf(last.sensors[0]!, last.endSeconds);
  const incidentLines = incidents.flatMap((incident) => describeIncident(incident, clock));
  if (!summary) return ['Drone detected before the recording broke off.', ...incidentLines];
  const { cameras, health, otherTracks, sound, radio, outputs } = summary;
  const { headline, detail } = verdictOf(incidents.length, health.length);
  const tracks = Object.entries(otherTracks).map(([name, count]) => counted(count, name));
  return [
    ...cameras.map((camera) => describeCamera(camera, source)),
    ...(sound ? [describeSound(sound, source)] : []),
    ...(radio ? [describeRadio(radio, source)] : []),
    ...assumptionsOf(summary),
    `${headline}. ${detail}`,
    ...incidentLines,
    ...health.slice(0, MOST_PROBLEMS_LISTED).map((each) => describeHealth(each, clock)),
    ...(health.length > MOST_PROBLEMS_LISTED
      ? [`and ${health.length - MOST_PROBLEMS_LISTED} more; --json lists them all`]
      : []),
    ...(tracks.length > 0 ? [`Other tracks: ${tracks.join(', ')}`] : []),
    ...(radio ? describeEmitters(radio, clock) : []),
    ...(outputs ? [`Report: ${outputs.reportPath}`] : []),
    ...cameras.slice(1).flatMap(({ sensor, reportPath }) => (reportPath ? `Report on ${sensor}: ${reportPath}` : [])),
  ];
}

function describeCamera(
  { sensor, source, width, height, frameCount, durationSeconds }: CameraSummary,
  scene: string,
): string {
  const name = source === scene ? sensor : `${sensor} from ${source}`;
  return `${name}, ${width}x${height}, ${counted(frameCount, 'frame')}, ${clockTime(durationSeconds)}`;
}

function describeSound(
  { source, rateHz, channelCount, durationSeconds, windowCounts }: SoundSummary,
  scene: string,
): string {
  const heard = Object.entries(windowCounts).flatMap(([name, count]) => (count > 0 ? `${name} ${count} s` : []));
  const facts = [
    source === scene ? 'audio' : `audio from ${source}`,
    `${rateHz / 1000} kHz`,
    counted(channelCount, 'channel'),
    clockTime(durationSeconds),
  ];
  return facts.join(', ') + (heard.length > 0 ? ` (${heard.join(', ')})` : '');
}

function describeIncident(incident: Incident, clock: Clock): string[] {
  const { id, alertedSeconds, score, reasons } = incident;
  return [
    `Incident ${id}: ${clockSpan(incident, clock)}, alerted at ${clock(alertedSeconds)}, score ${score.toFixed(2)}`,
    ...reasons.map((reason) => `  ${reason}`),
  ];
}

function describeHealth(health: Health, clock: Clock): string {
  const state = STATES[health.problem] ?? `was ${health.problem}`;
  return `Sensor problem: ${health.sensor} ${state} from ${clockSpan(health, clock)}`;
}

function describeBatch(outcomes: readonly Outcome[]): string {
  const withDrone = outcomes.filter(({ incidents }) => incidents.length > 0).length;
  const withProblem = outcomes.filter(({ summary }) => summary?.health.length).length;
  const failed = outcomes.filter(({ summary }) => !summary).length;
  return `${outcomes.length} recordings: ${withDrone} with a drone, ${withProblem} with a sensor problem, ${failed} failed.`;
}
