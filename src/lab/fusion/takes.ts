// A take is what one detector made of one recording. Detectors never hear one another, so takes can be fused in any mix.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import type { Sensor } from '../../core/evidence.js';
import type { SensorStep } from '../../fusion/fusion.js';
import { delayedStep } from '../../pipeline/delay.js';
import type { Models } from '../../pipeline/models.js';
import { Reading } from '../../pipeline/reading.js';
import type { SensorRun } from '../../pipeline/scene.js';
import { filesOf, type Scene } from '../../pipeline/scene-files.js';
import type { RecordingSettings, Stoppable } from '../../pipeline/types.js';
import { report, type TrainingOptions } from '../training.js';

export interface Take {
  readonly sensor: Sensor;
  /** Unknown in a user's own scene, where a sensor may or may not have caught the flight. */
  readonly holdsDrone: boolean | undefined;
  readonly steps: readonly SensorStep[];
  /** Of its first and last step. */
  readonly startSeconds: number;
  readonly endSeconds: number;
}

/** A take that has yet to be made. */
export interface Script {
  readonly sensor: Sensor;
  readonly holdsDrone: boolean;
  /** Tells it from every other script. */
  readonly name: string;
  run(): SensorRun;
}

export interface Part {
  readonly take: Take;
  readonly atSeconds: number;
  /** Where its sensor dies, on the take's own clock. */
  readonly untilSeconds?: number | undefined;
}

export type TapingOptions = Pick<TrainingOptions, 'checkpointFolder' | 'onProgress' | 'signal'>;

/** Keeps only what bears on incidents. */
async function tape(
  run: SensorRun,
  signal?: AbortSignal,
): Promise<Pick<Take, 'steps' | 'startSeconds' | 'endSeconds'>> {
  const steps: SensorStep[] = [];
  let startSeconds: number | undefined;
  let endSeconds = 0;
  for await (const { timeSeconds, evidence, cues, windows = [], health } of run) {
    signal?.throwIfAborted();
    startSeconds ??= timeSeconds;
    endSeconds = timeSeconds;
    if (evidence.length + cues.length + windows.length + health.length > 0)
      steps.push({ timeSeconds, evidence, cues, windows, health, problem: undefined });
  }
  return { steps, startSeconds: startSeconds ?? 0, endSeconds };
}

/** Makes each take once, or finds it among the checkpoints. */
export async function tapeAll(scripts: Iterable<Script>, options: TapingOptions): Promise<Map<Script, Take>> {
  const { checkpointFolder, signal } = options;
  const distinct = new Set(scripts);
  const takes = new Map<Script, Take>();
  for (const script of distinct) {
    const { sensor, holdsDrone, name } = script;
    const file = `${sensor}-${createHash('sha256').update(name).digest('hex').slice(0, 24)}.json`;
    const path = checkpointFolder && join(checkpointFolder, file);
    const kept = path && (await readFile(path, 'utf8').catch(() => undefined));
    const taped = kept ? JSON.parse(kept) : await tape(script.run(), signal);
    if (path && !kept) await writeFile(path, JSON.stringify(taped), { fsync: false });
    takes.set(script, { sensor, holdsDrone, ...taped });
    // Lets a request to stop get through.
    await new Promise(setImmediate);
    report(options, { stage: 'detecting', done: takes.size, total: distinct.size });
  }
  return takes;
}

/** A take for each sensor of a scene of files, on the scene's clock. */
export async function tapeScene(
  scene: Scene,
  models: Models,
  options: RecordingSettings & Stoppable = {},
): Promise<Part[]> {
  const reading = new Reading(filesOf(scene), options);
  try {
    await reading.open(models);
    const parts: Part[] = [];
    for (const [place, run] of (await reading.runs(models)).entries()) {
      const take = { sensor: reading.sensors[place]!, holdsDrone: undefined, ...(await tape(run, options.signal)) };
      parts.push({ take, atSeconds: 0 });
    }
    return parts;
  } finally {
    await reading.close();
  }
}

/** In the order of their times, as a scene gives them. */
export function stepsOf(parts: readonly Part[]): SensorStep[] {
  return parts
    .flatMap(({ take, atSeconds, untilSeconds = Infinity }) =>
      take.steps.filter(({ timeSeconds }) => timeSeconds <= untilSeconds).map((step) => delayedStep(step, atSeconds)),
    )
    .sort((a, b) => a.timeSeconds - b.timeSeconds);
}
