// What reading costs, on constructed files: tsx bench/radio-input.ts
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../src/core/random.js';
import { type IqOptions, openIq } from '../src/sources/iq/index.js';
import { figure, interleave, markdownTable } from './suite.js';

const ROUNDS = 5;
const folder = mkdtempSync(join(tmpdir(), 'lapwing-iq-'));
const [csv, bytes] = [join(folder, '10000L_0.csv'), join(folder, 'bytes')];

async function cpuMilliseconds(path: string, options?: IqOptions): Promise<number> {
  const start = process.cpuUsage();
  for await (const _chunk of await openIq(path, options));
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

try {
  const random = new Random(1);
  const noise = new Int8Array(1e6).map(() => Math.round(random.normal(0, 20)));
  writeFileSync(
    csv,
    Array(10)
      .fill(`${noise.join('.000000,')}.000000`)
      .join(),
  );
  writeFileSync(bytes, Buffer.alloc(200e6, new Uint8Array(noise.buffer)));
  const { text, eightBit } = await interleave(ROUNDS, {
    text: () => cpuMilliseconds(csv),
    eightBit: async () => (await cpuMilliseconds(bytes, { format: 'ci8', rateHz: 20e6 })) / 100,
  });
  const rows = [
    ['DroneRF CSV, 10 million values', figure(text, 0, 'ms')],
    ['8-bit I/Q, 100 million samples', figure(eightBit, 2, 'ns a sample')],
  ];
  console.log(markdownTable(['Input', 'CPU time'], rows));
} finally {
  rmSync(folder, { recursive: true });
}
