// A whole station in this process, for what happens as it starts and stops.
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { startStation } from '../../src/station/station.js';
import { Store } from '../../src/station/store/store.js';
import { saveSound, wind } from '../acoustic/sounds.js';
import { freePort } from '../servers.js';
import { scratchFolder } from '../sources/media.js';
import { quietLog } from './reports.js';
import { until } from './watch-process.js';

const at = scratchFolder();

function start(name, { port = 0, ...source }) {
  const site = { data: at(name), http: { port }, sources: [{ name, loop: true, ...source }] };
  const starting = startStation(site, { log: quietLog });
  onTestFinished(async () => (await starting).close());
  return starting;
}
const microphone = () => ({ sensor: 'audio', input: saveSound(at('wind.wav'), wind(2)) });

it('gives live views to a console that asked while it was still starting', async () => {
  const port = await freePort();
  const starting = start('early', { ...microphone(), port });
  const socket = await until(() => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/api/live`);
    return once(socket, 'open').then(
      () => socket,
      () => undefined,
    );
  });
  const views = [];
  socket.on('message', (view) => views.push(view)).send('{"sources": ["early"]}');
  const station = await starting;
  await until(() => views.length > 0 || station.status().sources[0].readCount > 100);
  expect(views.length).toBeGreaterThan(0);
});

it('does not leave a source seeing in the health log while it is stopped', async () => {
  const station = await start('logged', microphone());
  await until(() => station.status().sky === 'clear');
  await station.close();
  const store = Store.open(at('logged'));
  const { changes } = store.healthLog();
  store.close();
  expect(changes.slice(0, 2)).toMatchObject([
    { status: 'blind', problem: 'the station stopped' },
    { status: 'seeing' },
  ]);
  expect(changes.at(-1).status).toBe('starting');
});

it('shows the largest masks that a site file may give, and takes them back', async () => {
  const points = Array.from({ length: 200 }, (_, place) => ({ x: place / 200, y: place % 2 }));
  const areas = Array(64).fill({ kind: 'mask', name: 'trees', points });
  // The camera need not see.
  const { url } = await start('masked', { ...microphone(), sensor: 'thermal', areas });
  const shown = await fetch(`${url}/api/sources/masked/areas`);
  const body = await shown.text();
  expect(JSON.parse(body)).toEqual({ areas });
  const put = { method: 'PUT', headers: { 'content-type': 'application/json' }, body };
  expect((await fetch(shown.url, put)).status).toBe(200);
});
