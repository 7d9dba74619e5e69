import { execFileSync, spawn } from 'node:child_process';
import { createWriteStream, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { centreOf, distanceBetween } from '../../../src/core/box.js';
import { detect } from '../../../src/index.js';
import { openAudio } from '../../../src/sources/audio.js';
import { drone, saveSound } from '../../acoustic/sounds.js';
import { emptySky, saveClip } from '../../pipeline/clips.js';
import { inEightBits, onTheAir } from '../../pipeline/receivers.js';
import { lacks, startMediaMtx } from '../../servers.js';
import { collect, ffmpeg, scratchFolder } from '../../sources/media.js';
import { until, WatchProcess, writeFlight } from '../watch-process.js';
import { makePipe, pour, publish, serveRtlTcp, serveTcp } from './rig.js';
import { BRISK, radioNoise, sense, unsigned } from './sensed.js';

const at = scratchFolder();
const IS_WINDOWS = process.platform === 'win32';
const lacksMediaMtx = lacks('mediamtx');
const RADIO = { sensor: 'rf', rfFormat: 'ci8', rateHz: 5e5, frequencyHz: 868e6 };
const WHOLE_PICTURE = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
  { x: 1, y: 1 },
  { x: 0, y: 1 },
];
const noise = radioNoise(2 ** 18);
const ONE_KEY_A_SECOND = ['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '16', '-g', '15'];

beforeAll(async () => {
  ffmpeg(['-i', await writeFlight(at('plain.mp4'), 5, 1), ...ONE_KEY_A_SECOND], at('flight.mp4'));
  saveClip(at('sky.mp4'), emptySky(10));
});

describe.concurrent('live sources', () => {
  it.skipIf(lacksMediaMtx)(
    'an RTSP camera gives evidence, views and media, and comes back after its server',
    async (context) => {
      const authInternalUsers = [
        { user: 'any', permissions: [{ action: 'publish' }] },
        { user: 'viewer', pass: 'east$ecret', permissions: [{ action: 'read' }] },
      ];
      const server = await startMediaMtx({ authInternalUsers });
      context.onTestFinished(() => server.stop());
      await publish(server, at('flight.mp4'), ['east']);
      const pose = { azimuthDegrees: 90, fieldOfViewDegrees: 20 };
      const { sensing, state, reports, evidenceOf, seeing, blind, scratchFolder } = await sense(context, [
        {
          name: 'east',
          sensor: 'thermal',
          input: `${server.url.replace('//', '//viewer:east$ecret@')}/east?it's=1`,
          pose,
        },
      ]);
      const views = [];
      const stopWatching = sensing.watch('east', (view) => views.push(view));
      await seeing('east');
      const isTooOldToHide = /^ffmpeg version n?4\./.test(execFileSync('ffmpeg', ['-version'], { encoding: 'utf8' }));
      expect(execFileSync('ps', ['-Awwo', 'args'], { encoding: 'utf8' }).includes('east$ecret@')).toBe(isTooOldToHide);
      const beganSeconds = Date.now() / 1000;
      const alarm = await until(() => evidenceOf('east').find(({ timeSeconds }) => timeSeconds > beganSeconds + 5));
      const recording = sensing.record('east', alarm.timeSeconds - 5, at('media', 'clip.mp4'));
      expect(Math.abs(reports.find(({ bearings }) => bearings.length).bearings[0].azimuthDegrees - 90)).toBeLessThan(
        10,
      );
      const view = await until(() => views.find(({ tracks }) => tracks.some(({ isAlarming }) => isAlarming)));
      expect(await sharp(view.jpeg).metadata()).toMatchObject({ format: 'jpeg', width: 320, height: 256 });
      stopWatching();
      await until(() => reports.at(-1).timeSeconds > alarm.timeSeconds + 1.5);

      await server.kill();
      await blind('east', /broke off|refused/);
      const clip = await recording.finish();
      expect(clip.byteCount).toBe(readFileSync(at('media', 'clip.mp4')).length);
      expect(clip.startSeconds).toBeLessThanOrEqual(alarm.timeSeconds - 4.9);
      expect(readdirSync(join(scratchFolder, 'tapes'))).toEqual([]);
      expect(await sensing.record('east', Date.now() / 1000 + 5, at('media', 'none.mp4')).finish()).toBeUndefined();

      const [earlier, lastTrack, viewCount] = [
        evidenceOf('east').length,
        evidenceOf('east').at(-1).track,
        views.length,
      ];
      await server.restart();
      await publish(server, at('flight.mp4'), ['east']);
      await seeing('east');
      expect((await until(() => evidenceOf('east')[earlier])).track).toBeGreaterThan(lastTrack);
      expect(state('east').restartCount).toBeGreaterThan(0);
      expect(views).toHaveLength(viewCount);

      // The clip shows the drone where the alarm had it, at the alarm's time.
      const found = await collect(detect(at('media', 'clip.mp4'), { sensor: 'thermal' }));
      const then = found.filter(
        ({ type, timeSeconds }) =>
          type === 'detection' && Math.abs(clip.startSeconds + timeSeconds - alarm.timeSeconds) < 0.5,
      );
      expect(Math.min(...then.map(({ box }) => distanceBetween(centreOf(box), centreOf(alarm.box))))).toBeLessThan(3);
    },
  );

  it('a file plays at its real speed, with a snapshot after its end, and a mask silences it', async (context) => {
    const file = { sensor: 'thermal', input: at('flight.mp4') };
    const { sensing, state, changes, reports, evidenceOf } = await sense(context, [
      { ...file, name: 'open' },
      { ...file, name: 'masked', loop: true, areas: [{ kind: 'mask', points: WHOLE_PICTURE }] },
    ]);
    const views = [];
    sensing.watch('masked', (view) => views.push(view));
    const startMs = performance.now();
    await until(() => state('open').status === 'ended');
    expect(performance.now() - startMs).toBeGreaterThan(4800);
    expect(state('open')).toMatchObject({ readCount: 75, restartCount: 0, width: 320, height: 256 });
    expect(evidenceOf('open').length).toBeGreaterThan(0);
    await sensing.snapshot('open', at('shot.jpg'));
    const { data } = await sharp(at('shot.jpg')).raw().toBuffer({ resolveWithObject: true });
    expect(data.filter((red, place) => place % 3 === 0 && red > data[place + 1] + 80).length).toBeGreaterThan(40);

    const masked = reports.filter(({ source }) => source === 'masked');
    expect(Math.min(masked.length, views.length)).toBeGreaterThan(0);
    expect([
      ...masked.flatMap(({ evidence, cues }) => [...evidence, ...cues]),
      ...views.flatMap(({ tracks }) => tracks),
    ]).toEqual([]);
    sensing.setAreas('masked', []);
    const { track } = await until(() => evidenceOf('masked')[0]);
    // As if the clock were set back by an hour just after the turn began.
    const ahead = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3600_000);
    sensing.skipPictures('masked', 1.5);
    ahead.mockRestore();
    const turnedSeconds = Date.now() / 1000 + 1.5;
    const next = await until(() => evidenceOf('masked').find(({ timeSeconds }) => timeSeconds > turnedSeconds));
    expect(next.track).toBeGreaterThan(track);
    expect(next.sinceSeconds).toBeGreaterThan(turnedSeconds - 0.1);
    expect(changes.filter(({ name, status }) => name === 'masked' && status === 'ended')).toEqual([]);
  });

  it.for([true, false])(
    'a microphone is heard, and stored only if the site says so (%s)',
    async (storeSound, context) => {
      const input = saveSound(at(`${storeSound}.wav`), drone(4));
      const { sensing, evidenceOf } = await sense(context, [{ name: 'ear', sensor: 'audio', input, loop: true }], {
        storeSound,
      });
      const views = [];
      sensing.watch('ear', (view) => views.push(view));
      const { sinceSeconds } = await until(() => evidenceOf('ear')[0]);
      const path = at(`clip-${storeSound}.wav`);
      const clip = await sensing.record('ear', sinceSeconds - 5, path).finish();
      expect([clip !== undefined, existsSync(path)]).toEqual([storeSound, storeSound]);
      if (storeSound)
        expect((await collect(await openAudio(path, { rateHz: 16_000 }))).length).toBeGreaterThanOrEqual(2);
      expect(views[0]).toMatchObject({ kind: 'spectrum', lowHz: 0, highHz: 8000 });
      expect((await sensing.snapshot('ear', at(`ear-${storeSound}.jpg`))).byteCount).toBeGreaterThan(1000);
    },
  );

  it('rtl_tcp is tuned, shows a tone where it is, hears a control link, and is dialled again', async (context) => {
    const samples = onTheAir('lora-control', 0.5, 868e6, 2.4e6);
    for (let sample = 0; sample < samples.length / 2; sample++) {
      samples[2 * sample] += 0.3 * Math.cos(-0.75 * Math.PI * sample);
      samples[2 * sample + 1] += 0.3 * Math.sin(-0.75 * Math.PI * sample);
    }
    const server = await serveRtlTcp(unsigned(inEightBits(samples)));
    context.onTestFinished(server.close);
    const { sensing, state, changes, seeing, evidenceOf } = await sense(context, [
      { name: 'rf', sensor: 'rf', input: server.url, frequencyHz: 868e6, gainDb: 29.7 },
    ]);
    const { levelsDb, lowHz, highHz } = await new Promise((seen) => sensing.watch('rf', seen));
    expect(lowHz + ((highHz - lowHz) * levelsDb.indexOf(Math.max(...levelsDb))) / levelsDb.length).toBe(867.1e6);
    expect(server.commands).toEqual([
      [2, 2.4e6],
      [1, 868e6],
      [3, 1],
      [4, 297],
    ]);
    await until(() => evidenceOf('rf')[0]);
    server.hangUp();
    await until(() => state('rf').restartCount > 0);
    await seeing('rf');
    expect(changes.map(({ problem }) => problem)).toContain(`127.0.0.1:${server.port}: closed the connection`);
  });

  it.skipIf(IS_WINDOWS)('a named pipe is blind while it stalls, keeps its writer, and outlives it', async (context) => {
    const input = makePipe(at('radio.pipe'));
    const { state, seeing, blind } = await sense(context, [{ ...RADIO, name: 'rf', input }], {
      timing: { ...BRISK, stallSeconds: 1.5, reconnectSeconds: 0.1 },
    });
    const writer = createWriteStream(input);
    void pour(writer, new Uint8Array(noise.buffer), 1e6);
    await seeing('rf');
    writer.cork();
    await blind('rf', /stalled/);
    writer.uncork();
    await seeing('rf');
    expect(state('rf').restartCount).toBe(0);
    writer.destroy();
    await until(() => state('rf').restartCount > 0);
    rmSync(input);
    void pour(createWriteStream(makePipe(input)), new Uint8Array(noise.buffer), 1e6);
    await seeing('rf');
  });

  it('a source that accepts a connection and says nothing is blind, and is dialled again', async (context) => {
    let connectionCount = 0;
    const server = await serveTcp(() => connectionCount++);
    context.onTestFinished(server.close);
    const input = `rtsp://admin:hunter2@127.0.0.1:${server.port}/a`;
    const { blind, lines, reports } = await sense(context, [{ name: 'mute', sensor: 'thermal', input }], {
      timing: { ...BRISK, startSeconds: 0.3, connectSeconds: 1.5 },
    });
    await blind('mute', /sent no pictures/);
    await until(() => connectionCount >= 2);
    expect([lines, reports]).toEqual([['mute is blind: it has sent no pictures'], []]);
  });

  it.skipIf(IS_WINDOWS)('kill -9 leaves no FFmpeg, though it waits on a silent socket or pipe', async (context) => {
    const server = await serveTcp((socket) => socket.resume());
    context.onTestFinished(server.close);
    const pipe = makePipe(at('silent.pipe'));
    const url = `http://127.0.0.1:${server.port}/${process.pid}`;
    const station = new WatchProcess(['--thermal', url, '--audio', pipe, '--port', '0', '--data', at('data')]);
    const running = () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(url) || line.includes(pipe));
    await until(() => server.sockets.size > 0 && running().filter((line) => line.startsWith('ffmpeg')).length === 2);
    await station.stop('SIGKILL');
    await until(() => running().length === 0, 20);
  });

  it.skipIf(IS_WINDOWS)('video comes through a named pipe', async (context) => {
    const input = makePipe(at('video.pipe'));
    const { sensing, state, seeing } = await sense(context, [{ name: 'piped', sensor: 'thermal', input }]);
    const args = ['-v', 'fatal', '-y', '-stream_loop', '-1', '-i', at('sky.mp4'), '-f', 'yuv4mpegpipe', input];
    const writer = spawn('ffmpeg', args, { stdio: 'ignore' });
    context.onTestFinished(() => void writer.kill('SIGKILL'));
    const startMs = performance.now();
    await seeing('piped');
    await until(() => state('piped').readCount > 50);
    // The writer has no pace of its own.
    expect(performance.now() - startMs).toBeGreaterThan(2000);
    expect((await sensing.record('piped', 0, at('piped.mp4')).finish()).byteCount).toBeGreaterThan(1000);
  });
});

it('a radio that is too fast for its detector drops samples, and says that it is blind', async (context) => {
  writeFileSync(at('flood.iq'), noise);
  const { state, blind } = await sense(context, [
    { ...RADIO, name: 'rf', input: at('flood.iq'), rateHz: 5e8, loop: true },
  ]);
  await blind('rf', /too busy/);
  expect(state('rf').droppedCount).toBeGreaterThan(0);
});

it("a crashed thread's sources go blind and come back", async (context) => {
  const samples = unsigned(noise);
  const server = await serveTcp(
    (socket) => server.isReady && pour(socket, Buffer.concat([Buffer.from('RTL0'), samples]), 1e6),
  );
  context.onTestFinished(server.close);
  const started = new Promise((resolve) => process.once('worker', resolve));
  const input = `rtl_tcp://127.0.0.1:${server.port}`;
  const { seeing, changes } = await sense(context, [{ ...RADIO, name: 'rf', rfFormat: 'cu8', input }]);
  await until(() => server.sockets.size > 0);
  server.isReady = true;
  // It has had no input, so no network is running.
  await (await started).terminate();
  await seeing('rf');
  expect(changes.map(({ problem }) => problem)).toContainEqual(expect.stringContaining('its detector crashed'));
});

it('refuses a model that cannot be read, before any source is opened', async (context) => {
  const starting = sense(context, [{ name: 'a', sensor: 'thermal', input: at('sky.mp4') }], {
    modelPath: at('sky.mp4'),
  });
  await expect(starting).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining('sky.mp4') });
});
