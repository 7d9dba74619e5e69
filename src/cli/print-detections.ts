import { basename } from 'node:path';
import { SENSORS } from '../core/evidence.js';
import { type BatchOptions, type BatchRecord, detectAll, type Progress, type Scene } from '../pipeline/index.js';
import { modelPathsOf } from '../pipeline/models.js';
import { distinctRecordings, findRecordings } from '../pipeline/recognition.js';
import { filesOf } from '../pipeline/scene-files.js';
import { interruptibly } from './interruption.js';
import { jsonLine } from './json-lines.js';
import { LineOutput } from './line-output.js';
import { ProgressLine, printable } from './progress-line.js';
import { unusedRadioFlags } from './radio-text.js';
import { assumptionsOf, describeOutcomes, type Outcome } from './summary-text.js';

export interface PrintOptions extends Omit<BatchOptions, 'signal' | 'onProgress'> {
  readonly json?: boolean | undefined;
}

/** What `lapwing detect` does once its arguments are read. Sets a failing exit status if any recording fails. */
export async function printDetections(
  given: readonly string[] | Scene,
  { json, ...options }: PrintOptions,
): Promise<void> {
  const isScene = !('length' in given);
  const sources = isScene
    ? [filesOf(given)[0]!.path]
    : distinctRecordings((await Promise.all(given.map((path) => findRecordings(path, options)))).flat());
  const outcomes = new Map(sources.map((source): [string, Outcome] => [source, { source, incidents: [] }]));
  const assumptions = new Set<string>();
  const progressLine = new ProgressLine();
  let doneCount = 0;

  const onProgress = (progress: Progress): void => {
    const batch = sources.length > 1 ? `${doneCount} of ${sources.length} done, ` : '';
    progressLine.show(batch + describeProgress(progress));
  };
  const warn = (message: string): void => {
    progressLine.clear();
    console.error(`lapwing: ${printable(message)}`);
  };
  const note = (record: BatchRecord): void => {
    if (record.type === 'incident') outcomes.get(record.source)!.incidents.push(record);
    else if (record.type === 'error') {
      doneCount++;
      process.exitCode = 1;
      warn(record.message);
    } else if (record.type === 'summary') {
      doneCount++;
      outcomes.get(record.source)!.summary = record;
      // The readable summary says these itself. Beside JSON, each is said once.
      for (const assumption of json ? assumptionsOf(record) : []) {
        if (!assumptions.has(assumption)) warn(assumption);
        assumptions.add(assumption);
      }
    }
  };

  await interruptibly(async (signal) => {
    const output = new LineOutput(signal, () => process.stdout.isTTY && progressLine.clear());
    try {
      for await (const record of detectAll(isScene ? [given] : sources, { ...options, signal, onProgress })) {
        note(record);
        if (json) await output.print(jsonLine(record));
      }
    } finally {
      output.flush();
      progressLine.clear();
    }
    for (const message of await unusedOptions([...outcomes.values()], options)) warn(message);
    const text = json ? '' : describeOutcomes([...outcomes.values()]);
    if (text) await output.print(text);
    output.flush();
  });
}

async function unusedOptions(outcomes: readonly Outcome[], options: BatchOptions): Promise<string[]> {
  const read = outcomes.flatMap(({ summary }) => summary ?? []);
  if (read.length === 0) return [];
  const paths = await modelPathsOf(options);
  // A recording that broke off may have used the model.
  const where = read.length < outcomes.length ? ' on the recordings that were read to their end' : '';
  const used = new Set(
    read.flatMap(({ cameras, sound, radio }) => [
      ...cameras.map(({ sensor }) => sensor),
      sound && 'audio',
      radio && 'rf',
    ]),
  );
  const models = Object.entries(paths).flatMap(([role, path]) => {
    if (role === 'fusion') return [];
    const sensor = SENSORS.find((name) => name === role) ?? 'visible';
    if (used.has(sensor)) return [];
    const reason =
      sensor === 'audio' || sensor === 'rf'
        ? `${sensor === 'rf' ? 'radio' : 'sound'} and none was read`
        : `a ${sensor} camera and no ${sensor} pictures were read`;
    return `${path}: not used${where}, because it is for ${reason}`;
  });
  const radios = read.flatMap(({ radio }) => radio ?? []);
  return where ? models : [...models, ...unusedRadioFlags(radios, options.iq)];
}

function describeProgress({ source, stage, readSeconds, durationSeconds }: Progress): string {
  if (stage !== 'detecting') return `${stage}: ${basename(source)}`;
  const total = durationSeconds === undefined ? '' : ` of ${durationSeconds.toFixed(1)}`;
  return `${readSeconds.toFixed(1)}${total} s: ${basename(source)}`;
}
