import type { Command } from 'commander';
import type { ClassNames } from '../lab/datasets/index.js';
import { classesOption } from './dataset-options.js';
import { parseCount, parseWholeNumber, repeated } from './option-parsers.js';
import { sensitivityOption } from './sensitivity-option.js';

export interface ScenarioFlags {
  readonly model?: string[];
  readonly sensitivity?: number;
  readonly classes?: ClassNames;
  readonly timelines?: number;
  readonly seed?: number;
  readonly json?: boolean;
  readonly out?: string;
}

export function registerScenarios(program: Command): void {
  program
    .command('scenarios')
    .description('measure incidents on whole scenes, for each mix of sensors')
    .argument(
      '<inputs...>',
      'a YAML manifest of your own scenes, or datasets of video and sound to construct scenes from',
    )
    .option('--model <file>', 'use this model instead of the shipped one', repeated(String))
    .addOption(sensitivityOption())
    .addOption(classesOption())
    .option('--timelines <count>', 'timelines to construct for each scenario (default: 24)', parseCount)
    .option('--seed <number>', 'the same seed constructs the same timelines (default: 1)', parseWholeNumber)
    .option('--json', 'print a line of JSON instead of tables')
    .option('--out <folder>', 'write the figures and a reliability plot')
    .action(async (inputs: string[], flags: ScenarioFlags) =>
      (await import('./run-scenarios.js')).runScenarios(inputs, flags),
    );
}
