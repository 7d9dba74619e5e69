// npx tsx bench/station/capacity.ts [SECONDS] [thermal|mixed] [STREAMS]
// Whether `lapwing watch` keeps up with each of two full sites. The scenes are simulated, and each has a drone in it,
// so incidents are stored and clips recorded throughout. MediaMTX and the senders share the machine. Needs Linux.
import { execFileSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../src/core/numbers.js';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { writeVideo } from '../../src/sources/video.js';
import { drone, saveSound } from '../../test/acoustic/sounds.js';
import { startMediaMtx } from '../../test/servers.js';
import { makePipe, pour, publish } from '../../test/station/sensing/rig.js';
import { until, WatchProcess } from '../../test/station/watch-process.js';
import { BUSY, RATE_HZ, simulateSecond } from '../radio-band.js';
import { markdownTable } from '../suite.js';

const [seconds, only, streamCount] = [Number(process.argv[2] ?? 60), process.argv[3], Number(process.argv[4] ?? 24)];
/** Until the compiler has warmed up, frames may be dropped. They are counted apart. */
const SETTLING_SECONDS = 15;
const TICKS_PER_SECOND = 100;
const scratch = mkdtempSync(join(tmpdir(), 'lapwing-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** As a camera would send it: Main profile with no B-frames, and a key frame every second. */
async function cameraFile(sensor: 'thermal' | 'visible', bitRate: string, size: string): Promise<string> {
  const [plain, path] = [join(scratch, 'plain.mp4'), join(scratch, `${sensor}.mp4`)];
  const scene = sensor === 'thermal' ? DEMO_SCENE : { ...DEMO_SCENE, sensor, width: 480, height: 270 };
  await writeVideo(plain, scene, simulateSky(scene));
  const filter = sensor === 'thermal' ? 'null' : `scale=${size},format=yuv420p,lutyuv=u=142:v=118,noise=c0s=4:c0f=t`;
  const codec = `-c:v libx264 -preset superfast -profile:v main -pix_fmt yuv420p -bf 0 -g 30 -b:v ${bitRate}`.split(
    ' ',
  );
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', plain, '-vf', filter, ...codec, path]);
  return path;
}

/** The CPU seconds of a process and of its descendants, and their memory with shared pages split among them. */
function usageOf(root: number): { own: number; all: number; megabytes: number } {
  const read = (pid: number | string, file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'latin1');
    } catch {
      return '';
    }
  };
  const processes = readdirSync('/proc')
    .filter(Number)
    .map((pid) => {
      const fields = read(pid, 'stat').split(') ').at(-1)!.split(' ').map(Number);
      return { pid: Number(pid), parent: fields[1], own: sum(fields.slice(11, 13)), all: sum(fields.slice(11, 15)) };
    });
  const family = processes.filter(({ pid }) => pid === root);
  for (const member of family) family.push(...processes.filter(({ parent }) => parent === member.pid));
  const kibibytes = sum(family.map(({ pid }) => Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0)));
  const all = sum(family.map((member) => member.all)) / TICKS_PER_SECOND;
  return { own: family[0]!.own / TICKS_PER_SECOND, all, megabytes: (kibibytes * 1024) / 1e6 };
}

/** `readsPerSecond` is what the sources send between them, in frames and chunks. */
async function measure(site: string, flags: readonly string[], readsPerSecond: number): Promise<string[]> {
  const station = new WatchProcess([...flags, '--port', '0', '--data', mkdtempSync(join(scratch, 'data-'))]);
  const sample = async () => {
    const { sources } = await station.status();
    const total = (key: 'readCount' | 'droppedCount' | 'restartCount'): number =>
      sum(sources.map((source) => source[key]));
    const counts = { read: total('readCount'), dropped: total('droppedCount'), restarts: total('restartCount') };
    return { ...counts, sources, seconds: performance.now() / 1000, ...usageOf(station.child.pid!) };
  };
  await until(async () => (await station.status()).sources.every(({ readCount }) => readCount > 0));
  await sleep(1000 * SETTLING_SECONDS);
  const before = await sample();
  await sleep(1000 * seconds);
  const after = await sample();
  await station.stop();
  const gain = (key: Exclude<keyof typeof after, 'sources'>): number => after[key] - before[key];
  const isUnbroken = gain('restarts') === 0 && after.sources.every(({ status }) => status === 'seeing');
  const readShare = gain('read') / gain('seconds') / readsPerSecond;
  // Counts are a quarter of a second old at most.
  const isMet = gain('dropped') === 0 && isUnbroken && readShare > 1 - 0.5 / seconds;
  return [
    site,
    `${gain('read')} (${(100 * readShare).toFixed(1)}% of those sent)`,
    `${gain('dropped')} (${before.dropped} while starting)`,
    `${(gain('all') / gain('seconds')).toFixed(2)} (FFmpeg ${((gain('all') - gain('own')) / gain('seconds')).toFixed(2)})`,
    `${after.megabytes.toFixed(0)} MB`,
    `none dropped: ${isMet ? 'met' : 'missed'}`,
  ];
}

const server = await startMediaMtx();
const urlOf = (path: string): string => `${server.url}/${path}`;
const thermal = await cameraFile('thermal', '500k', '320:256');
const rows: string[][] = [];
if (only !== 'mixed') {
  const paths = Array.from({ length: streamCount }, (_, place) => `thermal-${place}`);
  const sender = await publish(server, thermal, paths);
  const flags = paths.flatMap((path) => ['--thermal', urlOf(path)]);
  rows.push(await measure(`${streamCount} thermal streams, 320x256 at 30 fps`, flags, 30 * streamCount));
  sender.kill('SIGKILL');
}
if (only !== 'thermal') {
  const [visible, band] = [await cameraFile('visible', '4M', '1920:1080'), simulateSecond(BUSY)];
  const files = { thermal, visible, audio: saveSound(join(scratch, 'sound.mka'), drone(10), ['-c:a', 'pcm_s16be']) };
  const senders = await Promise.all(Object.entries(files).map(([sensor, file]) => publish(server, file, [sensor])));
  const pipe = makePipe(join(scratch, 'radio.pipe'));
  const writer = createWriteStream(pipe).once('open', () => pour(writer, band, 2 * RATE_HZ));
  const flags = Object.keys(files).flatMap((sensor) => [`--${sensor}`, urlOf(sensor)]);
  flags.push('--rf', pipe, '--rf-format', 'ci8', '--rate', `${RATE_HZ}`, '--frequency', '2440e6');
  rows.push(await measure('Thermal, 1080p at 30 fps, microphone, radio at 20 MS/s', flags, 80 + RATE_HZ / 2 ** 17));
  for (const sender of senders) sender.kill('SIGKILL');
}
await server.stop();
console.log(`${seconds} s on ${availableParallelism()} cores, with simulated scenes.\n`);
console.log(markdownTable(['Site', 'Frames and chunks read', 'Dropped', 'Cores used', 'Memory', 'Target'], rows));
