// Detection rate, false incidents and time to alert, for each scenario and mix of sensors.
import { type Incident, SENSORS, type Sensor } from '../../core/evidence.js';
import { quantile, sum } from '../../core/numbers.js';
import { FUSION_RECIPES, Fusion, type FusionSettings } from '../../fusion/fusion.js';
import type { FusionModel } from '../../fusion/model.js';
import { poissonUpperBound } from '../evaluation/intervals.js';
import { share } from '../evaluation/rates.js';
import { type Outcome, peakScores, type Reliability, reliabilityOf } from './calibration.js';
import { type Part, stepsOf } from './takes.js';

export interface Span {
  readonly startSeconds: number;
  readonly endSeconds: number;
}

export interface Timeline {
  readonly scenario: string;
  readonly name: string;
  readonly parts: readonly Part[];
  /** When a drone was there, whether or not a sensor could sense it. */
  readonly flights: readonly Span[];
}

export interface Mix {
  readonly sensors: readonly Sensor[];
  readonly fusion: (typeof FUSION_RECIPES)[number];
}

export interface MixScores extends Mix {
  /** Missing on the row for all scenarios together. */
  readonly scenario: string | undefined;
  readonly flights: number;
  readonly detected: number;
  /** Incidents beyond a flight's first. */
  readonly repeats: number;
  /** Incidents that name a camera's track as the drone, where that camera is known to show none. */
  readonly wrongTracks: number;
  readonly medianAlertSeconds: number | undefined;
  /** The timeline and the first reason of each. */
  readonly falseIncidents: readonly string[];
  /** While a sensor of the mix was recording. */
  readonly droneFreeSeconds: number;
  readonly falseIncidentsPerHour: number | undefined;
  /** At 95%, if they come by chance. */
  readonly falseIncidentsPerHourUpperBound: number | undefined;
}

export interface SceneScores {
  readonly rows: readonly MixScores[];
  /** Of the default fusion's highest score in each stretch in which a sensor suspected a drone, over all mixes. */
  readonly reliability: Reliability;
}

interface Tally {
  readonly timeline: Timeline;
  readonly alertSeconds: readonly number[];
  readonly repeats: number;
  readonly wrongTracks: number;
  readonly falseIncidents: readonly string[];
  readonly droneFreeSeconds: number;
}

const PUBLISHED_PAIRS: readonly (readonly Sensor[])[] = [
  ['thermal', 'audio'],
  ['visible', 'rf'],
];

export async function scoreTimelines(
  timelines: readonly Timeline[],
  model: FusionModel,
  { sensitivity }: Pick<FusionSettings, 'sensitivity'> = {},
): Promise<SceneScores> {
  const scenarios = [...new Set(timelines.map(({ scenario }) => scenario))];
  const rows: MixScores[] = [];
  const outcomes: Outcome[] = [];
  for (const mix of mixesOf(timelines)) {
    const tallies: Tally[] = [];
    for (const whole of timelines) {
      const timeline = { ...whole, parts: whole.parts.filter(({ take }) => mix.sensors.includes(take.sensor)) };
      if (timeline.parts.length === 0) continue;
      tallies.push(tallyOf(timeline, await incidentsOf(timeline.parts, { fusion: mix.fusion, sensitivity }, model)));
      if (mix.fusion === 'default') outcomes.push(...(await outcomesOf(timeline, model)));
    }
    for (const scenario of [...scenarios, undefined]) {
      const own = tallies.filter(({ timeline }) => timeline.scenario === (scenario ?? timeline.scenario));
      rows.push({ ...mix, scenario, ...pooled(own) });
    }
  }
  return { rows, reliability: reliabilityOf(outcomes) };
}

export async function incidentsOf(
  parts: readonly Part[],
  settings: FusionSettings,
  model: FusionModel,
): Promise<Incident[]> {
  const fusion = new Fusion(settings, async () => model);
  const findings = [];
  for (const step of stepsOf(parts)) findings.push(...(await fusion.advance(step)));
  return [...findings, ...fusion.finish()].filter((finding) => finding.type === 'incident');
}

/** Each sensor alone, the published pairs, and all of them by each fusion. */
function mixesOf(timelines: readonly Timeline[]): Mix[] {
  const all = SENSORS.filter((sensor) =>
    timelines.some(({ parts }) => parts.some(({ take }) => take.sensor === sensor)),
  );
  const fewer = [...all.map((sensor) => [sensor]), ...PUBLISHED_PAIRS].filter(
    (sensors) => sensors.length < all.length && sensors.every((sensor) => all.includes(sensor)),
  );
  return [
    ...fewer.map((sensors): Mix => ({ sensors, fusion: 'default' })),
    ...FUSION_RECIPES.slice(0, all.length > 1 ? undefined : 1).map((fusion) => ({ sensors: all, fusion })),
  ];
}

function overlap(a: Span, b: Span): number {
  return Math.min(a.endSeconds, b.endSeconds) - Math.max(a.startSeconds, b.startSeconds);
}

function tallyOf(timeline: Timeline, incidents: readonly Incident[]): Tally {
  const { name, parts, flights } = timeline;
  const byFlight = flights.map((flight) => incidents.filter((incident) => overlap(incident, flight) >= 0));
  const recorded = {
    startSeconds: Math.min(...parts.map(({ take, atSeconds }) => atSeconds + take.startSeconds)),
    endSeconds: Math.max(...parts.map(({ take, atSeconds }) => atSeconds + take.endSeconds)),
  };
  const isEmpty = (sensor: Sensor): boolean =>
    parts.some(({ take }) => take.sensor === sensor && take.holdsDrone === false);
  return {
    timeline,
    alertSeconds: byFlight.flatMap(([first], at) =>
      first ? Math.max(0, first.alertedSeconds - flights[at]!.startSeconds) : [],
    ),
    repeats: sum(byFlight.map(({ length }) => Math.max(0, length - 1))),
    wrongTracks: incidents.filter(({ witnesses }) => witnesses.some(({ sensor, track }) => track && isEmpty(sensor)))
      .length,
    falseIncidents: incidents
      .filter((incident) => !byFlight.flat().includes(incident))
      .map(({ reasons }) => `${name}: ${reasons[0]}`),
    droneFreeSeconds:
      overlap(recorded, recorded) - sum(flights.map((flight) => Math.max(0, overlap(flight, recorded)))),
  };
}

async function outcomesOf({ parts, flights }: Timeline, model: FusionModel): Promise<Outcome[]> {
  const canSense = parts.some(({ take }) => take.holdsDrone !== false);
  return (await peakScores(model, stepsOf(parts))).map((peak) => ({
    score: peak.score,
    isDrone: canSense && flights.some((flight) => overlap(peak, flight) >= 0),
  }));
}

function pooled(tallies: readonly Tally[]): Omit<MixScores, keyof Mix | 'scenario'> {
  const alerts = tallies.flatMap(({ alertSeconds }) => alertSeconds);
  const falseIncidents = tallies.flatMap((tally) => tally.falseIncidents);
  const droneFreeSeconds = sum(tallies.map((tally) => tally.droneFreeSeconds));
  return {
    flights: sum(tallies.map(({ timeline }) => timeline.flights.length)),
    detected: alerts.length,
    repeats: sum(tallies.map(({ repeats }) => repeats)),
    wrongTracks: sum(tallies.map(({ wrongTracks }) => wrongTracks)),
    medianAlertSeconds: alerts.length > 0 ? quantile(alerts, 0.5) : undefined,
    falseIncidents,
    droneFreeSeconds,
    falseIncidentsPerHour: share(3600 * falseIncidents.length, droneFreeSeconds),
    falseIncidentsPerHourUpperBound: share(3600 * poissonUpperBound(falseIncidents.length), droneFreeSeconds),
  };
}
