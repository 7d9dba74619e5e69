// A `lapwing watch` on loopback, and what requests cost it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/core/numbers.js';
import { until, WatchProcess } from '../test/station/watch-process.js';
import { ffmpeg } from './measure.js';

/** Only Linux's /proc gives the CPU time of a running process together with its ended children's. */
export const CAN_TIME_HTTP = process.platform === 'linux';
const MILLISECONDS_PER_TICK = 10;

/** Gives the reply's text, and the CPU time of the station and of the processes that it ran meanwhile. */
export type Ask = (path: string, init?: RequestInit) => Promise<{ text: string; cpuMilliseconds: number }>;

/** A station must have a source, so this one hears faint noise. That adds about 1% of a core. */
export async function withStation<Result>(scratchFolder: string, use: (ask: Ask) => Promise<Result>): Promise<Result> {
  const noise = join(scratchFolder, 'noise.wav');
  ffmpeg('-f', 'lavfi', '-i', 'anoisesrc=d=60:r=16000:a=0.01:seed=1', noise);
  const station = new WatchProcess(['--audio', noise, '--loop', '--port', '0', '--data', join(scratchFolder, 'data')]);
  const spentMilliseconds = (): number => {
    const fields = readFileSync(`/proc/${station.child.pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
    return MILLISECONDS_PER_TICK * sum(fields.slice(11, 15).map(Number));
  };
  try {
    const url = await station.url();
    await until(async () => (await station.status()).sky !== 'blind');
    return await use(async (path, init) => {
      const before = spentMilliseconds();
      const reply = await fetch(url + path, init);
      const text = await reply.text();
      if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${text}`);
      return { text, cpuMilliseconds: spentMilliseconds() - before };
    });
  } finally {
    await station.stop();
  }
}
