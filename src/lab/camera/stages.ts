// Runs the stages of one training in turn. Each starts from the weights so far and has a checkpoint of its own.
import { join } from 'node:path';
import type { Weights } from '../../nn/index.js';
import { report, type TrainingOptions } from '../training.js';
import type { StageOptions } from './train-patches.js';

export class Stages {
  readonly seed: number;

  /** `fingerprint` stands for the data, so that a checkpoint of other data is refused. */
  constructor(
    public weights: Weights,
    private readonly fingerprint: string,
    private readonly options: TrainingOptions,
  ) {
    this.seed = options.seed ?? 1;
  }

  report(stage: string, done: number, total: number, loss?: number): void {
    report(this.options, { stage, done, total, loss });
  }

  async train(
    stage: string,
    steps: number,
    work: (options: StageOptions) => Promise<Weights>,
    seed = this.seed,
  ): Promise<void> {
    const { threads = 1, checkpointFolder } = this.options;
    const trained = await work({
      steps: Math.max(1, Math.round(steps)),
      seed,
      threads,
      initial: this.weights,
      fingerprint: this.fingerprint,
      checkpointPath: checkpointFolder && join(checkpointFolder, stage.replaceAll(' ', '-')),
      onProgress: ({ step, steps: total, loss }) => this.report(stage, step, total, loss),
    });
    this.weights = new Map([...this.weights, ...trained]);
  }
}
