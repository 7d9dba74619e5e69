import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { DEFAULT_MIN_SCORE, SENSORS, type Sensor } from '../core/evidence.js';
import { FUSION_RECIPES, type FusionSettings } from '../fusion/fusion.js';
import type { Scene } from '../pipeline/index.js';
import type { IqOptions } from '../sources/iq/index.js';
import { parseCount, parseHertz, parsePositive, parseScore, parseSeconds, repeated } from './option-parsers.js';
import { sensitivityOption } from './sensitivity-option.js';

interface Flags extends Partial<Record<Sensor, string>>, Partial<Record<`${Sensor}Offset`, number>>, FusionSettings {
  readonly sensor?: Sensor;
  readonly json?: boolean;
  readonly out?: string;
  readonly model?: string[];
  readonly soundtrack: boolean;
  readonly recipe?: string;
  readonly frameRate?: number;
  readonly jobs?: number;
  readonly rfFormat?: string;
  readonly rate?: number;
  readonly frequency?: number;
  readonly csvReading?: IqOptions['csvReading'];
}

export function registerDetect(program: Command): void {
  const command = program
    .command('detect')
    .description('find drones in recordings')
    .argument(
      '[files...]',
      'videos, sound files, photos, radio recordings (- for I/Q on standard input), folders of numbered frames, or folders of any of these',
    )
    .addOption(
      new Option('--sensor <kind>', 'what made the files (default: worked out from the content)').choices(SENSORS),
    );
  for (const sensor of SENSORS) {
    const option = new Option(`--${sensor} <file>`, `the ${sensor} recording of one scene`);
    command.addOption(option.conflicts('sensor').argParser(onlyOnce(sensor)));
  }
  for (const sensor of SENSORS) {
    command.option(
      `--${sensor}-offset <seconds>`,
      `when the ${sensor} recording began, on any one clock (default: as the files say, or 0)`,
      parseSeconds,
    );
  }
  command
    .option('--json', 'print JSON Lines instead of a summary')
    .option('--min-score <score>', `lowest score of a printed detection (default: ${DEFAULT_MIN_SCORE})`, parseScore)
    .addOption(sensitivityOption())
    .option('--out <folder>', 'write annotated video, MOTChallenge, COCO and SigMF results, and an HTML report')
    .option('--no-soundtrack', "leave a video's own sound unheard")
    .addOption(new Option('--fusion <name>', 'how the sensors are weighed together').choices(FUSION_RECIPES))
    .option('--gamma <weight>', "the camera's weight in the published fusion (default: 0.6)", parseScore)
    .option('--model <file>', 'use this model instead of the shipped one; once for each sensor', repeated(String))
    .option('--recipe <name>', 'use a named configuration of the camera detector')
    .option('--frame-rate <hz>', 'frames a second in a sequence of stills (default: 30)', parsePositive)
    .option('--rf-format <type>', 'the sample type of headerless I/Q, such as ci8, cu8, ci16_le or cf32_le')
    .option('--rate <hz>', 'its samples a second, such as 20e6', parseHertz)
    .option('--frequency <hz>', 'where its receiver was tuned, such as 2437e6', parseHertz)
    .addOption(
      new Option('--csv-reading <name>', 'DroneRF CSV as I and Q in turn (default), or as real samples').choices([
        'iq',
        'real',
      ]),
    )
    .option('--jobs <count>', 'recordings read at once (default: one for each core)', parseCount)
    .action(async (files: string[], flags: Flags) => {
      const { inputs, sensor } = chooseInputs(files, flags);
      const {
        json,
        minScore,
        out,
        model: modelPath,
        recipe,
        frameRate: frameRateHz,
        jobs,
        soundtrack,
        fusion,
        gamma,
        sensitivity,
      } = flags;
      const offsets = Object.fromEntries(SENSORS.map((each) => [`${each}OffsetSeconds`, flags[`${each}Offset`]]));
      const iq = {
        format: flags.rfFormat,
        rateHz: flags.rate,
        centreHz: flags.frequency,
        csvReading: flags.csvReading,
      };
      const settings = { sensor, minScore, modelPath, recipe, frameRateHz, soundtrack, fusion, gamma, iq, ...offsets };
      await (await import('./print-detections.js')).printDetections(inputs, {
        ...settings,
        sensitivity,
        json,
        out,
        jobs,
      });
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
): { inputs: readonly string[] | Scene; sensor: Sensor | undefined } {
  const given = SENSORS.filter((each) => flags[each] !== undefined);
  const [sensor] = given;
  if (!sensor) {
    if (files.length === 0) throw new InputError('name a recording, as in: lapwing detect flight.mp4');
    return { inputs: files, sensor: flags.sensor };
  }
  if (files.length > 0) throw new InputError(`--${sensor} takes one file; for more, use FILE... --sensor ${sensor}`);
  if (given.length === 1) return { inputs: [flags[sensor]!], sensor };
  return { inputs: Object.fromEntries(given.map((each) => [each, flags[each]])), sensor: undefined };
}
