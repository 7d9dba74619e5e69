// The options that choose and interpret labelled data. Their values go to `loadDataset` as they are.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { CAMERA_CLASSES, CAMERA_SENSORS } from '../core/evidence.js';
import type { ClassNames } from '../lab/datasets/index.js';

const MEANINGS = [...CAMERA_CLASSES, 'ignore'] as const;

export function addDatasetOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--sensor <camera>',
        "what made the pictures (default: the model's camera, or else worked out from them)",
      ).choices(CAMERA_SENSORS),
    )
    .option('--split <name>', 'use only this split, such as train, val or test')
    .option('--scene <name>', 'use only the recordings of this scene')
    .addOption(classesOption());
}

export function classesOption(): Option {
  return new Option(
    '--classes <pairs>',
    "what the dataset's own class names mean, such as dji=drone,car=ignore",
  ).argParser(parseClasses);
}

function parseClasses(text: string, earlier: ClassNames | undefined): ClassNames {
  const pairs = text.split(',').map((pair) => {
    const [, name, given] = /^(.*)=(.*)$/.exec(pair) ?? [];
    const meaning = MEANINGS.find((known) => known === given?.trim().toLowerCase());
    if (!meaning) throw new InvalidArgumentError(`"${pair}" must be a name, "=" and one of ${MEANINGS.join(', ')}.`);
    return [name!.trim().toLowerCase(), meaning] as const;
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
