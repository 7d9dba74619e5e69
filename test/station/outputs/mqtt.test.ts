import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { connectAsync, type IClientOptions } from 'mqtt';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort, lacks, startMosquitto } from '../../servers.js';
import { BareStation, lacksOpenSsl, makeCertificates, SOURCE, scratchFolder, until } from './bare-station.js';

async function broker(config?: string) {
  const server = await startMosquitto(config);
  onTestFinished(() => server.stop());
  return server;
}

async function subscribe(url: string, options: IClientOptions = {}) {
  const messages: { topic: string; payload: string; isRetained: boolean }[] = [];
  const client = await connectAsync(url, { reconnectPeriod: 0, ...options });
  onTestFinished(() => client.endAsync(true).then(() => {}));
  client.on('error', () => {});
  client.on('message', (topic, payload, { retain }) =>
    messages.push({ topic, payload: `${payload}`, isRetained: retain }),
  );
  await client.subscribeAsync('#', { qos: 1 });
  const all = (ending: string) => messages.filter(({ topic }) => topic.endsWith(ending)).map(({ payload }) => payload);
  const events = () => all('/incident').map((payload) => JSON.parse(payload));
  return { client, messages, all, events, last: (ending: string) => all(ending).at(-1) };
}

/** A cable between station and broker, which can be pulled out. */
async function cableTo(port: number) {
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
    far.on('close', () => near.destroy());
  });
  const own = await freePort();
  const plug = () => once(server.listen(own, '127.0.0.1'), 'listening');
  const pull = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  await plug();
  onTestFinished(pull);
  return { url: `mqtt://127.0.0.1:${(server.address() as AddressInfo).port}`, plug, pull };
}

describe.skipIf(lacks('mosquitto'))('MQTT, on Mosquitto', () => {
  it('retains discovery and state but no event, and announces again when Home Assistant is born', async () => {
    const { url } = await broker();
    const early = await subscribe(url);
    const station = await new BareStation({ mqtt: [{ url }] }).start();
    const { id } = station.open();
    await until(() =>
      expect(early.events()).toMatchObject([{ event_type: 'opened', type: 'incident', id, end: null }]),
    );
    await until(() => expect(early.last('/drone')).toBe('ON'));

    const late = await subscribe(url);
    await until(() => expect(late.messages.filter(({ isRetained }) => isRetained)).toHaveLength(8));
    expect(late.events()).toEqual([]);
    const configs = late.all('/config').map((payload) => JSON.parse(payload));
    expect(new Set(configs.map((config) => config.unique_id)).size).toBe(4);
    for (const config of configs) {
      expect(late.last(config.availability_topic)).toBe('online');
      expect(early.last(config.state_topic)).toBeDefined();
    }
    expect(JSON.parse(late.last('homeassistant/event/lapwing_yard/incident/config')!).event_types).toContain('opened');

    await late.client.publishAsync('homeassistant/status', 'online');
    await until(() => expect(late.all('/config')).toHaveLength(8));
  });

  it('never says "no drone" while blind or stopped, and sounds no alarm for a late incident', async () => {
    const { url } = await broker();
    const home = await subscribe(url);
    const station = await new BareStation({ mqtt: [{ url }] }).start();
    await until(() => expect([home.last('/drone'), home.last('/sky')]).toEqual(['OFF', 'clear']));
    station.show({ sky: 'blind', sources: [{ ...SOURCE, status: 'blind', problem: 'frozen' }] });
    await until(() => expect([home.last('/drone'), home.last('/sky')]).toEqual(['None', 'blind']));
    await until(() => expect(JSON.parse(home.last('/health')!)).toEqual({ state: 'ON', faults: ['gate: frozen'] }));
    station.show({ sky: 'clear', sources: [SOURCE] });
    station.open({ isLate: true });
    station.open({ endSeconds: Date.now() / 1000 - 600 });
    await until(() => expect(home.events().map((event) => event.event_type)).toEqual(['late', 'late']));
    expect(home.all('/drone')).not.toContain('ON');
    await station.outputs!.close();
    await until(() => expect([home.last('/drone'), home.last('/availability')]).toEqual(['None', 'offline']));
  });

  it('leaves a last will, and loses no event when the broker is killed mid-incident', async () => {
    const server = await broker();
    const cable = await cableTo(server.port);
    const before = await subscribe(server.url);
    const station = await new BareStation({ mqtt: [{ url: cable.url }] }).start();
    const first = station.open();
    await until(() => expect(before.events()).toHaveLength(1));
    await station.restart();
    await until(() => expect(before.all('/availability')).toEqual(['online', 'offline', 'online']));
    cable.pull();
    await until(() => expect(before.last('/availability')).toBe('offline'));

    await server.kill();
    await cable.plug();
    station.end(first);
    const second = station.open();
    await until(() => expect(station.warnings).toMatch(/^MQTT to /));
    cable.pull();
    await server.restart();
    const after = await subscribe(server.url);
    await cable.plug();
    await until(() =>
      expect(after.events().map((event) => event.event_id)).toEqual([`${first.id}-ended`, `${second.id}-opened`]),
    );
    expect([after.all('/config').length, after.last('/availability'), after.last('/drone')]).toEqual([
      4,
      'online',
      'ON',
    ]);
    await until(() => expect(station.warnings).toBe(''));
  });

  it("keeps a station's name out of the topics' syntax, and can do without discovery", async () => {
    const { url } = await broker();
    const home = await subscribe(url);
    const station = new BareStation({ mqtt: [{ url }, { url, topic: 'site/north', discoveryPrefix: false }] });
    station.show({ name: 'Pier #1/+ "é"' });
    await station.start();
    await until(() => expect(home.all('/availability')).toHaveLength(2));
    for (const { topic } of home.messages)
      expect(topic).toMatch(/^(homeassistant\/\w+\/[\w-]+\/\w+\/config|(lapwing\/[\w-]+|site\/north)\/\w+)$/);
    expect(home.all('/config').map((payload) => JSON.parse(payload).device.name)).toEqual(
      Array(4).fill('Pier #1/+ "é"'),
    );
  });

  it.skipIf(lacksOpenSsl())('logs in over TLS, and warns of a wrong password without showing it', async () => {
    const [file, passwords] = [makeCertificates(), join(scratchFolder(), 'passwords')];
    // Mosquitto's sha512 form: the hash of password and salt.
    const salt = Buffer.from('twelve bytes');
    const hash = createHash('sha512').update('p:ss@1').update(salt).digest('base64');
    writeFileSync(passwords, `me:$6$${salt.toString('base64')}$${hash}\n`, { mode: 0o600 });
    const { port } = await broker(
      `password_file ${passwords}\ncertfile ${file('takserver.pem')}\nkeyfile ${file('takserver.key')}`,
    );
    const tls = { caFile: file('ca.pem'), serverName: 'takserver' };
    const url = `mqtts://127.0.0.1:${port}`;
    const home = await subscribe(url, {
      username: 'me',
      password: 'p:ss@1',
      ca: readFileSync(tls.caFile),
      servername: 'takserver',
    });
    const mqtt = [
      { url: `mqtts://me:p%3Ass%401@127.0.0.1:${port}`, tls },
      { url: `mqtts://me:hidden@127.0.0.1:${port}`, tls, topic: 'other' },
    ];
    const station = await new BareStation({ mqtt }).start();
    station.open();
    await until(() => expect(home.events()).toHaveLength(1));
    await until(() => expect(station.warnings).toMatch(/^MQTT 2 to .*Not authorized$/));
    expect(station.warnings + station.logged).not.toContain('hidden');
  });
});
