import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { DEFAULT_MIN_SCORE, type Sensor } from '../core/evidence.js';
import { parseCount, parsePositive, parseScore } from './option-parsers.js';

const SENSORS: readonly Sensor[] = ['thermal', 'visible', 'audio', 'rf'];

interface Flags extends Partial<Record<Sensor, string>> {
  readonly sensor?: Sensor;
  readonly json?: boolean;
  readonly minScore?: number;
  readonly out?: string;
  readonly model?: string;
  readonly recipe?: string;
  readonly frameRate?: number;
  readonly jobs?: number;
}

export function registerDetect(program: Command): void {
  const command = program
    .command('detect')
    .description('find drones in recordings')
    .argument('[files...]', 'videos, stills, folders of numbered frames, or folders of any of these')
    .addOption(
      new Option('--sensor <kind>', 'what made the files (default: worked out from the content)').choices(SENSORS),
    );
  for (const sensor of SENSORS) {
    const option = new Option(`--${sensor} <file>`, `the ${sensor} recording of one scene`);
    command.addOption(
      option
        .conflicts('sensor')
        .argParser(onlyOnce(sensor))
        .hideHelp(sensor !== 'thermal'),
    );
  }
  command
    .option('--json', 'print JSON Lines instead of a summary')
    .option('--min-score <score>', `lowest score of a printed detection (default: ${DEFAULT_MIN_SCORE})`, parseScore)
    .option('--out <folder>', 'write annotated video, MOTChallenge and COCO results, and an HTML report')
    .option('--model <file>', 'use this model instead of the shipped one')
    .option('--recipe <name>', 'use a named configuration of the detector')
    .option('--frame-rate <hz>', 'frames a second in a sequence of stills (default: 30)', parsePositive)
    .option('--jobs <count>', 'recordings read at once (default: one for each core)', parseCount)
    .action(async (files: string[], flags: Flags) => {
      const { paths, sensor } = chooseInputs(files, flags);
      const { json, minScore, out, model: modelPath, recipe, frameRate: frameRateHz, jobs } = flags;
      const { printDetections } = await import('./print-detections.js');
      await printDetections(paths, { sensor, json, minScore, out, modelPath, recipe, frameRateHz, jobs });
    });
}

function onlyOnce(sensor: Sensor): (file: string, earlier: string | undefined) => string {
  return (file: string, earlier: string | undefined): string => {
    if (earlier !== undefined)
      throw new InputError(`--${sensor} takes one file; for more, use FILE... --sensor ${sensor}`);
    return file;
  };
}

function chooseInputs(
  files: readonly string[],
  flags: Flags,
): { paths: readonly string[]; sensor: Sensor | undefined } {
  const [sensor, other] = SENSORS.filter((each) => flags[each] !== undefined);
  if (!sensor) {
    if (files.length === 0) throw new InputError('name a recording, as in: lapwing detect flight.mp4');
    return { paths: files, sensor: flags.sensor };
  }
  if (other) throw new InputError(`this version cannot fuse --${sensor} with --${other}; it supports thermal alone`);
  if (files.length > 0) throw new InputError(`--${sensor} takes one file; for more, use FILE... --sensor ${sensor}`);
  return { paths: [flags[sensor]!], sensor };
}
