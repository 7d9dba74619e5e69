// The published radio recipe's table, on simulated recordings: tsx bench/radio-published.ts --help
// It runs the built library, so a bundle of this file alone works with plain node.
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { parseCount, parseWholeNumber } from '../dist/cli/option-parsers.js';
import { percent } from '../dist/lab/evaluation/tables.js';
import { drawAll } from '../dist/lab/radio/published/draw-all.js';
import * as radio from '../dist/lab/radio/published/index.js';
import { radioRecipe, TASK_NAMES } from '../dist/lab/radio/published/recipe.js';
import type { TrainingProgress } from '../dist/lab/training.js';
import { DEVICES, parseModel } from '../dist/nn/index.js';
import { describeCosts, describeErrors } from './radio-chain-costs.js';

const CHAINS = {
  plain: { eemd: false, compression: false },
  published: { eemd: true, compression: true },
  eemd: { eemd: true, compression: false },
  compression: { eemd: false, compression: true },
};
const ROWS = new Map(
  Object.entries(CHAINS).flatMap(([name, chain]) =>
    radio.PICTURE_KINDS.map((picture) => [`${name}-${picture}`, { ...chain, picture }] as const),
  ),
);

const flags = new Command()
  .addOption(
    new Option('--rows <names...>', 'in this order')
      .choices([...ROWS.keys(), 'costs'])
      .default([...ROWS.keys(), 'costs']),
  )
  .option('--backbone <source>', 'a hub name (default: timm/resnet50.a1_in1k) or a safetensors file')
  .addOption(new Option('--device <name>').choices(DEVICES).default('cpu'))
  .option('--steps <count>', 'batches of 16 for each model', parseCount, 600)
  .option('--frozen-stages <count>', "how many of the backbone's four stages keep their weights", parseWholeNumber, 0)
  .option('--pixels <count>', "the pictures' width and height", parseCount, 224)
  .option('--recordings <count>', 'for each drone code', parseCount, 30)
  .option('--milliseconds <count>', 'of each recording; two give a picture', parseCount, 4)
  .option('--jobs <count>', 'threads', parseCount, availableParallelism())
  .option('--separate', 'train a model for each task, instead of one with a last layer for each')
  .option('--work <folder>', 'keeps recordings and pictures between runs', join(tmpdir(), 'lapwing-radio-published'))
  .parse()
  .opts();
const { backbone, device, steps, frozenStages, pixels, jobs } = flags;
const drawing = { jobs, cacheFolder: join(flags.work, 'pictures') };
const rows: string[] = flags.rows.filter((name: string) => ROWS.has(name));
const recipeOf = (row: string) => radioRecipe({ ...ROWS.get(row), pixels });
const note = (text: string): void => console.error(`[${process.uptime().toFixed(0)} s] ${text}`);

async function simulated(layout: 'dronerf-sigmf' | 'dronerfa', recordings: number, milliseconds: number) {
  const folder = join(flags.work, `${layout}-${recordings}-${milliseconds}ms`);
  if (!existsSync(folder)) {
    await rm(`${folder}.part`, { recursive: true, force: true });
    await radio.writeSimulatedDataset(`${folder}.part`, { layout, recordings, seconds: milliseconds / 1000, jobs });
    await rename(`${folder}.part`, folder);
    note(`simulated ${folder}`);
  }
  return radio.loadRadio(folder);
}

function cell(scores: radio.TaskScores | undefined): string {
  const { accuracy, accuracyInterval, f1 } = scores!.byRecording;
  return `${percent(accuracy, accuracyInterval)} / ${percent(f1)}`;
}

async function fillTable(): Promise<void> {
  const all = await simulated('dronerf-sigmf', flags.recordings, flags.milliseconds);
  const other = await simulated('dronerfa', Math.ceil(flags.recordings / 10), 2);
  const [training, test] = ['train', 'test'].map((part) => all.filter(({ split }) => split === part));
  const models = flags.separate
    ? 'a model for each task'
    : 'one model a row, with a last layer and a loss for each task';
  console.log(
    `Simulated recordings: ${training!.length} pairs to train on, ${test!.length} to test, ${other.length} in DroneRFa's layout.`,
  );
  console.log(
    `ResNet-50 with ${frozenStages} of 4 stages frozen, ${pixels} pixels, ${steps} steps of 16 on the ${device}; ${models}.`,
  );
  console.log('Accuracy (95% interval) / mean F1, in percent, by recording.\n');
  console.log(
    '| Chain and picture | 2-class | 4-class type | 4-class mode | 10-class | 2-class, DroneRFa layout | Last loss |',
  );
  console.log(`|${' --- |'.repeat(7)}`);
  const chainOf = (row: string): string => row.split('-')[0]!;
  const drawn = new Map<string, Promise<unknown>>();
  let last: Promise<unknown> = Promise.resolve();
  // A graphics card leaves the cores free to draw later rows' pictures while it trains.
  for (const row of device === 'gpu' ? rows : []) {
    if (drawn.has(chainOf(row))) continue;
    last = last.then(() => drawAll([...all, ...other], recipeOf(row), { ...drawing, jobs: Math.max(1, jobs - 2) }));
    drawn.set(chainOf(row), last);
  }
  for (const row of rows) {
    await drawn.get(chainOf(row));
    const [found, losses] = [new Map<string, radio.TaskScores>(), [] as string[]];
    for (const tasks of flags.separate ? TASK_NAMES.map((task) => [task]) : [TASK_NAMES]) {
      let recentLoss = 0;
      const onProgress = ({ stage, done, total, loss }: TrainingProgress): void => {
        if (loss !== undefined) recentLoss += (loss - recentLoss) / Math.min(done, 20);
        if (done === total || (loss !== undefined && done % 50 === 1)) note(`${row}: ${stage} ${done} of ${total}`);
      };
      const options = { ...drawing, backbone, device, steps, frozenStages, threads: jobs, onProgress };
      const model = parseModel(
        await radio.trainPublishedRadio(training!, { ...options, recipe: { ...recipeOf(row), tasks } }),
      );
      losses.push(recentLoss.toFixed(2));
      for (const scores of (await radio.evaluatePublishedRadio(test!, model, drawing)).tasks)
        found.set(scores.task, scores);
      if (tasks.includes('presence'))
        found.set('other', (await radio.evaluatePublishedRadio(other, model, drawing)).tasks[0]!);
    }
    console.log(
      `| ${row} | ${[...TASK_NAMES, 'other'].map((task) => cell(found.get(task))).join(' | ')} | ${losses.join(', ')} |`,
    );
  }
}

if (rows.length > 0) await fillTable();
if (flags.rows.includes('costs')) console.log(`\n${describeCosts()}\n\n${describeErrors()}`);
