// What each step of the published radio chain costs, and what it does to simulated signals.
import { Random } from '../dist/core/random.js';
import * as chain from '../dist/lab/radio/published/index.js';
import { hearCode } from '../dist/lab/radio/published/simulated-links.js';
import { markdownTable, median } from './suite.js';

/** The method's own example has a million real numbers and a window of 100. */
const LISTENING = { rateHz: 40e6, centreHz: 2420e6, seconds: 12.5e-3 };
const STFT_BINS = 96;
const ROUNDS = 3;
const { PUBLISHED_EEMD, PUBLISHED_SENSING } = chain;

function cpuMilliseconds(work: () => unknown): number {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return median(rounds);
}

/** The RMS of the difference, over that of `wanted`. */
function errorOf(found: Float32Array, wanted: Float32Array): number {
  const apart = wanted.reduce((total, value, at) => total + (value - found[at]!) ** 2, 0);
  return Math.sqrt(apart / wanted.reduce((total, value) => total + value ** 2, 0));
}

export function describeCosts(): string {
  const samples = hearCode('11000', 1, LISTENING);
  const measurements = chain.compress(samples, PUBLISHED_SENSING);
  const eemd = cpuMilliseconds(() => chain.denoise(samples, PUBLISHED_EEMD));
  const measuring = cpuMilliseconds(() => chain.compress(samples, PUBLISHED_SENSING));
  const recovery = cpuMilliseconds(() => chain.recover(measurements, PUBLISHED_SENSING));
  const stft = cpuMilliseconds(() => chain.stftPower(samples, STFT_BINS));
  const shortStft = cpuMilliseconds(() => chain.stftPower(measurements, STFT_BINS));
  const step = (name: string, ms: number): string[] => [name, ms.toFixed(1), ''];
  const whole = (name: string, ms: number): string[] => [
    name,
    ms.toFixed(1),
    `${(100 * (1 - ms / (eemd + stft))).toFixed(1)}%`,
  ];
  return markdownTable(
    [`${samples.length / 2} simulated I/Q samples`, 'CPU ms', 'Saving (39% is claimed)'],
    [
      step('EEMD and choice of modes', eemd),
      step('Measuring 10%', measuring),
      step('Recovery', recovery),
      step('STFT', stft),
      step('STFT of the measurements', shortStft),
      whole('EEMD, STFT', eemd + stft),
      whole('EEMD, measuring, STFT of the measurements (as written)', eemd + measuring + shortStft),
      whole('EEMD, measuring, recovery, STFT', eemd + measuring + recovery + stft),
    ],
  );
}

export function describeErrors(): string {
  const random = new Random(1);
  const tone = (place: number): Float32Array =>
    new Float32Array(2 ** 17).map((_, at) => Math.cos(2 * Math.PI * place * (at >> 1) - ((at % 2) * Math.PI) / 2));
  const signals = {
    'A tone 0.1 MHz from the centre': tone(0.1 / 40),
    'A tone 10 MHz from the centre': tone(10 / 40),
    'Simulated Wi-Fi scene, 10011': hearCode('10011', 3, { ...LISTENING, seconds: 2e-3 }),
    'Simulated Wi-Fi scene, 11000': hearCode('11000', 3, { ...LISTENING, seconds: 2e-3 }),
  };
  const rows = Object.entries(signals).map(([name, clean]) => {
    const deviation = Math.sqrt(clean.reduce((total, value) => total + value ** 2, 0) / clean.length);
    const noisy = clean.map((value) => value + random.normal(0, deviation));
    const gainDb = 20 * Math.log10(errorOf(noisy, clean) / errorOf(chain.denoise(noisy, PUBLISHED_EEMD), clean));
    const recovered = chain.throughChain(clean, { eemd: false, compression: true });
    return [name, `${gainDb.toFixed(1)} dB`, `${(100 * errorOf(recovered, clean)).toFixed(0)}%`];
  });
  return markdownTable(
    ['Signal at 40 MS/s', "EEMD's gain at 0 dB SNR", 'RMS error after compression and recovery'],
    rows,
  );
}
