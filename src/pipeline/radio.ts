import { InputError } from '../core/errors.js';
import type { Finding } from '../core/evidence.js';
import type { IqChunk } from '../core/iq.js';
import type { SensorStep } from '../fusion/fusion.js';
import type { RadioDetector, RadioOutput } from '../radio/detector.js';
import type { RadioModel } from '../radio/model.js';
import { Models } from './models.js';
import { findInScene, type SensorRun } from './scene.js';
import type { DetectorSettings, Stoppable } from './types.js';

/** Left out, `channel` is 0, `firstSample` is counted, and a chunk `continues` if it starts where the last one ended. */
export type OwnIqChunk = Pick<IqChunk, 'timeSeconds' | 'rateHz' | 'samples'> & Partial<IqChunk>;
export type IqChunks = Iterable<OwnIqChunk> | AsyncIterable<OwnIqChunk>;

/** A step is no longer than this, however long the chunks are, so that alarms are timed. */
const STEP_SECONDS = 0.05;

/** Finds drones in a program's own I/Q samples, which are one recording or stream. */
export async function* detectIq(
  chunks: IqChunks,
  options: Pick<DetectorSettings, 'modelPath' | 'sensitivity'> & Stoppable = {},
): AsyncGenerator<Finding, void> {
  const models = await Models.open({ ...options, sensor: 'rf' });
  try {
    yield* findInScene(
      [runRadio(completed(chunks), await radioDetector(await models.radio(), options))],
      models,
      options,
    );
  } finally {
    await models.release();
  }
}

export async function radioDetector(model: RadioModel, { sensitivity }: DetectorSettings): Promise<RadioDetector> {
  return new (await import('../radio/detector.js')).RadioDetector(model, sensitivity);
}

export async function* runRadio(chunks: AsyncIterable<IqChunk>, detector: RadioDetector): SensorRun {
  const channelEnds = new Map<number, number>();
  let clockSeconds = 0;
  const stepAt = (seconds: number, output: RadioOutput): SensorStep => {
    clockSeconds = Math.max(clockSeconds, seconds);
    return { ...output, timeSeconds: clockSeconds, problem: detector.problem };
  };
  let broken: { error: unknown } | undefined;
  let rest: RadioOutput | undefined;
  try {
    for await (const chunk of chunks) {
      const { timeSeconds, rateHz, channel, firstSample, continues, samples } = chunk;
      if (!continues) {
        // What the last capture still holds belongs before the gap, which may be long enough to end an incident.
        const held = await detector.push({ ...chunk, samples: samples.subarray(0, 0) });
        yield stepAt(channelEnds.get(channel) ?? 0, held);
      }
      const hop = 2 * Math.ceil(STEP_SECONDS * rateHz);
      for (let at = 0; at < samples.length; at += hop) {
        const part = samples.subarray(at, at + hop);
        const place = { timeSeconds: timeSeconds + at / 2 / rateHz, firstSample: firstSample + at / 2 };
        const output = await detector.push({ ...chunk, ...place, continues: true, samples: part });
        const endSeconds = place.timeSeconds + part.length / 2 / rateHz;
        channelEnds.set(channel, endSeconds);
        // The clock waits for the other channels to cross the gap too.
        yield stepAt(continues || output.evidence.length > 0 ? endSeconds : 0, output);
      }
    }
  } catch (error) {
    broken = { error };
  } finally {
    rest = await detector.finish().catch((error) => {
      broken ??= { error };
      return undefined;
    });
  }
  if (rest) yield stepAt(detector.timeSeconds, rest);
  if (broken) throw broken.error;
}

async function* completed(chunks: IqChunks): AsyncGenerator<IqChunk, void> {
  const ends = new Map<number, { seconds: number; sample: number }>();
  for await (const chunk of chunks) {
    const { timeSeconds, rateHz, centreHz, samples, channel = 0 } = chunk;
    const end = ends.get(channel);
    if (!(samples instanceof Float32Array)) {
      throw new InputError(`radio samples at ${timeSeconds} s: they must be a Float32Array of I and Q in turn`);
    }
    const lateSamples = (timeSeconds - (end?.seconds ?? 0)) * rateHz;
    if (!Number.isFinite(timeSeconds) || lateSamples <= -1) {
      throw new InputError(`radio samples at ${timeSeconds} s: their time must be at least ${end?.seconds ?? 0} s`);
    }
    const { firstSample = end?.sample ?? 0, continues = lateSamples < 1 } = chunk;
    const count = samples.length / 2;
    ends.set(channel, { seconds: timeSeconds + count / rateHz, sample: firstSample + count });
    yield { timeSeconds, rateHz, centreHz, samples, channel, firstSample, continues: continues && end !== undefined };
  }
}
