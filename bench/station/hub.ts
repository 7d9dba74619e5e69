// One hub on one core, with 200 constructed nodes that each send ten messages a second through a real nats-server.
// npx tsx bench/station/hub.ts [SECONDS]
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { subjectOf, VERSION } from '../../src/station/nats/messages.js';
import { startNats } from '../../test/servers.js';
import { droneReport, seeing } from '../../test/station/reports.js';

const NODES = 200;
const RATE_HZ = 10;
const WARM_UP_SECONDS = 3;
const TARGET_MS = 100;
const now = (): number => (performance.timeOrigin + performance.now()) / 1000;

/** The hub's process. It answers each message with what it has measured since the last. */
async function serveAsHub(url: string, data: string): Promise<void> {
  const { startStation } = await import('../../dist/station/index.js');
  const station = await startStation({ hub: { url }, data, http: { port: 0 } });
  let delaysMs: number[] = [];
  let cpu = process.cpuUsage();
  station.events.on('report', ({ timeSeconds }) => delaysMs.push(1000 * (now() - timeSeconds)));
  process.once('disconnect', () => station.close());
  process.on('message', () => {
    const { user, system } = process.cpuUsage(cpu);
    process.send!({ delaysMs, cpuSeconds: (user + system) / 1e6, sky: station.status().sky });
    [delaysMs, cpu] = [[], process.cpuUsage()];
  });
  process.send!(station.url);
}

function messageOf(place: number, sinceSeconds: number, seesDrone: boolean): string {
  const timeSeconds = now();
  const [east, north] = [(place % 20) - 9.5, Math.floor(place / 20) - 4.5];
  const from = { latitudeDegrees: north / 1000, longitudeDegrees: east / 1000 };
  const azimuthDegrees = 180 + (Math.atan2(east, north) * 180) / Math.PI;
  const drone = droneReport('cam', timeSeconds, { sinceSeconds, bearing: { azimuthDegrees, from } });
  const bird = {
    ...drone,
    evidence: [],
    bearings: [],
    cues: [{ ...drone.cues[0], scores: { drone: 0.05, bird: 0.9 } }],
  };
  return JSON.stringify({
    version: VERSION,
    kind: 'reports',
    timeSeconds,
    clockOffsetSeconds: 0,
    reports: [seesDrone ? drone : bird],
  });
}

async function measure(seconds: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-hub-'));
  const broker = await startNats();
  const hub = fork(import.meta.filename, ['hub', broker.url, folder]);
  try {
    const [url] = await once(hub, 'message');
    const isPinned = spawnSync('taskset', ['-a', '-p', '-c', '0', `${hub.pid}`]).status === 0;
    void fetch(`${url}/api/events`)
      .then(({ body }) => body!.pipeTo(new WritableStream()))
      .catch(() => {});
    const nodes = await Promise.all(Array.from({ length: NODES }, () => connect({ servers: broker.url })));
    const heartbeat = JSON.stringify({
      version: VERSION,
      run: '1',
      backlogSeconds: 0,
      warnings: [],
      sources: [seeing('cam')],
    });
    const sinceSeconds = now();

    /** The nodes take turns, evenly spaced. Each message has an id and is acknowledged, as a real node's is. */
    const send = async (forSeconds: number, droneCount: number): Promise<number> => {
      const startSeconds = now();
      const count = forSeconds * NODES * RATE_HZ;
      for (let turn = 0; turn < count; turn++) {
        if (turn > (now() - startSeconds) * NODES * RATE_HZ) await sleep(1);
        const place = turn % NODES;
        const text = messageOf(place, sinceSeconds, place < droneCount);
        void streams[place]!.publish(subjectOf('site', 'evidence', `n${place}`), text, {
          msgID: `${startSeconds} ${turn}`,
        });
        if (Math.floor(turn / NODES) % RATE_HZ === place % RATE_HZ) {
          nodes[place]!.request(subjectOf('site', 'status', `n${place}`), heartbeat).catch(() => {});
        }
      }
      return count / (now() - startSeconds);
    };
    const streams = nodes.map((node) => jetstream(node, { timeout: 60_000 }));
    const collect = async (): Promise<{ delaysMs: number[]; cpuSeconds: number; sky: string }> => {
      await sleep(1000);
      hub.send('collect');
      return (await once(hub, 'message'))[0];
    };

    await sleep(1000);
    await send(WARM_UP_SECONDS, 0);
    await collect();
    console.log(
      `${NODES} constructed nodes, ${seconds} s a row, the hub ${isPinned ? 'held to one core' : 'NOT held to one core'}.`,
    );
    console.log('The delay runs from a node making a message to the hub having fused it.\n');
    console.log(
      `| Nodes that see a drone (the rest, a bird) | Sent a second | Sky | Hub CPU | Median ms | 99th ms | 99th under ${TARGET_MS} ms |`,
    );
    console.log('|---|---|---|---|---|---|---|');
    for (const droneCount of [0, 10, NODES]) {
      const rateHz = await send(seconds, droneCount);
      const { delaysMs, cpuSeconds, sky } = await collect();
      delaysMs.sort((a, b) => a - b);
      // A message that was not fused in time is the slowest of all.
      const [median, worst] = [0.5, 0.99].map(
        (share) => delaysMs[Math.floor(share * seconds * NODES * RATE_HZ)] ?? Infinity,
      ) as [number, number];
      const verdict = rateHz < 0.98 * NODES * RATE_HZ ? 'the load fell short' : worst < TARGET_MS ? 'met' : 'missed';
      const figures = [
        droneCount,
        rateHz.toFixed(0),
        sky,
        `${((100 * cpuSeconds) / seconds).toFixed(0)}%`,
        median.toFixed(1),
        worst.toFixed(1),
      ];
      console.log(`| ${figures.join(' | ')} | ${verdict} |`);
    }
    await Promise.all(nodes.map((node) => node.drain()));
  } finally {
    hub.disconnect();
    await once(hub, 'exit');
    await broker.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

const [first = '20', url, data] = process.argv.slice(2);
await (first === 'hub' ? serveAsHub(url!, data!) : measure(Number(first)));
