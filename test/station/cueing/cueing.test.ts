import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pino } from 'pino';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Aim } from '../../../src/core/angles.js';
import { Mount } from '../../../src/lab/simulation/ptz/mount.js';
import { OnvifServer, type OnvifTraits } from '../../../src/lab/simulation/ptz/onvif-server.js';
import { cueingSchema } from '../../../src/station/cueing/config.js';
import { startCueing } from '../../../src/station/cueing/cueing.js';
import { degreesBetween } from '../../../src/station/cueing/directions.js';
import { Head } from '../../../src/station/cueing/head.js';
import { Pilot } from '../../../src/station/cueing/pilot.js';
import { endpointOf } from '../../../src/station/outputs/endpoint.js';
import { startStation } from '../../../src/station/station.js';
import type { SensorReport, SourceState, StationEvents } from '../../../src/station/types.js';
import { QUICK, SOURCE, scratchFolder, until } from '../outputs/bare-station.js';
import { MOUNT, ONVIF, PICTURE } from './closed-loop.js';

const HOME = { azimuthDegrees: 20, elevationDegrees: 5 };
const DRONE = { azimuthDegrees: 300, elevationDegrees: 30 };

function bearingReport(timeSeconds: number): SensorReport {
  const bearings = [{ ...DRONE, source: 'array', timeSeconds, deviationDegrees: 3, from: undefined }];
  return { source: 'array', sensor: 'audio', timeSeconds, evidence: [], cues: [], bearings };
}

async function camera(traits: Partial<OnvifTraits> = {}, clock = () => Date.now() / 1000) {
  const mount = new Mount(HOME, MOUNT, clock);
  const server = new OnvifServer(mount, { ...ONVIF, ...traits });
  await server.start();
  onTestFinished(() => server.stop());
  const restsAt = (aim: Aim) =>
    until(() => expect([degreesBetween(mount.heading, aim) < 0.1, mount.isMoving]).toEqual([true, false]));
  return { mount, server, restsAt };
}

function configOf(url: string, changes: object = {}) {
  const { username, password, pan, tilt } = ONVIF;
  return cueingSchema.parse({ source: 'gate', url, username, password, pan, tilt, fieldOfViewDegrees: 45, ...changes });
}

async function cue(url: string, changes: object = {}, source: SourceState = { ...SOURCE, ...PICTURE }) {
  const events = new EventEmitter<StationEvents>();
  const seen = { logged: '', skipped: new Set<string>() };
  const context = {
    events,
    status: () => ({ sky: 'clear' as const, name: 'yard', position: undefined, sources: [source], warnings: [] }),
    log: pino({}, { write: (line) => (seen.logged += line) }),
    skipPictures: (name: string) => void seen.skipped.add(name),
  };
  const cueing = await startCueing([configOf(url, changes)], context, QUICK);
  onTestFinished(() => cueing.close());
  const turnsToDrone = (mount: Mount) =>
    until(() => {
      events.emit('report', bearingReport(Date.now() / 1000));
      expect(degreesBetween(mount.heading, DRONE)).toBeLessThan(5);
    });
  return { seen, turnsToDrone, close: cueing.close, warnings: () => cueing.warnings().join('\n') };
}

describe('cueing, on the real clock', () => {
  it.each(['token', 'digest'] as const)(
    'logs in by %s, turns to a bearing, and returns home afterwards',
    async (authentication) => {
      const { mount, server, restsAt } = await camera({ authentication });
      const cueing = await cue(server.url, { returnSeconds: 0.5 });
      await cueing.turnsToDrone(mount);
      await restsAt(HOME);
      expect([cueing.warnings(), ...cueing.seen.skipped]).toEqual(['', 'gate']);
    },
  );

  it('warns of a dead camera, takes it up again, and sends it home at a stop', async () => {
    const { mount, server, restsAt } = await camera();
    await server.stop();
    const cueing = await cue(server.url);
    await until(() => expect(cueing.warnings()).toMatch(/^Camera gate at .*ECONNREFUSED/));
    await server.start();
    await cueing.turnsToDrone(mount);
    await server.stop();
    await until(() => expect(cueing.warnings()).not.toBe(''));
    await server.start();
    await until(() => expect(cueing.warnings()).toBe(''));
    await cueing.turnsToDrone(mount);
    await cueing.close();
    await restsAt(HOME);
    // Neither of these can go on after a crash.
    expect(new Set(server.operations.filter((name) => !name.startsWith('Get')))).toEqual(
      new Set(['AbsoluteMove', 'GotoHomePosition']),
    );
  });

  it('warns of a camera with no home, and takes one from the site file', async () => {
    const { server, restsAt } = await camera({ hasHome: false });
    const homeless = await cue(server.url);
    await until(() => expect(homeless.warnings()).toContain('set home in the site file'));
    await homeless.close();
    await cue(server.url, { home: DRONE });
    await restsAt(DRONE);
  });

  it('warns of a wrong password or profile, and shows no password', async () => {
    const { server } = await camera();
    const locked = await cue(server.url.replace('//', '//operator:hidden@'), {
      username: undefined,
      password: undefined,
    });
    const lost = await cue(server.url, { profile: 'fixed' });
    await until(() => expect(locked.warnings()).toContain('not authorized'));
    await until(() => expect(lost.warnings()).toContain('has no profile fixed, only turning'));
    expect(locked.warnings() + locked.seen.logged).not.toContain('hidden');
  });

  it.each([
    '<html>A router</html>',
    '<Envelope><Body/></Envelope>',
    '<Envelope><Body><GetSystemDateAndTimeResponse><SystemDateAndTime><a/></SystemDateAndTime></GetSystemDateAndTimeResponse></Body></Envelope>',
    '',
  ])('warns when the answer is "%s"', async (body) => {
    const server = createServer((_request, response) => response.end(body)).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const cueing = await cue(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    await until(() => expect(cueing.warnings()).toContain('does not answer as an ONVIF camera'));
  });

  it('refuses a user name that would break the XML, also in the URL', () => {
    expect(() => configOf('http://camera.example', { username: 'a<b' })).toThrow('cannot hold');
    for (const name of ['a&b', 'a%3cb'])
      expect(() => configOf(`http://${name}:x@camera.example`)).toThrow('cannot hold');
    expect(() => configOf('http://a:b&c@camera.example/?d&e')).not.toThrow();
  });

  it('refuses a source that is missing, is no camera or has a fixed pose', async () => {
    const { server } = await camera();
    await expect(cue(server.url, { source: 'gait' })).rejects.toThrow('no thermal or visible source named gait');
    await expect(cue(server.url, {}, { ...SOURCE, sensor: 'rf' })).rejects.toThrow('no thermal or visible source');
    const pose = { azimuthDegrees: 0, fieldOfViewDegrees: 40 };
    const sources = [{ name: 'gate', sensor: 'thermal' as const, input: server.url, pose }];
    const site = { data: scratchFolder(), http: { port: 0 }, sources, cueing: [configOf(server.url)] };
    await expect(startStation(site).then((station) => station.close())).rejects.toThrow('has a pose');
  });
});

describe('a pilot', () => {
  async function fly(server: OnvifServer, seconds: number, reportAgeSeconds: number) {
    const config = configOf(server.url);
    const head = new Head(endpointOf(config), config, 60);
    onTestFinished(() => head.destroy());
    await head.connect();
    let nowSeconds = 0;
    const pilot = new Pilot(
      head,
      config,
      () => nowSeconds,
      () => {},
    );
    for (; nowSeconds < seconds; nowSeconds += 0.25) {
      pilot.hear(bearingReport(nowSeconds - reportAgeSeconds));
      await pilot.step(PICTURE);
    }
    return pilot;
  }

  it("does not turn for a node's backlog", async () => {
    const { server } = await camera();
    await fly(server, 1, 60);
    expect(server.operations).not.toContain('AbsoluteMove');
  });

  it('tries again to go home', async () => {
    const { server } = await camera();
    vi.spyOn(Head.prototype, 'goHome').mockRejectedValueOnce(new Error('busy'));
    onTestFinished(() => void vi.restoreAllMocks());
    expect((await fly(server, 20, 60)).problem).toBeUndefined();
    expect(server.operations.filter((name) => name === 'GotoHomePosition')).toHaveLength(1);
  });

  it('notices a jammed camera', async () => {
    const { server } = await camera({}, () => 0);
    expect((await fly(server, 5, 0)).problem).toContain('does not turn');
  });
});
