import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, it } from 'vitest';
import { lacks, startNats } from '../servers.js';
import { scratchFolder } from '../sources/media.js';
import { MAIN, startReceiver, until, WatchProcess, writeFlight } from '../station/watch-process.js';

const at = scratchFolder();
const [LATE_DRONE, DRONE] = [at('late drone.mp4'), at('drone.mp4')];
const isWindows = process.platform === 'win32';
beforeAll(async () => {
  await Promise.all([writeFlight(LATE_DRONE, 9, 6), writeFlight(DRONE, 4)]);
});

function watch({ task, onTestFinished }, args, options = {}) {
  const station = new WatchProcess(['--port', '0', '--data', at(task.id), ...args], options);
  onTestFinished(() => station.stop('SIGKILL'));
  return station;
}

describe.concurrent('watch', () => {
  it('plays a file at its own speed, records and announces the drone, and goes on serving', async (context) => {
    const { expect } = context;
    const receiver = await startReceiver();
    const env = { LAPWING_WEBHOOK_SECRET: 'shared' };
    const station = watch(context, ['--thermal', LATE_DRONE, '--webhook', receiver.url], { env });
    await until(() => receiver.received.length === 2);
    expect(receiver.received).toMatchObject([
      { isSigned: true, record: { type: 'incident', source: 'thermal', sensors: ['thermal'], end: null } },
      { isSigned: true, record: { id: receiver.received[0].record.id, state: 'ended' } },
    ]);

    const [incident] = await until(
      async () => (await station.incidents())[0].media.length === 2 && station.incidents(),
    );
    const clip = incident.media.find(({ kind }) => kind === 'clip');
    expect(incident.start - clip.start).toBeGreaterThanOrEqual(4.9);
    writeFileSync(at('clip.mp4'), Buffer.from(await (await station.get(clip.url)).arrayBuffer()));
    const length = execFileSync('ffprobe', [
      ...'-v error -show_entries format=duration -of csv=p=0'.split(' '),
      at('clip.mp4'),
    ]);
    expect(clip.start + Number(length)).toBeGreaterThan(incident.end - 0.5);
    const { paths } = await (await station.get(`/api/incidents/${incident.id}`)).json();
    expect(paths).not.toHaveLength(0);
    expect(await station.status()).toMatchObject({ sky: 'blind', sources: [{ status: 'ended' }], warnings: [] });

    const taken = watch(context, [
      '--thermal',
      DRONE,
      '--data',
      at('other'),
      '--port',
      new URL(await station.url()).port,
    ]);
    expect([await taken.exited, taken.stderr]).toEqual([1, expect.stringMatching(/^lapwing: .*in use.*\n$/)]);
    if (!isWindows) expect(await station.stop('SIGINT')).toBe(0);
    expect(station.stdout).toMatch(
      /^Console at http.*thermal: seeing.*DRONE: thermal track.*played to its end.*Cannot say/s,
    );
    expect(station.stderr).toBe('');
  });

  it.skipIf(isWindows)('keeps one incident through kill -9, and ends it on SIGTERM', async (context) => {
    const { expect } = context;
    const args = ['--thermal', DRONE, '--loop', '--json'];
    const first = watch(context, args);
    const { id } = await until(() => first.announced[0]);
    await first.stop('SIGKILL');
    const killedSeconds = Date.now() / 1000;
    const second = watch(context, args);
    await until(async () => (await second.incidents())[0].lastSeen > killedSeconds);
    expect(await second.incidents()).toMatchObject([{ id, state: 'open' }]);
    expect(await second.stop('SIGTERM')).toBe(0);
    expect(second.announced).toMatchObject([{ id, state: 'ended' }]);
    expect(second.stdout).not.toContain('"sky":"clear"');
  });

  it('alerts with no room for clips, says so, and never loads the NATS client', async (context) => {
    const { expect } = context;
    writeFileSync(at('full.yaml'), 'retention: { keepFreeMegabytes: 1e12 }');
    const refuse = `export const resolve = (name, context, next) => { if (name.includes('@nats-io')) throw Error(name); return next(name); };`;
    writeFileSync(at('refuse.mjs'), refuse);
    writeFileSync(at('hook.mjs'), `(await import('node:module')).register('./refuse.mjs', import.meta.url);`);
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(at('hook.mjs'))}` };
    const station = watch(context, [at('full.yaml'), '--thermal', DRONE, '--json'], { env });
    await station.url();
    await until(() => station.announced.length === 2);
    expect(await station.incidents()).toMatchObject([{ media: [] }]);
    expect(station.stderr).toContain('no clips or snapshots');
  });

  it.skipIf(!existsSync('/dev/full'))('goes on alerting when its own output cannot be written', async (context) => {
    const receiver = await startReceiver();
    const launcher = ['sh', '-c', 'exec "$@" >/dev/full 2>&1', 'sh'];
    const station = watch(context, ['--thermal', DRONE, '--webhook', receiver.url], { launcher });
    await until(() => receiver.received.length === 2 || station.child.exitCode !== null);
    context.expect([receiver.received.length, await station.stop()]).toEqual([2, 0]);
  });

  it.skipIf(lacks('nats-server'))(
    "makes one incident at a hub of its own camera and a node's, with the node's snapshot",
    async (context) => {
      const broker = await startNats();
      context.onTestFinished(() => broker.stop());
      writeFileSync(at('hub.yaml'), `hub: { url: '${broker.url}' }`);
      writeFileSync(
        at('node.yaml'),
        `node: { name: north, url: '${broker.url}' }\nsources: [{ name: cam, sensor: thermal, input: drone.mp4 }]`,
      );
      const hub = watch(context, [at('hub.yaml'), '--data', at('hub'), '--thermal', DRONE, '--loop']);
      await hub.url();
      watch(context, [at('node.yaml')]);
      await until(async () => {
        const pictured = (await hub.incidents())[0]?.media.map(({ source }) => source) ?? [];
        return pictured.includes('thermal') && pictured.includes('north/cam');
      });
      context.expect((await hub.incidents()).map(({ sources }) => sources.sort())).toEqual([['north/cam', 'thermal']]);
    },
  );

  it.for([
    [['--thermal', 'missing.mp4'], 'missing.mp4: no such file'],
    [['missing.yaml'], 'missing.yaml: no such file'],
    [[DRONE], "a recording needs its sensor's flag"],
    [['rtsp://admin:hunter2@127.0.0.1/stream'], '127.0.0.1: no such file; a camera is read with'],
    [['http://127.0.0.1/video?pwd=hunter2'], '127.0.0.1: no such file; a camera is read with'],
    [['--thermal', 'admin:hunter2@127.0.0.1/stream'], '127.0.0.1: no such file; a camera is read with'],
    [['--camera=rtsp://admin:hunter2@127.0.0.1/stream'], 'unknown option'],
    [['--thermal', DRONE, '--position', '91,0'], 'latitude and longitude'],
    [['--thermal', DRONE, '--host', '0.0.0.0'], '--host: this opens the station to other machines'],
  ])('refuses %j in one line', ([args, words], { expect }) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, 'watch', '--port', '0', ...args], {
      cwd: at(),
      encoding: 'utf8',
    });
    expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([1, '', [expect.stringContaining(words)]]);
    expect(stderr).not.toContain('hunter2');
    expect(existsSync(at('lapwing-data'))).toBe(false);
  });
});
