// Runs the sensors of one scene side by side, in the order of their own timestamps.
import { InputError } from '../core/errors.js';
import type { Cue, Detection, DroneEvidence, Finding } from '../core/evidence.js';
import { Fusion, type FusionSettings, type SensorStep } from '../fusion/fusion.js';
import { nameOf } from '../outputs/report/wording.js';
import { delayedStep } from './delay.js';
import type { Models } from './models.js';
import type { Stoppable } from './types.js';

/** One source through its detector. If the source breaks off, the detector's last step comes before the error. */
export type SensorRun = AsyncGenerator<SensorStep, void>;

/** If a source breaks off, the others go on, and all that was found comes out, open incident included, before the error. */
export async function* findInScene(
  runs: readonly SensorRun[],
  models: Pick<Models, 'fusion'>,
  settings: FusionSettings & Stoppable,
): AsyncGenerator<Finding, void> {
  const fusion = new Fusion(settings, () => models.fusion());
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
      for (const finding of await fusion.advance(step)) yield finding;
      await pull(run);
    }
  } finally {
    for (const run of runs) await run.return();
  }
  yield* fusion.finish();
  if (errors.length > 0) throw errors[0];
}

/** Puts a camera's steps on the scene's clock, and deals track numbers out in turn, so that no two cameras share one. */
export async function* placeCamera(
  run: SensorRun,
  { source, startSeconds }: { readonly source: string; readonly startSeconds: number },
  place: number,
  cameraCount: number,
): SensorRun {
  const numberOf = (track: number): number => (track - 1) * cameraCount + place + 1;
  try {
    if (cameraCount === 1) return yield* run;
    const dealt = <Tracked extends Detection | DroneEvidence | Cue>(all: readonly Tracked[]): Tracked[] =>
      all.map((each) => ({ ...each, track: each.track && numberOf(each.track) }));
    for await (const { detections = [], evidence, cues, ...rest } of run) {
      const step = { ...rest, detections: dealt(detections), evidence: dealt(evidence), cues: dealt(cues) };
      yield delayedStep(step, startSeconds);
    }
  } catch (error) {
    throw withFileName(error, source);
  }
}

/** A detector knows no file. */
export function withFileName(error: unknown, source: string): unknown {
  const name = nameOf(source);
  return error instanceof InputError && !error.message.includes(name)
    ? new InputError(`${name}: ${error.message}`)
    : error;
}
