// The options of `lapwing train rf` and `lapwing evaluate rf`, which need no dataset.
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { parseCount, parseDecibels, parseWholeNumber } from './option-parsers.js';

export interface SimulatedRadioFlags {
  readonly scenes?: number;
  readonly trials?: number;
  readonly snr?: number[];
  readonly droneFreeSeconds?: number;
  readonly seed?: number;
}

export function addRadioTrainingOptions(command: Command): Command {
  return command
    .optionsGroup('For "train rf" with no dataset, which trains the radio detector on simulation:')
    .option('--scenes <count>', 'scenes to simulate', parseCount);
}

export function addRadioEvaluationOptions(command: Command): Command {
  return command
    .optionsGroup('For "evaluate rf", which measures the radio detector on simulation:')
    .option('--trials <count>', 'scenes for each kind of link at each SNR (default: 10)', parseWholeNumber)
    .option('--snr <levels>', 'in-band SNRs in dB, such as -5,0,5 (default: -15 to 15 in fives)', (text) =>
      text.split(',').map(parseDecibels),
    )
    .option('--drone-free-seconds <length>', 'signal to count false incidents in (default: 3600)', parseWholeNumber)
    .option('--seed <number>', 'the same seed gives the same scenes (default: 1)', parseWholeNumber);
}

/** A folder that is named `rf` stays a dataset, unless an option says otherwise. */
export function meansSimulatedRadio(datasets: readonly string[], flags: SimulatedRadioFlags): boolean {
  const hasOption = [flags.scenes, flags.trials, flags.snr, flags.droneFreeSeconds].some(
    (value) => value !== undefined,
  );
  return datasets.length === 1 && datasets[0] === 'rf' && (hasOption || !existsSync('rf'));
}
