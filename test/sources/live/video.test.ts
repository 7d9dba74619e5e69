import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findBrowser } from '../../../scripts/programs.js';
import { copyOf } from '../../../src/core/frame.js';
import { robustRange } from '../../../src/outputs/annotation/display-range.js';
import { LiveVideo } from '../../../src/sources/live/live-video.js';
import { Pace } from '../../../src/sources/live/pace.js';
import { Tape } from '../../../src/sources/live/tape.js';
import { openVideo } from '../../../src/sources/video.js';
import { saveWhole, writeClip } from '../../../src/station/sensing/clip.js';
import { ffmpeg, readAll, scratchFolder } from '../media.js';
import { ownClock } from './clock.js';

const at = scratchFolder();
/** Each picture is brighter than the last, so a clip's first tells its time. */
const scene = (name, args, filter = 'null') =>
  ffmpeg(
    ['-f', 'lavfi', '-i', 'color=s=64x48:r=10:d=3', '-vf', `geq=lum=30+5*N+X/2:cb=120:cr=135,${filter}`, ...args],
    at(name),
  );
const H264 = ['-c:v', 'libx264', '-pix_fmt', 'yuv420p', '-g', '10', '-sc_threshold', '0', '-crf', '10'];

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findBrowser() });
  await browser.newPage();
});
afterAll(() => browser?.close());

async function play(origin, sensor = 'thermal', most = Infinity, wishes = {}) {
  const video = new LiveVideo(origin, sensor, wishes);
  const frames = [];
  for await (const frame of video.frames(new Pace('frames', ownClock()), new AbortController().signal)) {
    if (frames.push(copyOf(frame)) === most) break;
  }
  return { video, frames };
}

async function serve({ onTestFinished }, answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { kind: 'http', url: `http://127.0.0.1:${server.address().port}/live` };
}

function inBrowser(path) {
  return browser
    .contexts()[0]
    .pages()[0]
    .evaluate(
      async (src) => {
        const video = Object.assign(document.createElement('video'), { src, muted: true, playbackRate: 16 });
        await new Promise((ended, failed) =>
          Object.assign(video, { onended: ended, onerror: failed }).play().catch(failed),
        );
        return { width: video.videoWidth, seconds: video.duration };
      },
      `data:video/mp4;base64,${readFileSync(path).toString('base64')}`,
    );
}

const rotated = () =>
  ffmpeg(['-i', scene('flat.mp4', H264), '-c', 'copy', '-metadata:s:v', 'rotate=90'], at('rotated.mp4'));

it.each([
  ['H.264 with B-frames', 'visible', true, () => scene('a.mp4', H264)],
  ['H.264 in a transport stream', 'thermal', true, () => scene('a.ts', H264)],
  ['MJPEG of an odd size', 'visible', false, () => scene('a.avi', ['-c:v', 'mjpeg', '-q:v', '2'], 'scale=63:47')],
  [
    'raw 16 bits in a narrow range',
    'thermal',
    false,
    () => scene('a.nut', ['-c:v', 'rawvideo'], 'format=gray16le,lut=c0=7000+val/200'),
  ],
  ['a rotated file', 'visible', undefined, rotated],
])('%s gives the frames of its file, and a clip that starts when it says', async (name, sensor, isPlayable, make) => {
  const path = make();
  const { video, frames } = await play({ kind: 'file', path }, sensor);
  const filed = [];
  for await (const frame of await openVideo(path, { sensor })) filed.push(copyOf(frame));
  const plain = (all) =>
    all.map((frame) => ({ ...frame, timeSeconds: (frame.timeSeconds - all[0].timeSeconds).toFixed(3) }));
  expect(JSON.stringify(plain(frames))).toBe(JSON.stringify(plain(filed)));
  if (isPlayable !== undefined) expect(video.isTapePlayable).toBe(isPlayable);

  const pieces = video.tape.since(frames[10].timeSeconds + 0.05);
  expect(pieces[0].seconds).toBeCloseTo(frames[10].timeSeconds, 2);
  writeFileSync(at('tape'), Buffer.concat([video.tape.header, ...pieces.map(({ bytes }) => bytes)]));
  const range = frames[0].pixels instanceof Uint16Array ? robustRange(frames[20].pixels) : undefined;
  const clipPath = at(`${name}.mp4`);
  await writeClip(at('tape'), { kind: 'video', isPlayable: video.isTapePlayable, range }, clipPath);
  const clip = (await readAll(clipPath, { sensor })).frames;
  expect(clip.map(({ timeSeconds }) => Math.round(10 * timeSeconds))).toEqual([...Array(20).keys()]);
  if (range) expect(clip[10].pixels[63] - clip[10].pixels[0]).toBeGreaterThan(100);
  else expect(Math.abs(clip[0].pixels[100 + (frames[0].width % 2)] - frames[10].pixels[100])).toBeLessThan(3);
  const { width, seconds } = await inBrowser(clipPath);
  expect(width).toBe(2 * Math.ceil(frames[0].width / 2));
  expect(seconds).toBeCloseTo(2, 0);
});

it.skipIf(!existsSync('/dev/full'))('leaves no clip on a full disk', async () => {
  const tape = scene('full.mkv', H264);
  let written = '';
  const saving = saveWhole(at('full.mp4'), (partial) => {
    symlinkSync('/dev/full', partial);
    written = partial;
    return writeClip(tape, { kind: 'video', isPlayable: true }, partial);
  });
  await expect(saving).rejects.toThrow(/full\.mp4: cannot write.*No space/);
  expect([written, at('full.mp4')].filter(existsSync)).toEqual([]);
});

it.each([
  ['loop.mp4', H264],
  ['loop.avi', H264],
  ['loop.mpg', ['-c:v', 'mpeg2video', '-bf', '2']],
])('loops %s on one clock, and goes on taping it', async (name, codec) => {
  const { video, frames } = await play({ kind: 'file', path: scene(name, codec) }, 'thermal', 100, { loop: true });
  expect(Math.abs(frames[99].timeSeconds - frames[0].timeSeconds - 9.9)).toBeLessThan(1);
  expect(video.tape.since(Infinity)[0].seconds - frames[0].timeSeconds).toBeGreaterThan(5);
});

it('times MJPEG over HTTP, which has no timestamps, by its arrival', async (context) => {
  const jpeg = readFileSync(scene('one.jpg', ['-frames:v', '1']));
  const origin = await serve(context, async (_, response) => {
    response.setHeader('content-type', 'multipart/x-mixed-replace; boundary=part');
    for (; !response.destroyed; await sleep(200)) {
      const head = `--part\r\nContent-Type: image/jpeg\r\nContent-Length: ${jpeg.length}\r\n\r\n`;
      response.write(Buffer.concat([Buffer.from(head), jpeg, Buffer.from('\r\n')]));
    }
  });
  const times = (await play(origin, 'visible', 12)).frames.map(({ timeSeconds }) => timeSeconds);
  // FFmpeg by itself would take them for 25 a second.
  expect(times.at(-1) - times[0]).toBeGreaterThan(0.6);
});

it.for([
  [
    'an HLS playlist',
    (url) => `#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:3,\n${url}\n#EXT-X-ENDLIST\n`,
  ],
  ['a concat script', (url) => `ffconcat version 1.0\nfile ${url}\n`],
  ['a redirection', undefined],
])('lets %s lead to no local file', async ([, bodyOf], context) => {
  const url = `file://${existsSync(at('own.ts')) ? at('own.ts') : scene('own.ts', H264)}`;
  const origin = await serve(context, (_, response) => {
    if (bodyOf) response.writeHead(200, { 'content-type': 'application/vnd.apple.mpegurl' }).end(bodyOf(url));
    else response.writeHead(302, { location: url }).end();
  });
  await expect(play(origin)).rejects.toThrow(bodyOf ? 'neither is ever followed' : '127.0.0.1');
});

it('keeps a bounded tape that starts at a key', () => {
  const tape = new Tape();
  for (let second = 1; second < 1000; second++)
    tape.add({ seconds: second, isKey: second % 4 === 0, bytes: new Uint8Array(1) });
  expect([tape.since(0)[0].seconds, tape.since(990)[0].seconds]).toEqual([976, 988]);
  const bytes = new Uint8Array(2 ** 24);
  for (let count = 0; count < 100; count++) tape.add({ seconds: 1000, isKey: true, bytes });
  expect(tape.since(0)).toHaveLength(4);
});
