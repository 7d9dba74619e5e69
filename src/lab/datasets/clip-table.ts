// `clips.csv`: each clip's split, distance and scene.
import { parse } from 'csv-parse/sync';
import { InputError } from '../../core/errors.js';
import { readText } from './label-files.js';
import type { LabelledRecording } from './recording.js';

export type ClipFacts = Pick<LabelledRecording, 'split' | 'distance' | 'scene'>;

/** By clip name in upper case. */
export function readClipTable(path: string): Map<string, ClipFacts> {
  const rows = rowsOf(path);
  const headerAt = rows.findIndex((row) => row.includes('clip') && row.includes('split'));
  const header = rows[headerAt]?.map((column) => column.replace(/[\s-]/g, '_'));
  if (!header) throw new InputError(`${path}: needs a header row with the columns "clip" and "split"`);
  const clips = new Map<string, ClipFacts>();
  for (const row of rows.slice(headerAt + 1)) {
    const cell = (column: string): string | undefined => row[header.indexOf(column)] || undefined;
    const name = cell('clip')?.toUpperCase();
    if (!name) continue;
    if (clips.has(name)) throw new InputError(`${path}: ${name} is listed twice`);
    clips.set(name, { split: cell('split'), distance: cell('distance'), scene: cell('drone_scene') });
  }
  return clips;
}

function rowsOf(path: string): string[][] {
  const text = readText(path, 'csv').toLowerCase();
  // Spreadsheets choose the separator by country; the header row shows which it is.
  const delimiter = /[,;\t]/.exec(
    text.split(/[\r\n]/).find((line) => /\bclip\b/.test(line) && /\bsplit\b/.test(line)) ?? '',
  )?.[0];
  try {
    return parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      skip_empty_lines: true,
      relax_column_count: true,
      relax_quotes: true,
    });
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message}`);
  }
}
