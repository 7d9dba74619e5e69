// One simulated recording, in the layout of DroneRF or DroneRFa.
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Random } from '../../../core/random.js';
import { explainWriteFailure } from '../../../outputs/write-failure.js';
import { DRONE_RF_CENTRES_HZ, DRONE_RF_FULL_SCALE, DRONE_RF_RATE_HZ } from '../../../sources/iq/drone-rf.js';
import { writeSigmf } from '../../../sources/iq/write-sigmf.js';
import { DRONE_RF_CODES } from '../../datasets/radio.js';
import { hearCode, separateChannels } from './simulated-links.js';

export interface SimulationJob {
  readonly folder: string;
  /** `dronerf` is CSV pairs, and `dronerf-sigmf` the same in a fifth of the bytes. */
  readonly layout: 'dronerf' | 'dronerf-sigmf' | 'dronerfa';
  readonly code: (typeof DRONE_RF_CODES)[number];
  readonly segment: number;
  readonly seconds: number;
  readonly seed: number;
}

export async function writeSimulatedRecording(job: SimulationJob): Promise<void> {
  await (job.layout === 'dronerfa' ? writeDroneRfa : writePair)(job).catch((error) => {
    throw explainWriteFailure(error, job.folder);
  });
}

function hear({ code, seed, seconds }: SimulationJob, tuning: { rateHz: number; centreHz: number }): Float32Array {
  return hearCode(code, seed, { ...tuning, seconds, channelsHz: separateChannels(new Random(seed)) });
}

async function writePair(job: SimulationJob): Promise<void> {
  const { folder, layout, code, segment } = job;
  for (const [half, centreHz] of Object.entries(DRONE_RF_CENTRES_HZ)) {
    const tuning = { rateHz: DRONE_RF_RATE_HZ, centreHz };
    const [samples, stem] = [hear(job, tuning), join(folder, `${code}${half}_${segment}`)];
    if (layout === 'dronerf') {
      const values = Array.from(samples, (value) => Math.round(value * DRONE_RF_FULL_SCALE));
      await writeFile(`${stem}.csv`, `${values.join('.000000,')}.000000\n`);
    } else {
      const chunk = { ...tuning, samples, timeSeconds: 0, channel: 0, firstSample: 0, continues: false };
      await writeSigmf(stem, [chunk], { format: 'ci16_le', description: 'Simulated by Lapwing' });
    }
  }
}

/** Only the 2.4 GHz receiver is written. */
async function writeDroneRfa(job: SimulationJob): Promise<void> {
  const { folder, code, segment } = job;
  const { default: h5wasm } = await import('h5wasm/node');
  const { DRONE_RFA_CENTRES_HZ, DRONE_RFA_RATE_HZ } = await import('../../../sources/iq/drone-rfa.js');
  const samples = hear(job, { rateHz: DRONE_RFA_RATE_HZ, centreHz: DRONE_RFA_CENTRES_HZ[0] });
  const type = DRONE_RF_CODES.indexOf(code);
  const binary = (number: number): string => number.toString(2).padStart(4, '0');
  const file = new h5wasm.File(resolve(folder, `T${binary(type)}_D00_S${binary(segment)}.mat`), 'w');
  try {
    for (const [offset, name] of ['RF0_I', 'RF0_Q'].entries()) {
      const data = new Float64Array(samples.length / 2).map((_, at) => samples[2 * at + offset]!);
      file.create_dataset({ name, data, shape: [1, data.length] });
    }
  } finally {
    file.close();
  }
}
