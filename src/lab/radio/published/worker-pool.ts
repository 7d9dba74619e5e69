import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../../core/errors.js';
import type { TrainingOptions } from '../../training.js';
import type { Answer, Work } from './worker.js';

export interface PoolOptions extends Pick<TrainingOptions, 'onProgress' | 'signal'> {
  /** Recordings worked on at once; one for each core unless given. */
  readonly jobs?: number | undefined;
}

/** The compiled file, whether this runs from src/ or dist/. */
const WORKER_URL = new URL('../../../../dist/lab/radio/published/worker.js', import.meta.url);

/** Gives the results in the order of `queued`. */
export async function onWorkers<Name extends keyof Work, Result = Awaited<ReturnType<Work[Name]>>>(
  name: Name,
  queued: readonly Parameters<Work[Name]>[0][],
  stage: string,
  { jobs = availableParallelism(), onProgress, signal }: PoolOptions,
): Promise<Result[]> {
  const [queue, results] = [queued.entries(), [] as Result[]];
  // Flags of the host program, such as --input-type, can stop a worker from starting.
  const workers = queued.slice(0, jobs).map(() => new Worker(WORKER_URL, { execArgv: [] }));
  let done = 0;
  const work = async (worker: Worker): Promise<void> => {
    for (const [place, job] of queue) {
      worker.postMessage({ name, job });
      const [answer] = (await once(worker, 'message', { signal })) as [Answer<Result>];
      if ('fault' in answer) throw new InputError(answer.fault);
      results[place] = answer.result;
      onProgress?.({ stage, done: ++done, total: queued.length });
    }
  };
  try {
    await Promise.all(workers.map(work));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
  return results;
}
