import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../servers.js';
import { scratchFolder } from '../sources/media.js';
import { WatchProcess, writeFlight } from '../station/watch-process.js';
import { region, soon, useBrowser } from './browser.js';

const open = useBrowser();
const at = scratchFolder();

test('a real station shows its drone, reads as blind while it is stopped, and replays the flight afterwards', async () => {
  const flags = ['--data', at('data'), '--port', String(await freePort()), '--loop', '--thermal'];
  const start = (path) => {
    const station = new WatchProcess([...flags, path]);
    onTestFinished(() => station.stop());
    return station;
  };
  const first = start(await writeFlight(at('flight.mp4'), 3));
  const page = await open(await first.url(), { reducedMotion: 'reduce' });
  await soon(() => page.title()).toMatch(/^▲ DRONE \(1\)/);
  await region(page, 'thermal').locator('[data-alarming=true]').waitFor();
  await first.stop();
  await soon(() => region(page, 'Sky').innerText()).toMatch(/^BLIND.*No connection/s);

  start(await writeFlight(at('empty.mp4'), 1, Infinity));
  await soon(() => region(page, 'Sky').innerText()).not.toContain('No connection');
  await region(page, 'Sky').getByRole('link').click();
  await soon(() => page.locator('video').evaluate((video) => video.readyState)).toBeGreaterThan(1);
  await page.getByRole('button', { name: 'Go to the alert' }).click();
  const box = page.locator('.tracks [data-alarming=true]');
  expect(await box.innerText()).toContain('drone');
  // The drone is the warmest thing in the sky to the left of the mast.
  const pixelsFromWarmest = () =>
    box.evaluate((box) => {
      const video = document.querySelector('video');
      const [frame, { x, y, width, height }] = [video.getBoundingClientRect(), box.getBoundingClientRect()];
      const pen = new OffscreenCanvas(220, 160).getContext('2d');
      pen.drawImage(video, 0, 0, 320, 256);
      const levels = pen.getImageData(0, 0, 220, 160).data.filter((_, at) => at % 4 === 0);
      const warmest = levels.indexOf(levels.reduce((a, b) => Math.max(a, b)));
      const scale = 320 / frame.width;
      const [across, down] = [(x + width / 2 - frame.x) * scale, (y + height / 2 - frame.y) * scale];
      return Math.hypot(across - (warmest % 220), down - Math.floor(warmest / 220));
    });
  await soon(pixelsFromWarmest).toBeLessThan(7);
});
