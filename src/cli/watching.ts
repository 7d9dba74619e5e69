import type { PoolOptions } from '../lab/radio/published/worker-pool.js';
import { interruptibly } from './interruption.js';
import { ProgressLine } from './progress-line.js';

/** Runs work in stages, with a progress line, until it ends or is interrupted. */
export function watched<T>(work: (watching: PoolOptions) => Promise<T>): Promise<T> {
  const line = new ProgressLine();
  const onProgress: PoolOptions['onProgress'] = ({ stage, done, total }) => line.show(`${stage}: ${done} of ${total}`);
  return interruptibly((signal) => work({ signal, onProgress }).finally(() => line.clear()));
}
