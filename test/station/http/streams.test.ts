import { on, once } from 'node:events';
import { get } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import WebSocket from 'ws';
import { MAX_READERS } from '../../../src/station/http/event-stream.js';
import { incident } from '../store/incidents.js';
import { served } from './served.js';

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

describe('the event stream', () => {
  const open = async (url) => (await once(get(`${url}/api/events`), 'response'))[0].on('error', () => {});

  it('begins with the status and open incidents, and follows both', async () => {
    const { store, station, status, url } = await served();
    store.save(incident('a', { state: 'open' }));
    let text = '';
    (await open(url)).on('data', (chunk) => (text += chunk));
    station.events.emit('incident', 'ended', store.save(incident('a', { reasons: ['two\n\nlines'] })));
    station.events.emit('status', { ...status, sky: 'blind' });
    await until(() => expect(text).toMatch(/"blind".*\n\n$/));
    expect(
      [...text.matchAll(/^event: (.*)\ndata: (.*)\n\n/gm)].map(([, name, data]) => [name, JSON.parse(data)]),
    ).toMatchObject([
      ['status', { sky: 'clear', timeSeconds: expect.any(Number) }],
      ['incident', { event: 'updated', incident: { id: 'a', end: null } }],
      ['incident', { event: 'ended', incident: { reasons: ['two\n\nlines'] } }],
      ['status', { sky: 'blind' }],
    ]);
  });

  it('cuts off a reader that has stopped, and no other', async () => {
    const { station, status, url } = await served();
    const [stopped, steady] = [await open(url), await open(url)];
    let [stoppedBytes, steadyBytes] = [0, 0];
    steady.on('data', ({ length }) => (steadyBytes += length));
    for (let count = 1; count <= 200; count++) {
      station.events.emit('status', { ...status, name: 'x'.repeat(200_000) });
      while (steadyBytes < count * 200_000) await setImmediate();
    }
    await new Promise((done) => stopped.on('data', ({ length }) => (stoppedBytes += length)).on('close', done));
    expect(stoppedBytes).toBeLessThan(steadyBytes / 2);
    expect(steady.destroyed).toBe(false);
  });

  it('limits its readers, and frees the place of one that leaves', async () => {
    const { url } = await served();
    const readers = await Promise.all(Array.from({ length: MAX_READERS }, () => open(url)));
    expect((await open(url)).statusCode).toBe(429);
    readers[0].destroy();
    await until(async () => expect((await open(url)).statusCode).toBe(200));
  });
});

describe('live views', () => {
  const picture = (timeSeconds, jpeg) => ({ kind: 'picture', timeSeconds, jpeg, width: 4, height: 3, tracks: [] });
  const decode = (bytes) => {
    const end = 4 + bytes.readUInt32BE();
    return { ...JSON.parse(bytes.subarray(4, end)), jpeg: bytes.subarray(end) };
  };
  async function watching(sources) {
    const { url, views } = await served();
    const socket = new WebSocket(`${url.replace('http', 'ws')}/api/live`);
    await once(socket, 'open');
    socket.send(JSON.stringify({ sources }));
    await until(() => expect(views.eventNames()).not.toEqual([]));
    return { socket, views, messages: on(socket, 'message') };
  }

  it('are of the chosen sources, and made no longer than they are watched', async () => {
    const { socket, views, messages } = await watching(['roof', 'yard', 'unknown']);
    expect(views.eventNames()).toEqual(['roof', 'yard']);
    views.emit('roof', picture(1, Buffer.from('jpeg')));
    views.emit('yard', { kind: 'spectrum', levelsDb: [-60] });
    expect(decode((await messages.next()).value[0])).toEqual({ source: 'roof', ...picture(1, Buffer.from('jpeg')) });
    expect(decode((await messages.next()).value[0])).toMatchObject({ source: 'yard', levelsDb: [-60] });
    socket.send('{"sources": ["yard"]}');
    await until(() => expect(views.eventNames()).toEqual(['yard']));
    socket.send('nonsense');
    expect((await once(socket, 'close'))[0]).toBe(1008);
    await until(() => expect(views.eventNames()).toEqual([]));
  });

  it('are dropped for a slow reader, who still gets the latest of each source', async () => {
    const { views, messages } = await watching(['roof', 'north/gate']);
    const jpeg = Buffer.alloc(200_000);
    for (let time = 1; time <= 500; time++)
      for (const name of views.eventNames()) views.emit(name, picture(time, jpeg));
    const times = [];
    for await (const [bytes] of messages) {
      times.push(decode(bytes).timeSeconds);
      if (times.at(-2) === 500) break;
    }
    expect(times.length).toBeLessThan(200);
  });
});
