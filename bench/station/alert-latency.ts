// From the capture of the deciding frame to the alert drawn in Chromium. Arguments: [INCIDENTS] [STATIONS].
// An incident bridges gaps of 10 s, so one station gives four a minute. Several therefore run side by side, out of
// step, each with its own console. That shows the live picture from some seconds before each alert until a second
// after, and rests on the health page in between, since a site would not draw eight consoles on its station's cores.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium } from 'playwright-core';
import { findBrowser } from '../../scripts/programs.js';
import { quantile } from '../../src/core/numbers.js';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { writeVideo } from '../../src/sources/video.js';
import { until, WatchProcess } from '../../test/station/watch-process.js';

const COUNT = Number(process.argv[2] ?? 100);
const STATION_COUNT = Number(process.argv[3] ?? 8);
const TARGET_MILLISECONDS = 200;
const LOOP_SECONDS = 14;
const FLIGHT = { startSeconds: 1, endSeconds: 3 };
const LIVE_SECONDS = 3;
const SETTLE_MILLISECONDS = 2000;

/** Runs in the page. A task queued from an animation frame runs once that frame has been drawn. */
const NOTE_ALERTS = `
  window.shownAt = {};
  new MutationObserver(() => {
    const id = document.querySelector('.waiting')?.dataset.newest;
    if (!id || id in shownAt) return;
    shownAt[id] = undefined;
    requestAnimationFrame(() => setTimeout(() => (shownAt[id] = Date.now())));
    setTimeout(() => {
      document.querySelector('.waiting button')?.click();
      location.hash = '#/health';
    }, 1000);
    setTimeout(() => (location.hash = '#/live'), ${1000 * (LOOP_SECONDS - LIVE_SECONDS)});
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['data-newest'] });`;

async function writeLoop(path: string): Promise<string> {
  const drone = DEMO_SCENE.flights.find((flight) => flight.class === 'drone')!;
  const isFlying = (time: number): boolean => time >= FLIGHT.startSeconds && time < FLIGHT.endSeconds;
  const flights = [{ ...drone, path: (time: number) => (isFlying(time) ? drone.path(time + 2) : undefined) }];
  const scene = { ...DEMO_SCENE, seconds: LOOP_SECONDS, flights };
  await writeVideo(path, scene, simulateSky(scene));
  return path;
}

function startStation(folder: string, input: string): WatchProcess {
  const site = { data: folder, http: { port: 0 }, sources: [{ name: 'roof', sensor: 'thermal', input, loop: true }] };
  writeFileSync(`${folder}.yaml`, JSON.stringify(site));
  return new WatchProcess([`${folder}.yaml`, '--json']);
}

/** Gives the way to read the delay of each incident in a span. One that was never drawn took for ever. */
async function openConsole(browser: Browser, station: WatchProcess) {
  const page = await browser.newPage();
  await page.addInitScript(NOTE_ALERTS);
  await page.goto(await station.url());
  await page.getByRole('link', { name: 'roof', exact: true }).waitFor();
  await page.keyboard.press('Tab');
  return async (fromSeconds: number, toSeconds: number): Promise<number[]> => {
    const shownAt = await page.evaluate<Record<string, number | undefined>>('shownAt');
    const incidents = (await station.incidents()).filter(
      ({ alerted }) => alerted >= fromSeconds && alerted <= toSeconds,
    );
    return incidents.map(({ id, alerted }) => (shownAt[id] ?? Infinity) - 1000 * alerted);
  };
}

const folder = mkdtempSync(join(tmpdir(), 'lapwing-'));
const browser = await chromium.launch({ executablePath: findBrowser() });
const stations: WatchProcess[] = [];
try {
  const input = await writeLoop(join(folder, 'loop.mp4'));
  while (stations.length < STATION_COUNT) {
    stations.push(startStation(join(folder, `station-${stations.length}`), input));
    await sleep((1000 * LOOP_SECONDS) / STATION_COUNT);
  }
  const consoles = await Promise.all(stations.map((station) => openConsole(browser, station)));
  await sleep(SETTLE_MILLISECONDS);

  const fromSeconds = Date.now() / 1000;
  const opened = () =>
    stations.flatMap(({ announced }) =>
      announced.filter(({ state, alerted }) => state === 'open' && alerted >= fromSeconds),
    );
  await until(() => opened().length >= COUNT, 60 + (3 * COUNT * LOOP_SECONDS) / STATION_COUNT);
  const toSeconds = Date.now() / 1000;
  await sleep(SETTLE_MILLISECONDS);
  const delays = (await Promise.all(consoles.map((delaysIn) => delaysIn(fromSeconds, toSeconds)))).flat();

  const shown = delays.filter(Number.isFinite);
  const figures = [quantile(shown, 0.5), quantile(shown, 0.99), Math.max(...shown)];
  const isMet = shown.length === delays.length && figures[1]! < TARGET_MILLISECONDS;
  const cells = [STATION_COUNT, delays.length, delays.length - shown.length, ...figures.map(Math.round)];
  console.log('Simulated thermal video, 320x256 at 30 frames a second, played from a file\n');
  console.log(
    `| Stations | Incidents | Not shown | Median ms | 99th ms | Slowest ms | 99th under ${TARGET_MILLISECONDS} ms |`,
  );
  console.log('|---|---|---|---|---|---|---|');
  console.log(`| ${cells.join(' | ')} | ${isMet ? 'met' : 'missed'} |`);
} finally {
  await browser.close();
  await Promise.all(stations.map((station) => station.stop()));
  rmSync(folder, { recursive: true });
}
