// DroneRFa: MATLAB 7.3 files, which are HDF5, with the I and Q of two receivers as four vectors.
import { resolve } from 'node:path';
import h5wasm, { type Dataset, type File } from 'h5wasm/node';
import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import { refuseNonNumbers } from './sample-types.js';
import { describeSamples } from './sigmf-fields.js';
import type { IqSource } from './source.js';

export const DRONE_RFA_RATE_HZ = 100e6;
export const DRONE_RFA_CENTRES_HZ = [2440e6, 5800e6] as const;
/** The receiver paused after each run of this many samples, for a time that was not recorded. */
const RUN_SAMPLES = 10_000_000;
/** Divides a run. */
const SLICE_SAMPLES = 125_000;
const FLOATING_POINT = 1;

interface Receiver {
  readonly centreHz: number;
  readonly parts: readonly [i: Dataset, q: Dataset];
  readonly sampleCount: number;
}

const library = await h5wasm.ready;
// Otherwise HDF5 prints its faults and carries on.
library.activate_throwing_error_handler();

function guarded<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`${path}: the HDF5 file is cut off or damaged`);
  }
}

const openFile = (path: string): File => guarded(path, () => new h5wasm.File(resolve(path), 'r'));

function vectorIn(path: string, file: File, name: string): Dataset {
  // A link, or a virtual dataset, could lead to another file.
  const isLink =
    library.get_external_link(file.file_id, name).filename || library.get_symbolic_link(file.file_id, name);
  const found = isLink ? undefined : file.get(name);
  const vector = found instanceof h5wasm.Dataset ? found : undefined;
  const { shape, type, virtual_sources } = vector?.metadata ?? {};
  if (!vector || virtual_sources || type !== FLOATING_POINT || shape?.filter((size) => size !== 1).length !== 1) {
    throw new InputError(`${path}: ${name} is not a vector of floating-point samples stored in this file`);
  }
  return vector;
}

function receiversIn(path: string, file: File): Receiver[] {
  const names = file.keys();
  const receivers = DRONE_RFA_CENTRES_HZ.flatMap((centreHz, number): Receiver[] => {
    if (!names.includes(`RF${number}_I`)) return [];
    if (!names.includes(`RF${number}_Q`)) throw new InputError(`${path}: it has RF${number}_I but no RF${number}_Q`);
    const parts = [vectorIn(path, file, `RF${number}_I`), vectorIn(path, file, `RF${number}_Q`)] as const;
    const [sampleCount, qCount] = parts.map(({ metadata }) => Math.max(...metadata.shape!));
    if (sampleCount !== qCount) throw new InputError(`${path}: RF${number}_I and RF${number}_Q differ in length`);
    return [{ centreHz, parts, sampleCount: sampleCount! }];
  });
  if (receivers.length === 0) throw new InputError(`${path}: it has no RF0_I and RF0_Q, so it is not a DroneRFa file`);
  return receivers;
}

export function openDroneRfa(path: string): IqSource {
  const file = openFile(path);
  try {
    const receivers = guarded(path, () => receiversIn(path, file));
    const centreHz = receivers.length === 1 ? receivers[0]!.centreHz : undefined;
    return {
      kind: 'DroneRFa HDF5',
      rateHz: DRONE_RFA_RATE_HZ,
      channels: receivers.length,
      isReal: false,
      sampleCount: Math.max(...receivers.map(({ sampleCount }) => sampleCount)),
      metadata: describeSamples('cf64_le', DRONE_RFA_RATE_HZ, centreHz, receivers.length),
      dataPath: undefined,
      [Symbol.asyncIterator]: () => chunksOfHdf5(path),
    };
  } finally {
    file.close();
  }
}

function readSlice({ parts }: Receiver, start: number, samples: Float32Array): void {
  for (const [offset, part] of parts.entries()) {
    const ranges = part.shape!.map((size): [number, number] =>
      size > 1 ? [start, start + samples.length / 2] : [0, 1],
    );
    const values = part.slice(ranges) as Float64Array | Float32Array;
    for (let at = 0; at < values.length; at++) samples[2 * at + offset] = values[at]!;
  }
}

async function* chunksOfHdf5(path: string): AsyncGenerator<IqChunk> {
  const file = openFile(path);
  try {
    const receivers = guarded(path, () => receiversIn(path, file));
    const buffer = new Float32Array(2 * SLICE_SAMPLES);
    const rateHz = DRONE_RFA_RATE_HZ;
    for (let start = 0; receivers.some(({ sampleCount }) => start < sampleCount); start += SLICE_SAMPLES) {
      for (const [channel, receiver] of receivers.entries()) {
        if (start >= receiver.sampleCount) continue;
        const samples = buffer.subarray(0, 2 * (receiver.sampleCount - start));
        guarded(path, () => readSlice(receiver, start, samples));
        refuseNonNumbers(path, samples, (at) => start + (at >> 1));
        const [{ centreHz }, continues] = [receiver, start % RUN_SAMPLES !== 0];
        yield { timeSeconds: start / rateHz, rateHz, centreHz, channel, firstSample: start, continues, samples };
      }
      // HDF5 reads block the thread, which must still hear an interruption.
      await new Promise(setImmediate);
    }
  } finally {
    file.close();
  }
}
