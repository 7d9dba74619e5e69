// EEMD beside PyEMD's, on one thread each: tsx bench/eemd.ts [PYTHON]. Give a Python that has EMD-signal to skip
// installing the peers.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../src/core/random.js';
import { eemd, emd } from '../src/dsp/emd.js';
import { PUBLISHED_EEMD } from '../src/radio/published/chain.js';
import { outputOf } from './measure.js';
import { runPython } from './peers/python.js';
import { figure, interleave, markdownTable, median } from './suite.js';

const SAMPLES = 100_000;
const TARGET_RATIO = 20;
const ROUNDS = 5;

const random = new Random(1);
const signal = new Float32Array(SAMPLES).map(
  (_, at) => Math.sin(0.3 * at) + Math.sin(0.01 * at + 1e-7 * at * at) + random.normal(0, 0.5),
);
const folder = mkdtempSync(join(tmpdir(), 'lapwing-eemd-'));
const [samplesPath, modesPath] = [join(folder, 'samples'), join(folder, 'modes')];
const { trials, modes, sifts, noiseShare } = PUBLISHED_EEMD;
const args = [samplesPath, modesPath, trials, modes, sifts, noiseShare].map(String);
const python = process.argv[2];

function timeOurs(): number {
  const start = process.cpuUsage();
  eemd(signal, PUBLISHED_EEMD);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

try {
  writeFileSync(samplesPath, signal);
  timeOurs();
  const script = join(import.meta.dirname, 'peers/time_eemd.py');
  const { ours, theirs } = await interleave(ROUNDS, {
    ours: timeOurs,
    theirs: () => Number(python ? outputOf([python, script, ...args]) : runPython('time_eemd.py', ...args)),
  });
  const reference = new Float32Array(new Uint8Array(readFileSync(modesPath)).buffer);
  const differences = emd(signal, PUBLISHED_EEMD).modes.map((mode, index) => {
    const apart = mode.reduce((total, value, at) => total + (value - reference[index * SAMPLES + at]!) ** 2, 0);
    return Math.sqrt(apart / mode.reduce((total, value) => total + value ** 2, 0));
  });
  const ratio = median(theirs) / median(ours);
  console.log(
    markdownTable(
      [`${SAMPLES} samples, ${trials} trials, ${modes} modes, ${sifts} sifts`, 'Figure'],
      [
        ['Lapwing, CPU time', figure(ours, 0, 'ms')],
        ['PyEMD, CPU time', figure(theirs, 0, 'ms')],
        ['Times faster', `${ratio.toFixed(1)} (${TARGET_RATIO} or more: ${ratio >= TARGET_RATIO ? 'met' : 'missed'})`],
        ['Plain EMD, largest relative RMS difference of a mode', Math.max(...differences).toExponential(1)],
      ],
    ),
  );
} finally {
  rmSync(folder, { recursive: true });
}
