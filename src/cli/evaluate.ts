import type { Command } from 'commander';
import type { DatasetOptions } from '../lab/datasets/index.js';
import { addDatasetOptions } from './dataset-options.js';
import { parseCount, parseScore, repeated } from './option-parsers.js';
import { addPictureCache } from './published-radio.js';
import { addRadioEvaluationOptions, type SimulatedRadioFlags } from './simulated-radio.js';

export interface EvaluateFlags extends DatasetOptions, SimulatedRadioFlags {
  readonly pairWith?: string;
  readonly soundModel?: string;
  readonly gamma?: number[];
  readonly model?: string;
  readonly colourModel?: string[];
  readonly recipe?: string;
  readonly jobs?: number;
  readonly json?: boolean;
  readonly cache?: string;
  readonly out?: string;
}

export function registerEvaluate(program: Command): void {
  const command = program
    .command('evaluate')
    .description('measure the detector on labelled recordings')
    .argument(
      '<dataset>',
      'a folder with Halmstad, COCO, YOLO, VOC or MOTChallenge labels, folders of sound by class, DroneRF or DroneRFa; or "rf" for simulated radio',
    );
  addDatasetOptions(command)
    .option('--drone-free', 'the folder holds unlabelled pictures or videos with no drone: count false alarms')
    .option(
      '--model <file>',
      'use this model instead of the shipped one; a whole-frame detector or classifier is scored on its own',
    )
    .option(
      '--colour-model <file>',
      "a whole-frame or close-look model for a colour camera's detector to use",
      repeated(String),
    )
    .option('--recipe <name>', 'use a named configuration of the detector')
    .option('--jobs <count>', 'recordings read at once (default: one for each core)', parseCount)
    .option('--json', 'print a line of JSON for each split instead of tables')
    .option('--out <folder>', 'write the figures, a precision-recall plot, and what was scored in COCO format')
    .option('--pair-with <sounds>', 'also score the published fusion, on pairs constructed with this dataset of sound')
    .option('--sound-model <file>', 'the model for the sound of those pairs')
    .option('--gamma <weights>', "the camera's weights to try on them, such as 0.5,0.6 (default: 0.6)", (text) =>
      text.split(',').map(parseScore),
    )
    .action(async (dataset: string, flags: EvaluateFlags) =>
      (await import('./run-evaluation.js')).runEvaluation(dataset, flags),
    );
  addPictureCache(command);
  addRadioEvaluationOptions(command);
}
