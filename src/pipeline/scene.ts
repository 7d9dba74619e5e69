// Runs the sensors of one scene side by side, in the order of their own timestamps.
import type { Finding } from '../core/evidence.js';
import { DecisionFusion, type FusionSettings, type SensorStep } from '../fusion/decisions.js';
import type { Stoppable } from './types.js';

/** One source through its detector. If the source breaks off, the detector's last step comes before the error. */
export type SensorRun = AsyncGenerator<SensorStep, void>;

/** If a source breaks off, the others go on, and all that was found comes out, open incident included, before the error. */
export async function* findInScene(
  runs: readonly SensorRun[],
  settings: FusionSettings & Stoppable,
): AsyncGenerator<Finding, void> {
  const fusion = new DecisionFusion(settings);
  const errors: unknown[] = [];
  const waiting: { run: SensorRun; step: SensorStep }[] = [];
  const pull = async (run: SensorRun): Promise<void> => {
    try {
      const { value: step } = await run.next();
      if (step) waiting.push({ run, step });
    } catch (error) {
      errors.push(error);
    }
    settings.signal?.throwIfAborted();
  };
  try {
    for (const run of runs) await pull(run);
    while (waiting.length > 0) {
      const { run, step } = waiting.sort((a, b) => a.step.timeSeconds - b.step.timeSeconds).shift()!;
      for (const finding of fusion.advance(step)) yield finding;
      await pull(run);
    }
  } finally {
    for (const run of runs) await run.return();
  }
  yield* fusion.finish();
  if (errors.length > 0) throw errors[0];
}
