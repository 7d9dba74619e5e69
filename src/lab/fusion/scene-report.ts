// The scores of whole scenes as tables, and their reliability as a picture.
import { html } from '../../outputs/report/markup.js';
import { LEGEND_LEFT, squarePlot, TOP, xOf, yOf } from '../evaluation/square-plot.js';
import { percent, table } from '../evaluation/tables.js';
import type { Reliability } from './calibration.js';
import type { MixScores, SceneScores } from './score-timelines.js';

const MOST_LISTED = 20;

export function describeSceneScores({ rows, reliability }: SceneScores): string {
  const totals = rows.filter(({ scenario }) => scenario === undefined);
  const scenarios = [...new Set(rows.flatMap(({ scenario }) => scenario ?? []))];
  const byScenario = (
    title: string,
    applies: (row: MixScores) => boolean,
    cell: (row: MixScores) => string,
  ): string[] => {
    const lines = [...scenarios, undefined]
      .map((scenario) => rows.filter((row) => row.scenario === scenario))
      .filter((own) => own.some(applies))
      .map((own) => [own[0]!.scenario ?? 'All', ...own.map((row) => (applies(row) ? cell(row) : '-'))]);
    return lines.length > 0 ? [table([[title, ...totals.map(titleOf)], ...lines])] : [];
  };
  const hasFlights = ({ flights }: MixScores): boolean => flights > 0;
  const fixed = (value: number | undefined, digits = 1): string => value?.toFixed(digits) ?? '-';
  const overall = (title: string, cell: (row: MixScores) => string | number): string[] => [
    title,
    ...totals.map((row) => String(cell(row))),
  ];
  const { falseIncidents } = totals.findLast(({ fusion }) => fusion === 'default')!;
  return [
    ...byScenario('Flights detected', hasFlights, ({ detected, flights }) => `${detected}/${flights}`),
    ...byScenario('Median seconds to alert', hasFlights, (row) => fixed(row.medianAlertSeconds, 2)),
    ...byScenario(
      'False incidents (an hour)',
      ({ droneFreeSeconds }) => droneFreeSeconds > 0,
      (row) => `${row.falseIncidents.length} (${fixed(row.falseIncidentsPerHour, 0)})`,
    ),
    table([
      overall('Overall', titleOf),
      overall('Errors: missed or false', (row) => row.flights - row.detected + row.falseIncidents.length),
      overall('Repeated incidents', (row) => row.repeats),
      overall('Incidents with a wrong track', (row) => row.wrongTracks),
      overall('Drone-free minutes', (row) => fixed(row.droneFreeSeconds / 60)),
      overall('False an hour, at most (95%)', (row) => fixed(row.falseIncidentsPerHourUpperBound)),
    ]),
    table([
      ['Score', 'Was a drone', 'Cases'],
      ...reliability.bins.map(({ meanScore, droneShare, count }) => [
        percent(meanScore),
        percent(droneShare),
        `${count}`,
      ]),
    ]),
    `Calibration error: ${percent(reliability.calibrationError)} points.`,
    ...(falseIncidents.length > 0 ? [['False incidents:', ...falseIncidents.slice(0, MOST_LISTED)].join('\n  ')] : []),
  ].join('\n\n');
}

function titleOf({ sensors, fusion }: MixScores): string {
  if (fusion !== 'default') return fusion;
  return sensors.length > 2 ? 'all' : sensors.join('+');
}

export function reliabilityPlot({ bins, calibrationError }: Reliability): string {
  const points = bins.map(({ meanScore, droneShare, count }) => {
    const [x, y] = [xOf(meanScore), yOf(droneShare)];
    return html`<circle cx="${x}" cy="${y}" r="5" fill="#c0392b"/>
<text x="${x}" y="${y}" dx="${meanScore > 0.97 ? 9 : -9}" dy="-6" text-anchor="${meanScore > 0.97 ? 'start' : 'end'}">${count}</text>`;
  });
  const line = bins.map(({ meanScore, droneShare }) => `${xOf(meanScore)},${yOf(droneShare)}`).join(' ');
  const marks = html`<path d="M${xOf(0)} ${yOf(0)}L${xOf(1)} ${yOf(1)}" stroke="#888" stroke-dasharray="5"/>
<polyline points="${line}" fill="none" stroke="#c0392b" stroke-width="2"/>${points}
<text x="${LEGEND_LEFT}" y="${TOP + 40}">Mean gap: ${percent(calibrationError)} points</text>
<text x="${LEGEND_LEFT}" y="${TOP + 64}">Numbers count the cases.</text>`;
  return squarePlot('Reliability of the fused score', 'Score', 'Share that was a drone', marks);
}
