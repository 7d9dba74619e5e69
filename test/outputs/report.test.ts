import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../scripts/programs.js';
import { writeIndex } from '../../src/outputs/index.js';
import { TrackDigest } from '../../src/outputs/report/track-digest.js';
import { detection, frozen, incident, scratchFolder, skyVideo, writeOutputs } from './fixtures.js';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findBrowser() });
});
afterAll(() => browser?.close());

async function open(path, options = {}) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const events = [];
  page.on('request', (request) => request.isNavigationRequest() || events.push(request.url()));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(pathToFileURL(path).href);
  return { page, events, textOf: (name) => page.getByRole('region', { name, exact: true }).innerText() };
}

const sky = (name = 'sky.mkv', options = {}) => skyVideo(join(scratchFolder(), name), options);
const flight = Array.from({ length: 10 }, (_, frame) => detection(frame));

test('a report shows the incident, its track and pictures, with no request, in light and dark, on a phone', async () => {
  const { paths } = await writeOutputs(sky(`${'long'.repeat(30)}.mkv`), [...flight, incident()]);
  const { page, events, textOf } = await open(paths.report, { viewport: { width: 320, height: 640 } });
  expect(await textOf('Verdict')).toContain('Drone detected');
  expect(await textOf('Incidents')).toMatch(/0:00\.2 to 0:01\.2.*Alerted at 0:00\.5.*thermal track 1, drone 0\.90/s);
  expect(await textOf('Tracks')).toContain('Track 1: drone');
  const widths = await page.$$eval('img', (images) => images.map((image) => image.naturalWidth));
  expect(widths).toEqual([320, 96, 96, 96, 96]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  const shapeOf = (selector) => page.$eval(selector, (shape) => ['x', 'y', 'width'].map((key) => shape.getBBox()[key]));
  expect(await shapeOf('.scene polyline')).toEqual([107, 85, 9]);
  const filled = await page.$eval('svg[aria-label=incident] path', (path) =>
    [0.05, 0.35, 0.7].map((share) => path.isPointInFill(new DOMPoint(share * path.getBBox().width, 50))),
  );
  expect(filled).toEqual([false, true, false]);

  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toBeLessThan(50);
  expect(events).toEqual([]);
});

test('the browser plays the annotated video to its end', async () => {
  const { paths } = await writeOutputs(sky('sky #1 100%.mkv', { seconds: 1 }), flight);
  const { page } = await open(paths.report);
  await page.getByRole('link', { name: 'Annotated recording' }).click();
  await page.locator('video').evaluate((video) => {
    video.muted = true;
    return video.play();
  });
  await page.waitForFunction(() => document.querySelector('video').ended);
  expect(await page.$eval('video', (video) => [video.videoWidth, video.duration])).toEqual([640, 1]);
});

test.each([
  [[], /No drone incident/],
  [[frozen], /^Cannot tell/],
  [[frozen, incident()], /Drone detected.*may have been missed/s],
])('a sensor problem never reads as a clear sky (%#)', async (findings, verdict) => {
  const { page, textOf } = await open((await writeOutputs(sky(), findings)).paths.report);
  expect(await textOf('Verdict')).toMatch(verdict);
  expect(await page.getByText('0:01.5 to 0:02.0: thermal frozen').count()).toBe(findings.includes(frozen) ? 1 : 0);
});

test('names stay text in the report and the index, whose links work', async () => {
  const name = process.platform === 'win32' ? "&amp; é'#%41.mkv" : `javascript:<i id="x">&amp; é'#?%41.mkv`;
  const { plan, summary } = await writeOutputs(sky(name), [incident({ reasons: ['<i>reason</i>'] })]);
  const unsure = { ...summary, source: 'unsure.mp4', incidentCount: 0, healthProblemCount: 1 };
  await writeIndex(plan, [summary, unsure, { source: '<i>b.mp4', error: '<i>b.mp4: cut off', incidentCount: 0 }]);
  const { page, textOf } = await open(plan.indexPath);
  expect(await page.getByRole('listitem').allInnerTexts()).toEqual([
    expect.stringContaining('Drone detected'),
    expect.stringContaining('Cannot tell'),
    expect.stringContaining('no verdict. <i>b.mp4: cut off'),
  ]);
  expect(await page.locator('i').count()).toBe(0);

  await page.getByRole('link', { name }).click();
  expect(await textOf('Incidents')).toContain('<i>reason</i>');
  expect(await page.locator('h1').innerText()).toBe(basename(summary.source));
  expect(await page.locator('i').count()).toBe(0);
});

test('hours of findings give a small report that says what it left out', async () => {
  const source = sky('long.mkv', { size: '640x48', rate: 0.01, seconds: 36_000, filter: 'noise=alls=30' });
  const birds = Array.from({ length: 18_000 }, (_, i) => {
    const frame = Math.floor(i / 50);
    return detection(frame, { class: 'bird', track: 50 * (frame >> 2) + (i % 50) + 1, timeSeconds: frame * 100 });
  });
  const spans = Array.from({ length: 3000 }, (_, i) => ({ startSeconds: 12 * i, endSeconds: 12 * i + 1 }));
  const notices = spans.flatMap((span) => [
    incident({ ...span, alertedSeconds: span.startSeconds }),
    { ...frozen, ...span },
  ]);
  const { paths } = await writeOutputs(source, [...birds, ...notices]);
  expect(statSync(paths.report).size).toBeLessThan(1e6);
  const { textOf } = await open(paths.report);
  expect(await textOf('Verdict')).toContain('3000 incidents');
  expect(await textOf('Incidents')).toContain('and 2900 more');
  expect(await textOf('Tracks')).toContain('Only 48 tracks are shown');
  expect(await textOf('Timeline')).toContain('10:00:00.0');
});

test('an early drone and a long track outlast any number of brief ones', () => {
  const digest = new TrackDigest();
  digest.add(detection(0));
  for (let frame = 0; frame < 50_000; frame++) {
    digest.add(detection(frame, { track: 2, class: 'airplane' }));
    digest.add(detection(frame, { track: 3 + frame, class: 'bird' }));
  }
  const [drone, airplane] = digest.select().tracks;
  expect([drone.id, airplane.id, airplane.frameCount]).toEqual([1, 2, 50_000]);
  expect(airplane.path.length).toBeLessThan(130);
  expect([airplane.path[0].frame, airplane.path.at(-1).frame]).toEqual([0, 49_999]);
});
