import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer, type TlsOptions } from 'node:tls';
import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, it, onTestFinished } from 'vitest';
import { droneMarker, xmlOf } from '../../../src/station/outputs/cot-events.js';
import type { StationIncident, StationStatus } from '../../../src/station/types.js';
import { freePort } from '../../servers.js';
import { BareStation, HERE, incidentNow, lacksOpenSsl, makeCertificates, SOURCE, until } from './bare-station.js';

const MAST = { latitudeDegrees: 52.2, longitudeDegrees: -0.6 };
const STATUS: StationStatus = { sky: 'drone', name: 'yard', position: HERE, sources: [SOURCE], warnings: [] };
const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  trimValues: false,
  parseTagValue: false,
});

function parse(xml: string) {
  expect(XMLValidator.validate(xml)).toBe(true);
  return parser.parse(xml).event;
}

function eventFor(changes: Partial<StationIncident>, status = STATUS) {
  const nowSeconds = Date.now() / 1000;
  const marker = droneMarker(incidentNow(changes), { nowSeconds, status, alarms: [] }, 400);
  return marker && parse(xmlOf(marker, nowSeconds));
}

const isLive = (event: { time: string; stale: string }) => Date.parse(event.stale) > Date.parse(event.time);

async function listen(scheme: 'udp' | 'tcp' | 'tls', port = 0, tls?: TlsOptions) {
  const events: ReturnType<typeof parse>[] = [];
  const sockets: Socket[] = [];
  const serve = (socket: Socket) => {
    let rest = '';
    sockets.push(socket.setEncoding('utf8').on('error', () => {}));
    socket.on('data', (text) => {
      const parts = (rest + text).split(/(?<=<\/event>)|$(?<!<\/event>)/);
      rest = parts.at(-1)!.endsWith('</event>') ? '' : parts.pop()!;
      events.push(...parts.map(parse));
    });
  };
  const server =
    scheme === 'udp'
      ? createSocket('udp4', (data) => events.push(parse(`${data}`))).bind(port, '127.0.0.1')
      : (tls ? createTlsServer(tls, serve) : createServer(serve)).listen(port, '127.0.0.1');
  await once(server, 'listening');
  let isUp = true;
  const kill = () => {
    if (isUp) server.close();
    isUp = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(kill);
  const address = server.address() as AddressInfo;
  const drones = () => events.filter(({ type }) => type === 'a-u-A-M-H-Q');
  return { events, drones, kill, port: address.port, url: `${scheme}://127.0.0.1:${address.port}` };
}

describe('a Cursor-on-Target event', () => {
  const timeSeconds = Date.now() / 1000;
  const bearing = {
    source: 'array',
    timeSeconds,
    azimuthDegrees: 359.97,
    elevationDegrees: undefined,
    deviationDegrees: 5,
    from: MAST,
  };
  const position = {
    latitudeDegrees: 52.15,
    longitudeDegrees: 1e-7,
    timeSeconds,
    semiMajorMetres: 40,
    semiMinorMetres: 12,
    orientationDegrees: 30,
  };

  it('gives a position with its error', () => {
    expect(eventFor({ position, bearings: [bearing], endSeconds: timeSeconds })).toMatchObject({
      ...{ version: '2.0', type: 'a-u-A-M-H-Q', how: 'm-f' },
      point: { lat: '52.1500000', lon: '0.0000001', ce: '40.0', hae: '9999999.0', le: '9999999.0' },
      detail: { shape: { ellipse: { major: '40.0', minor: '12.0', angle: '30.0' } }, sensor: { fov: '0', range: '0' } },
    });
  });

  it('stands at the sensor, with a wedge and no claim of accuracy, when there is only a bearing or an old position', () => {
    const old = { ...position, timeSeconds: timeSeconds - 60 };
    const bearings = [{ ...bearing, deviationDegrees: 20, from: HERE }, bearing];
    expect(eventFor({ position: old, bearings, endSeconds: timeSeconds })).toMatchObject({
      point: { lat: '52.2000000', lon: '-0.6000000', ce: '9999999.0' },
      detail: {
        sensor: { azimuth: '0.0', fov: '20.0', range: '400' },
        remarks: expect.stringContaining('Position unknown'),
      },
    });
  });

  it('invents neither a direction nor a place', () => {
    const event = eventFor({}, { ...STATUS, sources: [{ ...SOURCE, position: MAST }] });
    expect([event.point.lat, event.point.ce, event.detail.sensor]).toEqual(['52.2000000', '9999999.0', undefined]);
    expect(eventFor({}, { ...STATUS, position: undefined })).toBeUndefined();
  });

  it('is stale on arrival when the incident is late, old or over', () => {
    const changes = [{}, { isLate: true }, { endSeconds: timeSeconds - 600 }, { state: 'ended' as const }];
    expect(changes.map((one) => isLive(eventFor(one)))).toEqual([true, false, false, false]);
  });

  it('keeps any name as text', () => {
    const names = fc.string({ unit: fc.constantFrom(...'<>&"\' a鳥/', '&amp;', ']]>', '</event>'), minLength: 1 });
    const check = (source: string) => {
      const { detail } = eventFor({ bearings: [{ ...bearing, source }], reasons: [source], endSeconds: timeSeconds });
      expect(detail.contact.callsign).toBe(`Drone near ${source}`);
      expect(detail.remarks.endsWith(`: ${source}`)).toBe(true);
    };
    fc.assert(fc.property(names, check), { seed: 1 });
    expect(eventFor({ reasons: ['a\u0000\ud800b'] }).detail.remarks).toContain('a\ufffd\ufffdb');
  });
});

describe('Cursor-on-Target', () => {
  it.each(['udp', 'tcp'] as const)(
    'over %s, keeps a drone fresh, and ends it across a restart of the receiver',
    async (scheme) => {
      const before = await listen(scheme);
      const station = await new BareStation({ cot: [{ url: before.url }] }).start();
      const incident = station.open();
      await until(() => expect(before.drones().length).toBeGreaterThan(2));
      expect(before.drones().every((event) => isLive(event) && event.uid === `lapwing.drone.${incident.id}`)).toBe(
        true,
      );
      before.kill();
      station.end(incident);
      await until(() => expect(station.warnings).toContain('ECONNREFUSED'));
      const after = await listen(scheme, before.port);
      await until(() => expect(after.drones().map(isLive)).toEqual([false]));
      await until(() => expect(station.warnings).toBe(''));
    },
  );

  it('shows its sensors, and when they are blind', async () => {
    const { url, events } = await listen('udp');
    const station = await new BareStation({ cot: [{ url }] }).start();
    await until(() => expect(events).toMatchObject([{ type: 'a-f-G-E-S', detail: { contact: { callsign: 'yard' } } }]));
    station.show({ sources: [{ ...SOURCE, status: 'blind', problem: 'frozen' }] });
    await until(() =>
      expect(events.at(-1).detail).toEqual({ contact: { callsign: 'yard (blind)' }, remarks: 'gate: frozen' }),
    );
  });

  it('refuses to start with no position', async () => {
    const station = new BareStation({ cot: [{ url: `tcp://127.0.0.1:${await freePort()}` }] });
    station.show({ position: undefined });
    await expect(station.start()).rejects.toThrow('needs to know where gate stands: give --position LAT,LON');
  });

  it.skipIf(lacksOpenSsl())(
    'shows a client certificate over TLS, and keeps the alert while it is refused',
    async () => {
      const file = makeCertificates();
      const [ca, cert, key] = ['ca.pem', 'takserver.pem', 'takserver.key'].map((name) => readFileSync(file(name)));
      const { url, drones } = await listen('tls', 0, { ca, cert, key, requestCert: true });
      const tls: Record<string, string> = { caFile: file('ca.pem'), serverName: 'takserver' };
      const station = await new BareStation({ cot: [{ url, tls }] }).start();
      station.end(station.open());
      await until(() => expect(station.warnings).toMatch(/certificate required|closed|ECONNRESET|EPIPE/));
      expect(drones()).toEqual([]);

      Object.assign(tls, { pkcs12File: file('client.p12'), passphrase: 'phrase' });
      await station.restart();
      await until(() => expect(drones()).toHaveLength(2));
      delete tls.pkcs12File;
      Object.assign(tls, { certificateFile: file('client.pem'), keyFile: file('client.key') });
      await station.restart();
      const { id } = station.open();
      await until(() => expect(drones().at(-1).uid).toContain(id));
    },
  );
});
