// The options of `lapwing train fusion DATASET --recipe published`.
import type { Command } from 'commander';
import { parseCount } from './option-parsers.js';

export interface PublishedFusionFlags {
  readonly classifier?: string;
  readonly detector?: string;
  readonly repeats?: number;
}

export function addPublishedFusionOptions(command: Command): Command {
  return command
    .optionsGroup(
      'For "train fusion DATASET --recipe published", with --picture (default: spectrogram), --no-eemd, --no-compression and --cache:',
    )
    .option('--classifier <model>', 'a model from "train visible --recipe efficientnet"')
    .option('--detector <model>', 'a model from "train visible --recipe efficientdet"')
    .option('--repeats <count>', 'seeds to train each network from (default: 3)', parseCount);
}
