// What reading radio samples costs, on constructed files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../src/core/random.js';
import { type IqOptions, openIq } from '../../src/sources/iq/index.js';
import { cpuMillisecondsOf } from '../measure.js';
import { interleave, type Row, type Settings, speedTable } from '../suite.js';

function timeReading(path: string, options?: IqOptions): Promise<number> {
  return cpuMillisecondsOf(async () => {
    for await (const _chunk of await openIq(path, options));
  });
}

export async function* suite({ scratchFolder, repeats, scales }: Settings): AsyncGenerator<string> {
  const [csv, bytes] = [join(scratchFolder, '10000L_0.csv'), join(scratchFolder, 'bytes')];
  const random = new Random(1);
  const noise = new Int8Array(1e6).map(() => Math.round(random.normal(0, 20)));
  const rows: Row[] = [];
  for (const scale of scales) {
    writeFileSync(
      csv,
      Array(scale)
        .fill(`${noise.join('.000000,')}.000000`)
        .join(),
    );
    writeFileSync(bytes, Buffer.alloc(scale * 20e6, new Uint8Array(noise.buffer)));
    const { text, eightBit } = await interleave(repeats, {
      text: () => timeReading(csv),
      eightBit: async () => (await timeReading(bytes, { format: 'ci8', rateHz: 20e6 })) / (10 * scale),
    });
    rows.push(
      { label: `DroneRF CSV, ${scale} million values`, samples: text, unit: 'ms', target: { under: 1000 } },
      { label: `8-bit I/Q, ${10 * scale} million samples`, samples: eightBit, unit: 'ns a sample' },
    );
  }
  yield speedTable('Reading, through the library', rows);
}
