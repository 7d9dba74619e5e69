import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it, onTestFinished } from 'vitest';
import { incidentRecord } from '../../../src/station/incident-record.js';
import { outputsSchema } from '../../../src/station/outputs/config.js';
import { freePort } from '../../servers.js';
import { BareStation, lacksOpenSsl, makeCertificates, QUICK, until } from './bare-station.js';

async function listen(
  answer: (response: ServerResponse, count: number) => void = (response) => response.end(),
  port = 0,
  tls?: ServerOptions,
) {
  const posts: { url: string; headers: Record<string, string>; body: string; record: Record<string, unknown> }[] = [];
  const serve = async (request: IncomingMessage, response: ServerResponse) => {
    const body = await text(request);
    posts.push({
      url: request.url!,
      headers: request.headers as Record<string, string>,
      body,
      record: JSON.parse(body),
    });
    answer(response, posts.length);
  };
  const server = (tls ? createSecureServer(tls, serve) : createServer(serve)).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const kill = () => server.close().closeAllConnections();
  onTestFinished(kill);
  const address = server.address() as AddressInfo;
  return { posts, kill, port: address.port, url: `http${tls ? 's' : ''}://127.0.0.1:${address.port}` };
}

describe('webhooks', () => {
  it('posts the record as an incident opens and ends, signed for the reference library', async () => {
    const secret = `whsec_${Buffer.from('twenty-four random bytes').toString('base64')}`;
    const { url, posts } = await listen();
    const station = await new BareStation({ webhooks: [{ url: `${url}/in?key=1`, secret }] }).start();
    const opened = station.open();
    const ended = station.end(opened);
    await until(() => expect(posts).toHaveLength(2));
    const verified = posts.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
    expect(verified).toEqual([incidentRecord(opened), incidentRecord(ended)]);
    expect(posts.map(({ headers }) => headers['webhook-id'])).toEqual([`${opened.id}-opened`, `${opened.id}-ended`]);
    expect(posts[0]).toMatchObject({ url: '/in?key=1', record: { end: null, late: false } });
  });

  it('signs with the bytes of a plain secret, and not at all without one', async () => {
    const { url, posts } = await listen();
    const webhooks = [{ url: `${url}/signed`, secret: 'pässword 鳥' }, { url: url.replace('//', '//me:p%40ss%@') }];
    (await new BareStation({ webhooks }).start()).open();
    await until(() => expect(posts).toHaveLength(2));
    const { headers, body } = posts.find((post) => post.url === '/signed')!;
    const hmac = createHmac('sha256', 'pässword 鳥').update(
      `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`,
    );
    expect(headers['webhook-signature']).toBe(`v1,${hmac.digest('base64')}`);
    const plain = posts.find((post) => post.url === '/')!.headers;
    expect([plain['webhook-signature'], plain.authorization]).toEqual([undefined, `Basic ${btoa('me:p@ss%')}`]);
  });

  it('retries with one id after an error, a redirect, a dropped connection and silence', async () => {
    const elsewhere = await listen();
    const { url, posts } = await listen((response, count) => {
      if (count === 1) response.writeHead(500).end();
      if (count === 2) response.writeHead(307, { location: elsewhere.url }).end();
      if (count === 3) response.destroy();
      if (count > 4) response.writeHead(200).write('a reply that never ends');
    });
    const station = await new BareStation({ webhooks: [{ url }] }).start({ ...QUICK, timeoutSeconds: 1 });
    const { id } = station.end(station.open());
    await until(() => expect(posts.at(-1)?.record.state).toBe('ended'));
    expect(posts.slice(0, 5).map(({ headers }) => headers['webhook-id'])).toEqual(Array(5).fill(`${id}-opened`));
    expect(elsewhere.posts).toEqual([]);
    expect(station.logged).toMatch(/answered 500.*redirects are not followed.*no answer in 1 s/s);
    await until(() => expect(station.warnings).toBe(''));
  });

  it('gets later alerts past one that is always rejected', async () => {
    let unwanted = '';
    const { url, posts } = await listen((response) =>
      response.writeHead(posts.at(-1)!.record.id === unwanted ? 422 : 200).end(),
    );
    const station = await new BareStation({ webhooks: [{ url }] }).start();
    unwanted = station.end(station.open()).id;
    await until(() => expect(posts.length).toBeGreaterThan(7));
    const second = station.open();
    await until(() => expect(station.logged).toContain(`gave up on ${unwanted}-ended`));
    station.end(second);
    await until(() => expect(posts.at(-1)!.headers['webhook-id']).toBe(`${second.id}-ended`));
    expect(posts.filter(({ record }) => record.id === second.id)).toHaveLength(2);
    await until(() => expect(station.warnings).toBe(''));
  });

  it('loses nothing to a receiver that rejects everything for a while', async () => {
    const { url, posts } = await listen((response, count) => response.writeHead(count > 9 ? 200 : 400).end());
    const station = await new BareStation({ webhooks: [{ url }] }).start();
    const [first, second] = [1, 2].map(() => station.end(station.open()).id);
    await until(() => expect(posts).toHaveLength(13));
    // The first to be taken is one that overtakes, and no ending comes before its opening.
    const ids = [`${second}-opened`, `${first}-opened`, `${first}-ended`, `${second}-ended`];
    expect(posts.slice(9).map(({ headers }) => headers['webhook-id'])).toEqual(ids);
    expect(station.logged).not.toContain('gave up');
  });

  it('loses nothing to a receiver that fails on and off', async () => {
    const taken: string[] = [];
    const { url, posts } = await listen((response, count) => {
      const isWorking = count > 5 && count % 3 === 0;
      if (isWorking) taken.push(posts.at(-1)!.headers['webhook-id']!);
      response.writeHead(isWorking ? 200 : 500).end();
    });
    const station = await new BareStation({ webhooks: [{ url }] }).start();
    const ids = [1, 2].map(() => station.end(station.open()).id).flatMap((id) => [`${id}-opened`, `${id}-ended`]);
    await until(() => expect(taken.length === 4 || station.logged.includes('gave up')).toBe(true));
    expect(taken.sort()).toEqual(ids.sort());
  });

  it('lets a receiver that hangs hold up neither the others nor a stop, and sends again after a restart', async () => {
    const [hanging, quick] = [await listen((response, count) => count > 1 && response.end()), await listen()];
    const station = await new BareStation({ webhooks: [{ url: hanging.url }, { url: quick.url }] }).start({
      ...QUICK,
      timeoutSeconds: 600,
    });
    station.end(station.open());
    await until(() => expect([hanging.posts.length, quick.posts.length]).toEqual([1, 2]));
    await station.restart();
    await until(() => expect(hanging.posts.map(({ record }) => record.state)).toEqual(['open', 'open', 'ended']));
    expect(quick.posts).toHaveLength(2);
  });

  it('loses and repeats nothing when receiver and station both go down mid-incident', async () => {
    const before = await listen();
    const station = await new BareStation({ webhooks: [{ url: before.url }] }).start();
    const first = station.open();
    await station.restart();
    before.kill();
    station.end(first);
    const second = station.open();
    await until(() => expect(station.warnings).toContain('ECONNREFUSED'));
    await station.restart();
    const after = await listen(undefined, before.port);
    await until(() => expect(after.posts).toHaveLength(2));
    const ids = [...before.posts, ...after.posts].map(({ headers }) => headers['webhook-id']);
    expect(ids).toEqual([`${first.id}-opened`, `${first.id}-ended`, `${second.id}-opened`]);
  });

  it('marks a held-up alert as late unless the drone is still there, and tells a new receiver no history', async () => {
    const port = await freePort();
    const station = new BareStation({ webhooks: [{ url: `http://127.0.0.1:${port}` }] });
    station.end(station.open());
    await station.start();
    const hourAgo = Date.now() / 1000 - 3600;
    const gone = station.end(station.open({ endSeconds: hourAgo }));
    const lingering = station.open({ endSeconds: hourAgo });
    station.store.save({ ...lingering, endSeconds: Date.now() / 1000 });
    const { posts } = await listen(undefined, port);
    await until(() => expect(posts).toHaveLength(3));
    expect(posts.map(({ record }) => [record.id, record.late])).toEqual([
      [gone.id, true],
      [gone.id, true],
      [lingering.id, false],
    ]);
  });

  it('keeps the secrets of a URL out of warnings and the log', async () => {
    const url = `http://me:hidden1@127.0.0.1:${await freePort()}/hooks/hidden2?key=hidden3`;
    const station = await new BareStation({ webhooks: [{ url, secret: 'hidden4' }] }).start();
    station.open();
    await until(() => expect(station.warnings).toMatch(/^Webhook to http:\/\/127.0.0.1:\d+: /));
    expect(station.warnings + station.logged).not.toContain('hidden');
  });

  it.skipIf(lacksOpenSsl())(
    "refuses a server that it does not trust, and trusts the site's own authority",
    async () => {
      const file = makeCertificates();
      const { url, posts } = await listen(undefined, 0, {
        cert: readFileSync(file('takserver.pem')),
        key: readFileSync(file('takserver.key')),
      });
      const tls = { caFile: file('ca.pem'), serverName: 'takserver' };
      const station = await new BareStation({ webhooks: [{ url: `${url}/untrusting` }, { url, tls }] }).start();
      station.open();
      await until(() =>
        expect([station.warnings, posts.length]).toEqual([expect.stringMatching(/^Webhook 1 .*certificate/), 1]),
      );
      expect(posts[0]!.url).toBe('/');
    },
  );

  it('names what is wrong with its settings', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const complaint = (config: object) => outputsSchema.safeParse(config).error?.issues[0]?.message;
    expect(complaint({ webhooks: [{ url: 'localhost:80' }] })).toContain('http://HOST');
    expect(complaint({ webhooks: [{ url, secret: 'whsec_!' }] })).toContain('base64');
    expect(complaint({ mqtt: [{ url: 'mqtt://me:12/ab@127.0.0.1' }] })).toContain('%2F');
    expect(complaint({ cot: [{ url: 'udp://127.0.0.1' }] })).toContain('udp://HOST:PORT');
    expect(complaint({ mqtt: [{ url: 'mqtt://127.0.0.1', topic: 'a/#' }] })).toContain('only letters');
    const start = (...webhooks: object[]) => new BareStation({ webhooks }).start();
    await expect(start({ url }, { url })).rejects.toThrow('listed twice');
    await expect(start({ url, tls: {} })).rejects.toThrow('does not use TLS');
    await expect(start({ url: url.replace('http', 'https'), tls: { caFile: 'absent.pem' } })).rejects.toThrow(
      'absent.pem',
    );
  });
});
