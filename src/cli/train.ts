import type { Command } from 'commander';
import type { DatasetOptions } from '../lab/datasets/index.js';
import { addDatasetOptions } from './dataset-options.js';
import { parseCount, parseWholeNumber } from './option-parsers.js';

export interface TrainFlags extends DatasetOptions {
  readonly out: string;
  readonly fineTune?: string | true;
  readonly leaveOutScene?: string;
  readonly steps?: number;
  readonly seed?: number;
  readonly threads?: number;
}

export function registerTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on labelled recordings; run it again to resume')
    .argument('<dataset>', 'a folder with Halmstad, COCO, YOLO or MOTChallenge labels')
    .requiredOption('--out <file>', 'the ONNX file to write');
  addDatasetOptions(command)
    .option('--fine-tune [model]', 'start from this model, or from the shipped one')
    .option('--leave-out-scene <name>', 'keep one scene out of training, to evaluate on it')
    .option('--steps <count>', 'batches to train on (default: 25000, or 2000 to fine-tune)', parseCount)
    .option('--seed <number>', 'the same seed gives the same model (default: 1)', parseWholeNumber)
    .option('--threads <count>', 'threads for the arithmetic (default: 1)', parseCount)
    .action(async (dataset: string, flags: TrainFlags) =>
      (await import('./run-training.js')).runTraining(dataset, flags),
    );
}
