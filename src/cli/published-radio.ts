// The options of the published radio recipe, and the command that simulates a dataset for it.
import { type Command, Option } from 'commander';
import type { RadioRecipe, SimulatedDatasetOptions } from '../lab/radio/published/index.js';
import { parseCount, parsePositive, parseWholeNumber } from './option-parsers.js';

export interface PublishedRadioFlags extends Partial<RadioRecipe> {
  readonly jobs?: number;
  readonly cache?: string;
}

export function addPictureCache(command: Command): Command {
  return command.option('--cache <folder>', 'keep the pictures of radio recordings here between runs');
}

export function addPublishedRadioOptions(command: Command): Command {
  command
    .optionsGroup('For radio with --recipe published:')
    .option('--tasks <names>', 'some of presence,type,mode,code (default: all)', (text) => text.split(','))
    .option('--picture <kind>', 'spectrogram or persistence (default: persistence)')
    .option('--no-eemd', 'skip the denoising')
    .option('--no-compression', 'skip the compressed sensing')
    .option('--pictures <count>', 'the most that are taken from one recording (default: 8)', parseCount)
    .option('--csv-reading <reading>', "iq, or real as DroneRF's authors read it (default: iq)")
    .option('--jobs <count>', 'recordings drawn at once (default: one for each core)', parseCount);
  return addPictureCache(command);
}

export function registerSimulateDroneRf(program: Command): void {
  const layouts = ['dronerf', 'dronerf-sigmf', 'dronerfa'];
  program
    .command('simulate-dronerf')
    .description('write simulated radio recordings in the layout of DroneRF or DroneRFa')
    .argument('<folder>', 'a new or empty folder')
    .addOption(new Option('--layout <name>', 'the kind of files (default: dronerf)').choices(layouts))
    .option(
      '--recordings <count>',
      'for each drone code; background gets three times as many (default: 10)',
      parseCount,
    )
    .option('--seconds <length>', 'of each recording (default: 0.004)', parsePositive)
    .option('--seed <number>', 'the same seed gives the same recordings (default: 1)', parseWholeNumber)
    .option('--jobs <count>', 'recordings made at once (default: one for each core)', parseCount)
    .action(async (folder: string, flags: SimulatedDatasetOptions) =>
      (await import('./run-published-radio.js')).simulateDroneRf(folder, flags),
    );
}
