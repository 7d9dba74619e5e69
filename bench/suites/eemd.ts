// EEMD beside PyEMD's. Their noise differs, so the results that are compared are plain EMD's.
import { Random } from '../../src/core/random.js';
import { eemd, emd } from '../../src/dsp/emd.js';
import { PUBLISHED_EEMD } from '../../src/radio/published/chain.js';
import { stageRow, warmTrial } from '../stage.js';
import { type Settings, speedTable } from '../suite.js';

const SMALL_SAMPLES = 10_000;
const TARGET_SAMPLES = 100_000;

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { trials, modes, sifts, noiseShare } = PUBLISHED_EEMD;
  const rows = [];
  for (const count of settings.scales.map((scale) => scale * SMALL_SAMPLES)) {
    const random = new Random(1);
    const input = new Float32Array(count).map(
      (_, at) => Math.sin(0.3 * at) + Math.sin(0.01 * at + 1e-7 * at * at) + random.normal(0, 0.5),
    );
    const plain = emd(input, PUBLISHED_EEMD).modes;
    const stage = {
      label: `${count} samples`,
      unit: 'ms',
      divisor: 1,
      input,
      trial: warmTrial(() => eemd(input, PUBLISHED_EEMD)),
      result: plain.flatMap((mode) => [...mode]),
      peer: { name: 'PyEMD', script: 'eemd.py', args: [trials, modes, sifts, noiseShare, plain.length] },
      target: count === TARGET_SAMPLES ? { timesAsFast: 20 } : undefined,
    };
    rows.push(await stageRow(stage, settings));
  }
  yield speedTable(`EEMD: ${trials} trials, ${modes} modes, ${sifts} sifts`, rows);
}
