import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findBrowser } from '../../../scripts/programs.js';
import { drone, saveSound } from '../../acoustic/sounds.js';
import { emptySky, saveClip } from '../../pipeline/clips.js';
import { scratchFolder } from '../../sources/media.js';
import { newFolder } from '../store/incidents.js';
import { served } from './served.js';

// An analysis gives way to everything else, other tests included.
vi.setConfig({ testTimeout: 400_000 });

const at = scratchFolder();
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
const upload = (body, headers = {}) => ({ method: 'POST', body, headers });
const leftIn = (folder) => readdirSync(folder, { recursive: true }).filter((path) => path.startsWith('analyses'));

it('analyses a recording, keeps its report alone, and adds nothing to the record', async () => {
  const { call, folder, store, close } = await served({}, { settings: { sensitivity: 0.6 } });
  const body = readFileSync(saveSound(at('buzz.wav'), drone(4)));
  const { json } = await call('/api/analyses', upload(body, { 'content-disposition': 'attachment; filename="../x"' }));
  expect(json).toMatchObject({ sensor: 'audio', duration: 4, incidents: [{ sensors: ['audio'] }], health: [] });
  expect(readdirSync(join(folder, 'analyses', json.id))).toEqual(['recording.report.html']);
  expect((await call(json.report)).text).toContain('Drone');
  expect(store.incidents().incidents).toEqual([]);

  const still = await sharp({ create: { width: 64, height: 48, channels: 3, background: 'grey' } })
    .tiff()
    .toBuffer();
  const next = await call('/api/analyses?sensor=thermal', upload(still, { 'content-type': 'image/tiff' }));
  expect(next.json).toMatchObject({ sensor: 'thermal', incidents: [] });
  expect((await call(json.report)).status).toBe(404);
  const bare = await call('/api/analyses?report=false', upload(body));
  expect({ ...bare.json, id: json.id, report: json.report }).toEqual(json);
  expect([bare.json.report, readdirSync(join(folder, 'analyses', bare.json.id))]).toEqual([undefined, []]);
  await close();
  expect(leftIn(folder)).toEqual([]);
});

it('serves a report whose links work, but which cannot act as the console', async () => {
  const token = 'a-token-for-the-tests';
  const { call, url, folder } = await served({ token });
  const body = readFileSync(saveClip(at('sky.mp4'), emptySky(10)));
  const { json } = await call('/api/analyses', upload(body, { authorization: `Bearer ${token}` }));
  expect(json.notes.join()).toMatch(/thermal/);
  const browser = await chromium.launch({ executablePath: findBrowser() });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext()).newPage();
  await page.request.post(`${url}/api/login`, { data: { password: token } });
  await page.goto(url + json.report);
  const [video] = await Promise.all([
    page.waitForResponse(/\.mp4$/),
    page.click('a[href$=".mp4"]', { noWaitAfter: true }),
  ]);
  expect(video.status()).toBe(200);

  const scripted = '<title>before</title><script>document.title = "after"</script>';
  writeFileSync(join(folder, 'analyses', json.id, 'recording.report.html'), scripted);
  const second = await page.context().newPage();
  await second.goto(url + json.report);
  expect(await second.title()).toBe('before');
});

it('refuses what it cannot take, and leaves nothing', async () => {
  const { call, folder } = await served({ maxUploadMegabytes: 0.001 });
  for (const [options, status, message] of [
    [upload(Buffer.alloc(1001)), 413, /limit of 0.001 MB/],
    [upload(''), 400, /empty/],
    [upload('x', { 'transfer-encoding': 'chunked' }), 411, /Content-Length/],
    [upload('x', { 'content-type': 'multipart/form-data; boundary=x' }), 415, /not as a form/],
    [upload('A shopping list'), 422, /^recording: /],
  ]) {
    expect(await call('/api/analyses', options)).toMatchObject({
      status,
      json: { error: expect.stringMatching(message) },
    });
  }
  expect(leftIn(folder)).toEqual([]);
  const full = await served({}, { retention: { keepFreeMegabytes: 1e12 } });
  expect((await full.call('/api/analyses', upload('x'))).status).toBe(507);
});

it('takes one at a time, and clears up after an upload that is given up', async () => {
  const { call, url, folder } = await served();
  const slow = request(`${url}/api/analyses`, { method: 'POST', headers: { 'content-length': 1000 } });
  slow.on('error', () => {}).write('the start');
  await until(() => expect(leftIn(folder)).toHaveLength(3));
  expect((await call('/api/analyses', upload('x'))).status).toBe(409);
  slow.destroy();
  await until(() => expect(leftIn(folder)).toEqual([]));
});

it.skipIf(!existsSync('/proc/self/cwd'))(
  'works at the lowest priority, and ends with a killed station (needs /proc)',
  async () => {
    const folder = newFolder();
    // Nothing is ever written to this pipe, so the analysis cannot end by itself.
    await once(spawn('mkfifo', [join(folder, 'recording')]), 'close');
    const job = { folder, fileName: 'recording', sensor: 'rf', rfFormat: 'ci8', rateHz: 1e6, settings: {} };
    const script = `import('${new URL('../../../dist/station/http/analyse.js', import.meta.url)}').then(({ analyse }) =>
    analyse({ ...${JSON.stringify(job)}, signal: new AbortController().signal }))`;
    const station = spawn(process.execPath, ['-e', script], { stdio: 'inherit' });
    onTestFinished(() => station.kill());
    const pid = await until(() => {
      const pid = Number(readFileSync(`/proc/${station.pid}/task/${station.pid}/children`, 'utf8'));
      expect(pid && getPriority(pid)).toBe(19);
      return pid;
    });
    station.kill('SIGKILL');
    await until(() => expect(() => readlinkSync(`/proc/${pid}/cwd`)).toThrow());
  },
);
