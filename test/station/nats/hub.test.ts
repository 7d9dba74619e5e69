import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstream } from '@nats-io/jetstream';
import { connect, nkeys } from '@nats-io/transport-node';
import sharp from 'sharp';
import { describe, it } from 'vitest';
import { startStation } from '../../../src/station/index.js';
import { lacks, startNats } from '../../servers.js';
import { scratchFolder } from '../../sources/media.js';
import { droneReport, quietLog } from '../reports.js';
import { startReceiver, until, WatchProcess } from '../watch-process.js';
import { ScriptedNode } from './scripted-node.js';

const at = scratchFolder();
const now = () => Date.now() / 1000;

/** Starts parts that are stopped, last first, when the test ends. */
function rig({ task, onTestFinished }) {
  const folder = (name) => at(`${task.id}-${name}`);
  const kept = (part, stop) => {
    onTestFinished(() => stop(part));
    return part;
  };
  return {
    folder,
    broker: async (config = '') => kept(await startNats(config), (server) => server.stop()),
    node: (config) => kept(new ScriptedNode(config, folder(config.name)), (node) => node.close()),
    client: async ({ url }) => kept(await connect({ servers: url }), (connection) => connection.close()),
    process: (...args) => kept(new WatchProcess(args), (running) => running.stop('SIGKILL')),
    async hub(hub, log = quietLog) {
      const station = await startStation({ hub, data: folder('hub'), http: { port: 0 } }, { log });
      const incidents = async () => (await (await fetch(`${station.url}/api/incidents`)).json()).incidents;
      return kept({ ...station, incidents }, () => station.close());
    },
  };
}

function reportsMessage(timeSeconds, clockOffsetSeconds, reports) {
  return JSON.stringify({ version: 1, kind: 'reports', timeSeconds, clockOffsetSeconds, reports });
}

describe.skipIf(lacks('nats-server')).concurrent('a hub and its nodes', () => {
  it('records one flight once, with the broker, the hub and a receiver each killed during it', async (context) => {
    const { expect } = context;
    const start = rig(context);
    const [broker, receiver] = await Promise.all([start.broker(), startReceiver()]);
    context.onTestFinished(receiver.stop);
    writeFileSync(start.folder('site'), `hub: { url: '${broker.url}' }`);
    const args = [start.folder('site'), '--port', '0', '--data', start.folder('hub'), '--webhook', receiver.url];
    let hub = start.process(...args);
    const node = start.node({ name: 'north', url: broker.url });
    await until(async () => (await hub.status()).sky === 'clear');
    receiver.stop();
    const startSeconds = node.seeDrone();
    await until(async () => (await hub.status()).sky === 'drone');

    await broker.kill();
    await until(async () => (await hub.status()).sources[0].status === 'blind');
    await broker.restart();
    await hub.stop('SIGKILL');
    await sleep(500);
    node.loseDrone();
    hub = start.process(...args);
    await receiver.start();

    await until(() => receiver.distinct().length === 2);
    const incidents = await hub.incidents();
    expect(incidents).toMatchObject([{ state: 'ended', late: false, source: 'north/cam' }]);
    expect(incidents[0].start).toBeCloseTo(startSeconds, 0);
    expect(incidents[0].end).toBeCloseTo(node.lastSeenSeconds, 0);
    const { id } = incidents[0];
    expect(receiver.distinct()).toMatchObject([
      { id, state: 'open' },
      { id, state: 'ended' },
    ]);
  });

  it('gets what a node kept on disk through an outage and its own restart, with the snapshot and no alarm', async (context) => {
    const { expect } = context;
    const start = rig(context);
    const broker = await start.broker();
    await broker.kill();
    const config = { name: 'north', url: broker.url };
    const first = new ScriptedNode(config, start.folder('north'));
    const thenSeconds = now() - 300;
    for (const seconds of [0, 1, 2])
      first.link.addReport(droneReport('cam', thenSeconds + seconds, { sinceSeconds: thenSeconds }));
    const noise = { type: 'gaussian', mean: 128, sigma: 30 } as const;
    await sharp({ create: { width: 1280, height: 720, channels: 3, background: 'grey', noise } }).toFile(
      join(start.folder('north'), 'a.jpg'),
    );
    first.link.addSnapshot({
      kind: 'snapshot',
      source: 'cam',
      sensor: 'thermal',
      path: 'a.jpg',
      byteCount: 1,
      startSeconds: thenSeconds + 1,
    });
    await first.close();

    start.node(config);
    const hub = await start.hub({ url: broker.url });
    const heard = [];
    hub.events.on('incident', (event) => heard.push(event)).on('status', ({ sky }) => heard.push(sky));
    await broker.restart();
    const [incident] = await until(async () => {
      const incidents = await hub.incidents();
      return incidents[0]?.media.length > 0 && incidents[0].state === 'ended' && incidents;
    });
    expect(incident).toMatchObject({ late: true, media: [{ kind: 'snapshot', source: 'north/cam' }] });
    expect(incident.end - incident.start).toBeCloseTo(2, 1);
    expect(heard.filter((each) => ['opened', 'drone'].includes(each))).toEqual([]);
    const jpeg = await (await fetch(hub.url + incident.media[0].url)).arrayBuffer();
    expect(await sharp(jpeg).metadata()).toMatchObject({ width: 960, height: 540 });

    // A hub that has lost its place reads the whole stream again.
    await hub.close();
    rmSync(join(start.folder('hub'), 'stream.json'));
    const again = await start.hub({ url: broker.url });
    start.node({ ...config, name: 'south' }).seeDrone();
    await until(() => again.status().sky === 'drone');
    expect(await again.incidents()).toMatchObject([{ source: 'south/cam' }, { id: incident.id, media: [{}] }]);
  });

  it('shows a silent node as blind, also after a restart, until it is taken off the list', async (context) => {
    const { expect } = context;
    const start = rig(context);
    const { url } = await start.broker();
    let hub = await start.hub({ url });
    expect(hub.status().sky).toBe('blind');
    start.node({ name: 'north', url });
    const south = new ScriptedNode({ name: 'south', url }, start.folder('south'));
    await until(() => hub.status().sky === 'clear' && hub.status().sources.length === 2);
    await south.close();
    const statusOf = (name) => hub.status().sources.find(({ node }) => node === name);
    await hub.close();
    hub = await start.hub({ url });
    await until(() => statusOf('north').status === 'seeing' && statusOf('south').status === 'blind');
    expect([hub.status().sky, statusOf('south').problem]).toEqual(['blind', 'its node is silent']);

    await hub.close();
    hub = await start.hub({ url, nodes: ['north', 'west'] });
    await until(() => statusOf('north').status === 'seeing');
    expect(hub.status()).toMatchObject({ sky: 'blind', sources: [{}], warnings: ['Never heard from: west.'] });
  });

  it('counts, logs and skips what it cannot read, and corrects a clock that is an hour ahead', async (context) => {
    const { expect } = context;
    const start = rig(context);
    const broker = await start.broker();
    const logged = [];
    const log = Object.assign(quietLog.child({}), { warn: (...args) => logged.push(args.at(-1)) });
    const hub = await start.hub({ url: broker.url, nodes: ['north'] }, log);
    const client = await start.client(broker);
    const sources = [
      { name: 'cam', sensor: 'thermal', status: 'seeing', readCount: 1, droppedCount: 0, restartCount: 0 },
    ];
    const heartbeat = JSON.stringify({
      version: 1,
      run: 'a',
      clockOffsetSeconds: 3600,
      backlogSeconds: 0,
      warnings: [],
      sources,
    });
    await until(() => client.request('lapwing.site.status.north', heartbeat).catch(() => false));

    const drone = (aheadSeconds) => [droneReport('cam', now() + aheadSeconds, { sinceSeconds: now() + aheadSeconds })];
    const publish = (text, node = 'north') => jetstream(client).publish(`lapwing.site.evidence.${node}`, text);
    const fromTheFuture = reportsMessage(now(), 0, [{ ...drone(1e6)[0], timeSeconds: now() }]);
    const malformed = ['', 'null', '{"version":1', '['.repeat(1e5), reportsMessage(now(), 0, [{}]), fromTheFuture];
    for (const text of [...malformed, 'x'.repeat(600_000), '{"version":2}']) await publish(text);
    await publish(reportsMessage(now(), 0, drone(0)), 'stranger');
    client.publish('lapwing.site.status.north', '{}');
    await publish(reportsMessage(now() + 3600, 3600, drone(3600)));

    const [incident] = await until(
      async () => hub.status().sources.length > 0 && (await hub.incidents()).length > 0 && hub.incidents(),
    );
    expect(incident).toMatchObject({ source: 'north/cam', late: false });
    expect(Math.abs(incident.start - now())).toBeLessThan(60);
    expect(hub.status()).toMatchObject({
      sources: [{ clockOffsetSeconds: 3600 }],
      skippedMessages: { malformed: 7, oversized: 1, 'newer-version': 1, 'unlisted-node': 1 },
    });
    const metrics = await (await fetch(`${hub.url}/metrics`)).text();
    expect(metrics).toContain('lapwing_skipped_messages_total{reason="malformed"} 7');
    expect(logged).toContainEqual(expect.stringContaining('from north (newer-version): it is of version 2'));
  });

  it('does not vouch for a node that cannot hear it, and so would send no evidence', async (context) => {
    const start = rig(context);
    const { url } = await start.broker(`authorization { users: [
      { user: hub, password: a }, { user: north, password: b, permissions: { publish: ["lapwing.site.*.north"], subscribe: ["other"] } }] }`);
    const hub = await start.hub({ url, username: 'hub', password: 'a' });
    start.node({ name: 'north', url, username: 'north', password: 'b' });
    await until(() => hub.status().sources.length > 0);
    context
      .expect(hub.status())
      .toMatchObject({ sky: 'blind', sources: [{ problem: context.expect.stringContaining('no answer') }] });
  });

  it('carries on when the broker comes back with its storage gone', async (context) => {
    const start = rig(context);
    const broker = await start.broker();
    const hub = await start.hub({ url: broker.url });
    const node = start.node({ name: 'north', url: broker.url });
    await until(() => hub.status().sky === 'clear');
    await broker.kill();
    rmSync(join(broker.folder, 'jetstream'), { recursive: true });
    await broker.restart();
    node.seeDrone();
    await until(() => hub.status().sky === 'drone');
    context.expect(await hub.incidents()).toHaveLength(1);
  });

  it.skipIf(spawnSync('openssl', ['version']).status !== 0)(
    'uses TLS, and needs only the documented permissions',
    async (context) => {
      const { expect } = context;
      const start = rig(context);
      const [certificate, key] = [start.folder('cert.pem'), start.folder('key.pem')];
      const request =
        'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
      execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', certificate], { stdio: 'ignore' });
      const permissions = 'publish: ["lapwing.site.*.north"], subscribe: ["_INBOX.north.>"]';
      const broker = await start.broker(`
      tls { cert_file: ${JSON.stringify(certificate)}, key_file: ${JSON.stringify(key)}, ca_file: ${JSON.stringify(certificate)}, verify: true }
      authorization { users: [{ user: hub, password: hunter1 }, { user: north, password: hunter2, permissions: { ${permissions} } }] }`);
      const url = broker.url.replace('nats', 'tls');
      const tls = { caFile: certificate, certificateFile: certificate, keyFile: key };
      const hub = await start.hub({ url, tls, username: 'hub', password: 'hunter1' });
      const wrong = start.node({ name: 'wrong', url, tls, username: 'north', password: 'hunter3' });
      const wary = start.node({ name: 'wary', url, username: 'north', password: 'hunter2' });
      start.node({ name: 'north', url, tls, username: 'north', password: 'hunter2' }).seeDrone();
      await until(
        () => hub.status().sky === 'drone' && wrong.link.warnings().length > 0 && wary.link.warnings().length > 0,
      );
      expect(wrong.link.warnings()).toEqual([`NATS at ${url}: Authorization Violation`]);
      expect(wary.link.warnings()[0]).toMatch(/self.signed certificate/);
    },
  );

  it('signs in with a credentials file', async (context) => {
    const start = rig(context);
    const [operator, account, user] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createUser()];
    const system = nkeys.createAccount();
    const jwt = (issuer, subject, nats) => {
      const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, nats: { version: 2, ...nats } };
      const body = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims]
        .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
        .join('.');
      return `${body}.${Buffer.from(issuer.sign(Buffer.from(body))).toString('base64url')}`;
    };
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = { ...unlimited, conn: -1, disk_storage: -1, mem_storage: -1, streams: -1, consumer: -1 };
    const { url } = await start.broker(`
      operator: ${jwt(operator, operator, { type: 'operator' })}
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload: {
        ${system.getPublicKey()}: ${jwt(operator, system, { type: 'account' })}
        ${account.getPublicKey()}: ${jwt(operator, account, { type: 'account', limits })}
      }`);
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    const credentialsFile = start.folder('user.creds');
    writeFileSync(credentialsFile, 'not credentials');
    await context
      .expect(start.hub({ url, credentialsFile }))
      .rejects.toThrow('cannot be read as a NATS credentials file');
    const seed = Buffer.from(user.getSeed()).toString();
    writeFileSync(
      credentialsFile,
      block('NATS USER JWT', jwt(account, user, { type: 'user', ...unlimited })) + block('USER NKEY SEED', seed),
    );
    const hub = await start.hub({ url, credentialsFile });
    start.node({ name: 'north', url, credentialsFile }).seeDrone();
    await until(() => hub.status().sky === 'drone');
  });
});
