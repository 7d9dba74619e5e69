// Kills the broker, the hub or a receiver in the middle of a flight, for longer than an incident bridges by itself.
// npx tsx bench/station/outages.ts
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startNats } from '../../test/servers.js';
import { ScriptedNode } from '../../test/station/nats/scripted-node.js';
import { startReceiver, until, WatchProcess } from '../../test/station/watch-process.js';

const OUTAGE_SECONDS = 30;
const FLIGHTS = { 'outlasts it': 1, 'leaves during it': 1, 'leaves, and another comes and goes': 2 } as const;

async function row(victim: 'broker' | 'hub' | 'receiver', flight: keyof typeof FLIGHTS): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-outage-'));
  const [broker, receiver] = await Promise.all([startNats(), startReceiver()]);
  writeFileSync(join(folder, 'hub.yaml'), `hub: { url: '${broker.url}' }`);
  const startHub = (): WatchProcess =>
    new WatchProcess([join(folder, 'hub.yaml'), '--port', '0', '--webhook', receiver.url]);
  let hub = startHub();
  const nodes = ['north', 'south'].map((name) => new ScriptedNode({ name, url: broker.url }, join(folder, name)));
  const flown: [number, number][] = [];
  const fly = async (during: () => Promise<unknown>): Promise<void> => {
    const [startSeconds] = nodes.map((node) => node.seeDrone());
    await during();
    for (const node of nodes) node.loseDrone();
    flown.push([startSeconds!, nodes[0]!.lastSeenSeconds!]);
  };
  const outage = async (): Promise<void> => {
    await { broker: () => broker.kill(), hub: () => hub.stop('SIGKILL'), receiver: receiver.stop }[victim]();
    await sleep(OUTAGE_SECONDS * 1000);
    if (victim === 'hub') hub = startHub();
    await { broker: () => broker.restart(), hub: () => hub.url(), receiver: receiver.start }[victim]();
  };
  try {
    await until(async () => (await hub.status()).sources.length === nodes.length);
    let over: Promise<void> | undefined;
    await fly(async () => {
      await until(() => receiver.received.length > 0);
      over = outage();
      await (flight === 'outlasts it' ? over.then(() => sleep(5000)) : sleep(2000));
    });
    if (FLIGHTS[flight] === 2) await sleep(12_000).then(() => fly(() => sleep(2000)));
    await over;
    const endings = (): number => receiver.distinct().filter(({ state }) => state === 'ended').length;
    await until(() => endings() >= flown.length, 60).catch(() => {});
    const incidents = (await hub.incidents()).toReversed();
    const errors = flown.flatMap(([start, end], at) =>
      [(incidents[at]?.start ?? Infinity) - start, (incidents[at]?.end ?? Infinity) - end].map(Math.abs),
    );
    const isMet = incidents.length === flown.length && endings() === flown.length && Math.max(...errors) < 1;
    const figures = [
      flown.length,
      incidents.length,
      incidents.filter(({ late }) => late).length,
      endings(),
      Math.max(...errors).toFixed(2),
    ];
    return `| ${victim} | ${flight} | ${figures.join(' | ')} | ${isMet ? 'met' : 'missed'} |`;
  } finally {
    await Promise.all([hub.stop(), ...nodes.map((node) => node.close())]);
    await broker.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

// Each server and station adds one, to be killed at exit.
process.setMaxListeners(0);
const flights = Object.keys(FLIGHTS) as (keyof typeof FLIGHTS)[];
const rows = await Promise.all(
  (['broker', 'hub', 'receiver'] as const).flatMap((victim) => flights.map((flight) => row(victim, flight))),
);
console.log(`Two nodes with constructed reports, and an outage of ${OUTAGE_SECONDS} s.\n`);
console.log(
  '| Killed | The drone | Flights | Recorded | Late | Endings received | Worst error in time, s | None lost or doubled |',
);
console.log(['|---|---|---|---|---|---|---|---|', ...rows].join('\n'));
