import type { SoundModel } from '../acoustic/model.js';
import type { Finding } from '../core/evidence.js';
import type { SoundChunk } from '../core/sound.js';
import { Models } from './models.js';
import { findInScene, type SensorRun } from './scene.js';
import type { DetectorSettings, Stoppable } from './types.js';

export type SoundChunks = Iterable<SoundChunk> | AsyncIterable<SoundChunk>;

/** Finds drones in a program's own sound, which is one recording or stream at the model's rate: 16 kHz as shipped. */
export async function* detectSound(
  chunks: SoundChunks,
  options: Pick<DetectorSettings, 'modelPath' | 'sensitivity'> & Stoppable = {},
): AsyncGenerator<Finding, void> {
  const models = await Models.open({ ...options, sensor: 'audio' });
  try {
    yield* findInScene([runMicrophone(chunks, await models.sound(), options)], models, options);
  } finally {
    await models.release();
  }
}

export async function* runMicrophone(
  chunks: SoundChunks,
  model: SoundModel,
  { sensitivity }: DetectorSettings = {},
): SensorRun {
  const detector = new (await import('../acoustic/detector.js')).SoundDetector(model, sensitivity);
  // A step for each look, however long the chunks are, so that alarms are timed and gaps are seen.
  const hop = model.rateHz / model.recipe.looksPerSecond;
  let broken: { error: unknown } | undefined;
  try {
    for await (const { timeSeconds, rateHz, samples } of chunks) {
      for (let at = 0; at < samples.length; at += hop) {
        const part = { timeSeconds: timeSeconds + at / rateHz, rateHz, samples: samples.subarray(at, at + hop) };
        yield { ...(await detector.push(part)), timeSeconds: detector.timeSeconds, problem: detector.problem };
      }
    }
  } catch (error) {
    broken = { error };
  }
  yield { ...(await detector.finish()), timeSeconds: detector.timeSeconds, problem: undefined };
  if (broken) throw broken.error;
}
