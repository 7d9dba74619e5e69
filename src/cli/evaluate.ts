import type { Command } from 'commander';
import type { DatasetOptions } from '../lab/datasets/index.js';
import { addDatasetOptions } from './dataset-options.js';
import { interruptibly } from './interruption.js';
import { parseCount } from './option-parsers.js';
import { ProgressLine, printable } from './progress-line.js';

interface Flags extends DatasetOptions {
  readonly model?: string;
  readonly recipe?: string;
  readonly jobs?: number;
  readonly json?: boolean;
  readonly out?: string;
}

export function registerEvaluate(program: Command): void {
  const command = program
    .command('evaluate')
    .description('measure the detector on labelled recordings')
    .argument('<dataset>', 'a folder with Halmstad, COCO, YOLO or MOTChallenge labels');
  addDatasetOptions(command)
    .option('--model <file>', 'use this model instead of the shipped one')
    .option('--recipe <name>', 'use a named configuration of the detector')
    .option('--jobs <count>', 'recordings read at once (default: one for each core)', parseCount)
    .option('--json', 'print a line of JSON for each split instead of tables')
    .option('--out <folder>', 'write the figures, a precision-recall plot, and what was scored in COCO format')
    .action(evaluate);
}

async function evaluate(dataset: string, flags: Flags): Promise<void> {
  const { loadDataset } = await import('../lab/datasets/index.js');
  const { evaluateCamera } = await import('../lab/evaluation/evaluate-camera.js');
  const { describeScores } = await import('../lab/evaluation/camera-report.js');
  const { figuresJson, prepareResultFolder, splitTitle, writeResults } = await import(
    '../lab/evaluation/result-files.js'
  );
  const { model, recipe, jobs, json, out } = flags;
  const recordings = await loadDataset(dataset, flags);
  if (out !== undefined) {
    await prepareResultFolder(out, new Set(recordings.map(({ split }) => split)), model ? [dataset, model] : [dataset]);
  }

  await interruptibly(async (signal) => {
    const line = new ProgressLine();
    const onProgress = (done: number, total: number): void => line.show(`${done} of ${total} recordings done`);
    const evaluation = await evaluateCamera(recordings, { model, recipe, jobs, onProgress, signal }).finally(() =>
      line.clear(),
    );
    const { splits, leftOut } = evaluation;
    const say = json ? console.error : console.log;
    say(`Left out ${leftOut.length} of ${recordings.length} recordings because the model was trained on them.`);
    for (const result of splits) {
      const { split, recordings: scored, scores } = result;
      const heading = `== ${splitTitle(split)} (recordings: ${scored.length}, labelled frames: ${scores.labelledFrames}) ==`;
      const text = json ? figuresJson(result, leftOut) : `\n${heading}\n\n${describeScores(scores)}`;
      console.log(json ? text : text.split('\n').map(printable).join('\n'));
    }
    if (out === undefined) return;
    await writeResults(out, evaluation);
    say(`\nWrote the results to ${out}.`);
  });
}
