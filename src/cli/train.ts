import { type Command, Option } from 'commander';
import type { DatasetOptions } from '../lab/datasets/index.js';
import type { Device } from '../nn/index.js';
import { addDatasetOptions } from './dataset-options.js';
import { parseCount, parseWholeNumber } from './option-parsers.js';
import { addPublishedFusionOptions, type PublishedFusionFlags } from './published-fusion.js';
import { addPublishedRadioOptions, type PublishedRadioFlags } from './published-radio.js';
import { addRadioTrainingOptions, type SimulatedRadioFlags } from './simulated-radio.js';

export interface TrainFlags extends DatasetOptions, PublishedFusionFlags, PublishedRadioFlags, SimulatedRadioFlags {
  readonly out: string;
  readonly fineTune?: string | true;
  readonly leaveOutScene?: string;
  readonly recipe?: string;
  readonly steps?: number;
  readonly seed?: number;
  readonly threads?: number;
  readonly leaveOut?: string;
  readonly backbone?: string;
  readonly backgrounds?: string;
  readonly cutOuts?: string;
  readonly pixels?: number;
  readonly batchSize?: number;
  readonly frozenStages?: number;
  readonly device?: Device;
}

export function registerTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on labelled recordings; run it again to resume')
    .argument(
      '<datasets...>',
      'a folder with Halmstad, COCO, YOLO, VOC or MOTChallenge labels, folders of sound by class, or DroneRF; may follow "thermal", "visible", "rf" or "fusion"',
    )
    .requiredOption('--out <file>', 'the ONNX file to write');
  addDatasetOptions(command)
    .option('--fine-tune [model]', 'start from this model, or from the shipped one')
    .option('--leave-out-scene <name>', 'keep one scene out of training, to evaluate on it')
    .option('--leave-out <file>', 'keep the recordings that it names, one a line, out of training')
    .option(
      '--recipe <name>',
      'default or published for sound; published for radio; whole-frame, close-look, efficientdet or efficientnet for colour',
    )
    .option('--backbone <name>', 'ImageNet weights to start from: a hub name, a safetensors file, or none')
    .option('--backgrounds <folder>', 'pictures and videos with nothing in the air')
    .option('--cut-outs <folder>', 'PNG files to paste into the pictures')
    .option('--pixels <side>', 'the side of the training pictures', parseCount)
    .option('--batch-size <count>', 'examples in a batch', parseCount)
    .option('--frozen-stages <count>', "the backbone's stages that keep their weights", parseWholeNumber)
    .addOption(new Option('--device <name>', 'what does the arithmetic (default: cpu)').choices(['cpu', 'gpu']))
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
  addRadioTrainingOptions(command);
  addPublishedRadioOptions(command);
  addPublishedFusionOptions(command);
}
