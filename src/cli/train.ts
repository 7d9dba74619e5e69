import type { Command } from 'commander';
import type { DatasetOptions } from '../lab/datasets/index.js';
import { addDatasetOptions } from './dataset-options.js';
import { parseCount, parseWholeNumber } from './option-parsers.js';

export interface TrainFlags extends DatasetOptions {
  readonly out: string;
  readonly fineTune?: string | true;
  readonly leaveOutScene?: string;
  readonly recipe?: string;
  readonly steps?: number;
  readonly seed?: number;
  readonly threads?: number;
}

export function registerTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on labelled recordings; run it again to resume')
    .argument(
      '<datasets...>',
      'a folder with Halmstad, COCO, YOLO or MOTChallenge labels, or folders of sound by class',
    )
    .requiredOption('--out <file>', 'the ONNX file to write');
  addDatasetOptions(command)
    .option('--fine-tune [model]', 'start from this model, or from the shipped one')
    .option('--leave-out-scene <name>', 'keep one scene out of training, to evaluate on it')
    .option('--recipe <name>', 'for sound: default or published')
    .option(
      '--steps <count>',
      'batches to train on (default: 25000, or 2000 to fine-tune; for sound, 12000 or 1200)',
      parseCount,
    )
    .option('--seed <number>', 'the same seed gives the same model (default: 1)', parseWholeNumber)
    .option('--threads <count>', 'threads for the arithmetic (default: 1)', parseCount)
    .action(async (datasets: string[], flags: TrainFlags) =>
      (await import('./run-training.js')).runTraining(datasets, flags),
    );
}
