// npx tsx bench/radio-speed.ts [SECONDS]
// The whole command on simulated 8-bit I/Q at 20 MS/s, from an empty band to a crowded one.
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLEAN_RECEIVER, type SimulatedKind, simulateRadio } from '../src/lab/simulation/radio/index.js';
import { cpuMilliseconds, lapwing, peakMegabytes } from './measure.js';
import { figure, markdownTable } from './suite.js';

/** Kind, SNR in dB, MHz and seed. */
type Sender = readonly [SimulatedKind, number, number, number];

const RATE_HZ = 20e6;
const REPEATS = 3;
const BUSY: Sender[] = [
  ['wifi', 20, 2437, 1],
  ['wifi', 10, 2447, 2],
  ['bluetooth', 20, 2440, 4],
  ['droneid', 10, 2444.5, 1],
];
const CROWD: Sender[] = [
  ['wifi', 15, 2432, 3],
  ['wifi', 12, 2442, 7],
  ['bluetooth', 12, 2440, 5],
  ['zigbee', 12, 2445, 5],
  ['lora-control', 12, 2440, 5],
  ['ofdm-video', 10, 2436, 6],
];
const BANDS = { Empty: [], 'Busy, 4 emitters': BUSY, 'Crowded, 10 emitters': [...BUSY, ...CROWD] };

const seconds = Number(process.argv[2] ?? 20);
const scratch = mkdtempSync(join(tmpdir(), 'lapwing-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const path = join(scratch, 'band.iq');

/** One simulated second, over and over. */
function record(senders: readonly Sender[]): void {
  const emitters = senders.map(([kind, snrDb, megahertz, seed]) => ({
    kind,
    snrDb,
    frequencyHz: megahertz * 1e6,
    seed,
  }));
  const receiver = { ...CLEAN_RECEIVER, bits: 8, noiseDbfs: -35 };
  writeFileSync(path, '');
  for (const { samples } of simulateRadio({
    split: 'held-out',
    seed: 1,
    rateHz: RATE_HZ,
    centreHz: 2440e6,
    seconds: 1,
    receiver,
    emitters,
  })) {
    appendFileSync(path, new Int8Array(samples.map((value) => 128 * value)));
  }
  const second = readFileSync(path);
  for (let copies = 1; copies < seconds; copies++) appendFileSync(path, second);
}

const command = lapwing('detect', path, '--sensor', 'rf', '--rf-format', 'ci8', '--rate', String(RATE_HZ), '--json');
const rows: string[][] = [];
for (const [name, senders] of Object.entries(BANDS)) {
  record(senders);
  const rates = Array.from({ length: REPEATS }, () => (seconds * RATE_HZ) / 1e3 / cpuMilliseconds(command));
  rows.push([name, figure(rates, 0, 'MS/s'), `${Math.round(await peakMegabytes(command))} MB`]);
}
console.log(markdownTable(['Band', 'For each second of CPU time', 'Peak memory'], rows));
