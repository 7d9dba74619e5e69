// A station's memory while its cameras die, stall and return, with a viewer and a webhook. Needs MediaMTX and ps.
// npx tsx bench/station/soak.ts [MINUTES]
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { writeVideo } from '../../src/sources/video.js';
import { startMediaMtx } from '../../test/servers.js';
import { startReceiver, WatchProcess } from '../../test/station/watch-process.js';
import { residentKibibytes } from '../measure.js';

const MINUTES = Number(process.argv[2] ?? 30);
/** Each has a dropout and a drone. */
const CYCLE_SECONDS = 30;
const DROPOUT_SECONDS = 9;
const PARTS = 6;
const FLAT_SHARE = 0.05;

const folder = mkdtempSync(join(tmpdir(), 'lapwing-soak-'));
const ffmpeg = (options: string, ...more: string[]): string[] => ['-v', 'error', ...options.split(' '), ...more];
const [raw, video, sound] = ['raw.mp4', 'sky.mp4', 'wind.wav'].map((name) => join(folder, name)) as [
  string,
  string,
  string,
];
const flights = DEMO_SCENE.flights.map((each) => ({
  ...each,
  path: (time: number) => (time < 8 ? each.path(time) : undefined),
}));
const scene = { ...DEMO_SCENE, frameRateHz: 15, seconds: 2 * CYCLE_SECONDS, flights };
await writeVideo(raw, scene, simulateSky(scene));
execFileSync('ffmpeg', ffmpeg('-i', raw, ...'-g 15 -bf 0 -preset ultrafast -crf 14'.split(' '), video));
execFileSync('ffmpeg', ffmpeg('-f lavfi -i anoisesrc=c=brown:r=16000:a=0.1:d=20:seed=1', sound));

const [server, receiver] = await Promise.all([startMediaMtx(), startReceiver()]);
const urls = ['a', 'b'].map((name) => `${server.url}/${name}`);
const publish = (url: string): ChildProcess =>
  spawn('ffmpeg', ffmpeg('-re -stream_loop -1 -i', video, ...'-c copy -f rtsp -rtsp_transport tcp'.split(' '), url), {
    stdio: 'ignore',
  });
const cameras = urls.map(publish);
const sources = [...urls.flatMap((url) => ['--thermal', url]), '--audio', sound, '--loop'];
const station = new WatchProcess([
  ...sources,
  '--json',
  '--port',
  '0',
  '--data',
  join(folder, 'data'),
  '--webhook',
  receiver.url,
]);

/** As a console that is opened and closed. */
async function view(seconds: number): Promise<void> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const { body } = await fetch(`${await station.url()}/api/events`, { signal });
  await Promise.all([station.incidents(), station.get('/metrics').then((reply) => reply.text())]);
  await body!
    .pipeTo(new WritableStream())
    .catch(() => signal.aborted || Promise.reject(new Error('The event stream broke')));
}

const samples: number[] = [];
let sampler: NodeJS.Timeout | undefined;
try {
  await station.url();
  sampler = setInterval(() => samples.push((residentKibibytes(station.child.pid!) * 1024) / 1e6), 2000);
  const cycleCount = Math.ceil((60 * MINUTES) / CYCLE_SECONDS);
  for (let cycle = 0; cycle < cycleCount; cycle++) {
    await view(CYCLE_SECONDS - DROPOUT_SECONDS);
    const place = cycle % 2;
    cameras[place]!.kill(cycle % 4 < 2 ? 'SIGKILL' : 'SIGSTOP');
    await view(DROPOUT_SECONDS);
    cameras[place]!.kill('SIGKILL');
    cameras[place] = publish(urls[place]!);
  }
  const blindCount = station.stdout.split('\n').filter((line) => line.includes('"status":"blind"')).length;
  const incidentCount = new Set(receiver.received.map(({ record }) => record.id)).size;
  const medians = Array.from({ length: PARTS }, (_, part) => {
    const sorted = samples
      .slice((part * samples.length) / PARTS, ((part + 1) * samples.length) / PARTS)
      .sort((a, b) => a - b);
    return sorted[sorted.length >> 1]!;
  });
  const growth = medians.at(-1)! / medians[1]! - 1;
  console.log(`${MINUTES} minutes, two simulated RTSP cameras and a microphone: ${cycleCount} dropouts made,`);
  console.log(`${blindCount} shown as blind, ${incidentCount} incidents. Memory is the station's with its FFmpegs.\n`);
  console.log(
    `| Median MB in each sixth | Peak MB | Last over second | Target: under ${100 * FLAT_SHARE}% |\n|---|---|---|---|`,
  );
  const figures = [
    medians.map(Math.round).join(', '),
    Math.round(Math.max(...samples)),
    `${(100 * growth).toFixed(1)}%`,
  ];
  console.log(`| ${figures.join(' | ')} | ${growth < FLAT_SHARE ? 'met' : 'missed'} |`);
} finally {
  clearInterval(sampler);
  for (const camera of cameras) camera.kill('SIGKILL');
  await Promise.all([station.stop(), server.stop()]);
  rmSync(folder, { recursive: true, force: true });
}
