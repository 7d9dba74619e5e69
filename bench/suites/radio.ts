// The STFT beside SciPy's, then detection on simulated 8-bit I/Q at 20 MS/s, from an empty band to a crowded one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stftPower } from '../../src/dsp/stft.js';
import { commandOf, everyInterface, type Job, memoryRow, trialOf } from '../detection.js';
import { BUSY, RATE_HZ, type Sender, simulateSecond } from '../radio-band.js';
import { stageRow, warmTrial } from '../stage.js';
import { rowsOf, type Settings, speedTable } from '../suite.js';

const TARGET_RATE_HZ = 40e6;
const UNIT = 'ns a sample';
const STFT = { smallSamples: 200_000, bins: 256 };
const CROWD: Sender[] = [
  ['wifi', 15, 2432, 3],
  ['wifi', 12, 2442, 7],
  ['bluetooth', 12, 2440, 5],
  ['zigbee', 12, 2445, 5],
  ['lora-control', 12, 2440, 5],
  ['ofdm-video', 10, 2436, 6],
];

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { scratchFolder, repeats, scales } = settings;
  const jobOf = (band: string, second: Buffer, seconds: number): Job => {
    const path = join(scratchFolder, `${seconds}.iq`);
    writeFileSync(path, Buffer.alloc(seconds * second.length, second));
    const divisor = (seconds * RATE_HZ) / 1e6;
    return { label: `${band}, ${seconds} s`, inputs: [path], sensor: 'rf', rateHz: RATE_HZ, seconds, divisor };
  };
  const busy = simulateSecond(BUSY);

  const stftRows = [];
  for (const count of scales.map((scale) => scale * STFT.smallSamples)) {
    const input = new Float32Array(new Int8Array(busy.subarray(0, 2 * count)));
    const work = (): Float32Array => stftPower(input, STFT.bins);
    const peer = { name: "SciPy's spectrogram", script: 'spectrogram.py', args: [STFT.bins] };
    const stage = { label: `${count} samples`, unit: UNIT, divisor: count / 1e6, input, peer };
    stftRows.push(await stageRow({ ...stage, trial: warmTrial(work), result: work() }, settings));
  }
  yield speedTable(`The published chain's STFT, ${STFT.bins} bins`, stftRows);

  const shared = { unit: UNIT, peer: stftRows.at(-1)!.peer };
  const jobs = scales.map((scale) => jobOf('4 emitters', busy, scale));
  yield 'One simulated second, over and over. The peer is a spectrogram alone, with no reading or detection.';
  yield speedTable('Detection', await everyInterface(jobs, settings, shared));

  const seconds = scales.at(-1)!;
  // In one second, start-up is half of the cost.
  const target = seconds > 1 ? { under: 1e9 / TARGET_RATE_HZ } : undefined;
  const bands = {
    'An empty band': simulateSecond([]),
    '4 emitters': busy,
    '10 emitters': simulateSecond([...BUSY, ...CROWD]),
  };
  const rows = [];
  for (const [band, second] of Object.entries(bands)) {
    const job = jobOf(band, second, seconds);
    rows.push(...(await rowsOf(repeats, { [job.label]: trialOf(job) }, { ...shared, target })));
    if (band === '10 emitters') rows.push(await memoryRow(job.label, commandOf(job), 400));
  }
  yield speedTable('The command, by how busy the band is', rows);
}
