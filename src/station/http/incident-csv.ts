import { stringify } from 'csv-stringify/sync';
import { incidentRecord } from '../incident-record.js';
import type { StoredIncident } from '../types.js';
import type { IncidentRecord } from './wire.js';

/** The form that spreadsheets take for a date. */
const utc = (seconds: number | null): string =>
  seconds === null ? '' : new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' ');

const COLUMNS: Readonly<Record<string, (record: IncidentRecord) => string | number | null | undefined>> = {
  id: ({ id }) => id,
  state: ({ state }) => state,
  start_utc: ({ start }) => utc(start),
  alerted_utc: ({ alerted }) => utc(alerted),
  end_utc: ({ end }) => utc(end),
  duration_seconds: ({ start, lastSeen }) => Number((lastSeen - start).toFixed(3)),
  score: ({ score }) => score,
  sensors: ({ sensors }) => sensors.join(' | '),
  sources: ({ sources }) => sources.join(' | '),
  reasons: ({ reasons }) => reasons.join(' | '),
  late: ({ late }) => `${late}`,
  acknowledged_utc: ({ acknowledged }) => utc(acknowledged),
  mark: ({ mark }) => mark,
  latitude: ({ position }) => position?.latitudeDegrees,
  longitude: ({ position }) => position?.longitudeDegrees,
};

/** A spreadsheet that is set to semicolons starts a cell after each, whatever the quotes say, and may trim spaces. */
const FORMULA_START = /(^ +|[;\t\r\n][ "]*)(?=[-=+@])/g;
const FORMAT = {
  escape_formulas: true,
  record_delimiter: 'windows',
  quoted_match: /[\r\n]/,
  cast: { string: (text: string): string => text.replace(FORMULA_START, "$1'") },
} as const;

export async function* incidentCsv(pages: AsyncIterable<readonly StoredIncident[]>): AsyncGenerator<string> {
  // Without the byte-order mark, Excel misreads accents.
  yield stringify([Object.keys(COLUMNS)], { ...FORMAT, bom: true });
  for await (const page of pages) {
    const rows = page.map(incidentRecord).map((record) => Object.values(COLUMNS).map((cellOf) => cellOf(record)));
    yield stringify(rows, FORMAT);
  }
}
