// Kills a station with SIGKILL, round after round, and checks what the next start finds. Needs ps.
// npx tsx bench/station/kill.ts [ROUNDS]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { Random } from '../../src/core/random.js';
import { DATABASE_NAME } from '../../src/station/store/open-database.js';
import { startReceiver, until, WatchProcess, writeFlight } from '../../test/station/watch-process.js';

const ROUNDS = Number(process.argv[2] ?? 100);
/** Stations that run side by side, each with its own folder. Most of a round is spent waiting for the drone. */
const LANES = 4;
const ORPHAN_SECONDS = 5;
const MOMENTS = ['as it opens', 'as it ends', 'mid-incident', 'as it ends', 'while starting'] as const;

const folder = mkdtempSync(join(tmpdir(), 'lapwing-kill-'));
const flight = await writeFlight(join(folder, 'flight.mp4'), 2.5);
// An FFmpeg that waits for a silent camera writes nothing, so no broken pipe would end it.
const silentCamera = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
await once(silentCamera, 'listening');
const totals = { announced: 0, children: 0, lost: 0, undelivered: 0, doubled: 0, orphans: 0, damaged: 0 };

/** Every child's command line names its lane. */
async function processesOf(lane: string): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'args='], { maxBuffer: 2 ** 26 });
  return stdout.split('\n').filter((line) => line.includes(lane)).length;
}

/** At once, not at the next poll. */
async function announcement(station: WatchProcess, state?: string): Promise<void> {
  const signal = AbortSignal.timeout(90_000);
  while (!station.announced.some((each) => each.state === (state ?? each.state)))
    await once(station.child.stdout!, 'data', { signal });
}

async function runLane(place: number): Promise<void> {
  const lane = `${basename(folder)}-lane-${place}`;
  const [data, video] = [join(folder, lane, 'data'), join(folder, lane, 'flight.mp4')];
  mkdirSync(join(folder, lane));
  copyFileSync(flight, video);
  const silent = `http://127.0.0.1:${(silentCamera.address() as AddressInfo).port}/${lane}`;
  const receiver = await startReceiver();
  const args = ['--json', '--port', '0', '--data', data, '--webhook', receiver.url];
  const random = new Random(place + 1);
  const printed = [];
  let startMs = 1000;
  for (let round = place; round < ROUNDS; round += LANES) {
    const moment = MOMENTS[Math.floor(round / LANES) % MOMENTS.length];
    const spawnedMs = performance.now();
    const station = new WatchProcess([
      ...args,
      '--thermal',
      video,
      ...(moment === 'mid-incident' ? ['--thermal', silent] : []),
    ]);
    if (moment === 'while starting') await sleep(startMs * random.uniform(0.5, 1));
    else if (moment === 'mid-incident') {
      await station.url();
      startMs = performance.now() - spawnedMs;
      await sleep(random.uniform(1000, 2500));
      totals.children += (await processesOf(lane)) - 1;
    } else await announcement(station, moment === 'as it ends' ? 'ended' : undefined);
    await station.stop('SIGKILL');
    printed.push(...station.announced);
    await until(async () => (await processesOf(lane)) === 0, ORPHAN_SECONDS).catch(() => totals.orphans++);
  }

  const last = new WatchProcess([...args, '--thermal', video]);
  await announcement(last, 'ended');
  const stored = (await last.incidents()).toReversed();
  const wanted = stored.flatMap(({ id }) => [`${id} open`, `${id} ended`]);
  const missing = (): number =>
    wanted.filter((key) => !receiver.distinct().some(({ id, state }) => key === `${id} ${state}`)).length;
  await until(() => missing() === 0, 20).catch(() => (totals.undelivered += missing()));
  await last.stop();
  const told = [...printed, ...receiver.distinct()];
  totals.announced += new Set(told.map(({ id }) => id)).size;
  // An incident that had ended and was then extended would show that its ending had been lost.
  totals.lost += told.filter(
    ({ id, end }) => !stored.some((each) => each.id === id && (end ?? each.end) === each.end),
  ).length;
  totals.doubled += stored.filter((each, at) => at > 0 && each.start < (stored[at - 1]!.end ?? Infinity)).length;
  totals.doubled += receiver.distinct().length - new Set(receiver.distinct().map(({ id, state }) => id + state)).size;
  const database = new Sqlite(join(data, DATABASE_NAME), { readonly: true });
  if (database.pragma('integrity_check', { simple: true }) !== 'ok') totals.damaged++;
  database.close();
}

try {
  await Promise.all(Array.from({ length: LANES }, (_, place) => runLane(place)));
  console.log(`${ROUNDS} rounds of kill -9 on a simulated flight, in ${(performance.now() / 1000).toFixed(0)} s.`);
  console.log(
    `${totals.announced} incidents were announced. ${totals.children} children were counted before mid-incident kills.\n`,
  );
  console.log('| Fault | Count | Target: none |\n|---|---|---|');
  for (const [name, count] of Object.entries({
    'Announcements that the record has lost': totals.lost,
    'Incidents recorded or announced twice': totals.doubled,
    'Announcements that never reached the webhook': totals.undelivered,
    [`Rounds with a process left after ${ORPHAN_SECONDS} s`]: totals.orphans,
    'Damaged databases': totals.damaged,
  })) {
    console.log(`| ${name} | ${count} | ${count === 0 ? 'met' : 'missed'} |`);
  }
} finally {
  silentCamera.close();
  rmSync(folder, { recursive: true, force: true });
}
