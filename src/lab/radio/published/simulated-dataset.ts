import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { Random } from '../../../core/random.js';
import { explainWriteFailure } from '../../../outputs/write-failure.js';
import { DRONE_RF_CODES } from '../../datasets/radio.js';
import type { SimulationJob } from './simulated-files.js';
import { onWorkers, type PoolOptions } from './worker-pool.js';

export interface SimulatedDatasetOptions
  extends PoolOptions,
    Partial<Pick<SimulationJob, 'layout' | 'seconds' | 'seed'>> {
  /** For each drone code. Background gets three times as many. */
  readonly recordings?: number | undefined;
}

/** The longest is that of a DroneRF file. */
const SECONDS = [2e-4, 0.125] as const;
const NOTICE = 'These recordings were simulated by Lapwing. They share only their layout with the published dataset.\n';

/** The folder must be new or empty. Gives the number of recordings. */
export async function writeSimulatedDataset(folder: string, options: SimulatedDatasetOptions = {}): Promise<number> {
  const { layout = 'dronerf', recordings = 10, seconds = 4e-3, seed = 1 } = options;
  if (!(seconds >= SECONDS[0] && seconds <= SECONDS[1])) {
    throw new InputError(`a simulated recording lasts from ${SECONDS.join(' to ')} seconds`);
  }
  try {
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw new InputError(`${folder}: it is not empty; choose a new folder`);
    await writeFile(join(folder, 'SIMULATED.txt'), NOTICE);
  } catch (error) {
    throw explainWriteFailure(error, folder);
  }
  // The two datasets share no scene.
  const seedOf = (segment: number): number => new Random(seed, segment, Number(layout === 'dronerfa')).integer(2 ** 31);
  const queued = DRONE_RF_CODES.flatMap((code) =>
    Array.from({ length: code === '00000' ? 3 * recordings : recordings }, (_, segment) => {
      return { folder, layout, code, segment, seconds, seed: seedOf(segment) };
    }),
  );
  await onWorkers('writeSimulatedRecording', queued, 'simulating', options);
  return queued.length;
}
