import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { pointAt } from '../../console/incidents/track-at.js';
import { drone, saveSound } from '../acoustic/sounds.js';
import { encode, paint, scratchFolder } from '../sources/media.js';
import { cue, incident, START, source } from '../station/store/incidents.js';
import { beating, button, MARKUP, region, soon, useBrowser } from './browser.js';

const open = useBrowser();
const at = scratchFolder();

async function download(page, control) {
  const [saved] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return readFileSync(await saved.path(), 'latin1');
}

test('incidents are paged, filtered by the day where the browser is, and exported as filtered', async () => {
  const { url, store } = await beating();
  const firstSeconds = Date.parse('2026-03-01T00:30:00+09:00') / 1000;
  for (let hour = 0; hour < 30; hour++) {
    const sources = hour % 10 === 0 ? { yard: 'audio' } : { roof: 'thermal' };
    store.save(incident(`id-${hour}`, { startSeconds: firstSeconds + 3600 * hour, sources, reasons: [MARKUP] }));
  }
  const page = await open(`${url}/#/incidents`, { timezoneId: 'Asia/Tokyo' });
  const rows = region(page, 'Incidents').getByRole('link');
  await soon(() => rows.count()).toBe(25);
  expect(await rows.first().innerText()).toContain(`05:30:00 2 Mar 2026\n${MARKUP}`);
  await button(page, 'Older').click();
  await soon(() => rows.count()).toBe(5);
  await page.getByLabel('Last day').fill('2026-03-01');
  await soon(() => rows.count()).toBe(24);
  await page.getByLabel('Sensor').selectOption('Microphone');
  await soon(() => rows.count()).toBe(3);
  const table = await download(page, page.getByRole('link', { name: 'Export CSV' }));
  expect(table.match(/id-\d+/g).sort()).toEqual(['id-0', 'id-10', 'id-20']);
  await button(page, 'Export dataset').click();
  await page.getByText(/no incident that is marked/i).waitFor();
});

test('a replay draws the track on its target, and a marked incident joins the dataset', async () => {
  const { url, store, addFile } = await beating();
  const leftAt = (frame) => 8 + 4 * frame;
  const frames = Array.from({ length: 20 }, (_, frame) =>
    paint(96, 64, (x, y) => (x >= leftAt(frame) && x < leftAt(frame) + 4 && y >= 20 && y < 24 ? 250 : 30)),
  );
  const clip = encode(at('clip.mp4'), frames, { width: 96, height: 64, rate: 10, args: ['-pix_fmt', 'yuv420p'] });
  store.save(incident('older', { startSeconds: START - 100 }));
  store.save(incident('a'));
  // The camera's picture is twice the clip's size.
  addFile('a', '0.mp4', readFileSync(clip), { startSeconds: START - 0.55, picture: { width: 192, height: 128 } });
  const boxAt = (frame) => ({ x: 2 * leftAt(frame), y: 40, width: 8, height: 8 });
  store.addTrackPoints(
    'a',
    frames.map((_, frame) => cue(START - 0.55 + frame / 10, { box: boxAt(frame) })),
  );

  const page = await open(`${url}/#/incidents/a`, { reducedMotion: 'reduce' });
  expect(await region(page, 'Why').innerText()).toContain('roof track 3');
  await soon(() => page.locator('video').evaluate((video) => video.readyState)).toBeGreaterThan(1);
  await button(page, 'Go to the alert').click();
  const underBox = () =>
    page.locator('video').evaluate((video) => {
      const [frame, box] = [video, document.querySelector('.tracks li')].map((each) => each?.getBoundingClientRect());
      if (!box) return undefined;
      const x = Math.round((96 * (box.x + box.width / 2 - frame.x)) / frame.width);
      const y = Math.round((64 * (box.y + box.height / 2 - frame.y)) / frame.height);
      const pen = new OffscreenCanvas(1, 1).getContext('2d');
      pen.drawImage(video, -x, -y);
      return { x, isBright: pen.getImageData(0, 0, 1, 1).data[0] > 200 };
    });
  await soon(underBox).toEqual({ x: leftAt(10) + 2, isBright: true });

  await button(page, 'False alarm').click();
  await page.getByText(/marked false by/).waitFor();
  expect(store.incident('a').mark).toBe('false');
  await page.getByRole('link', { name: 'Next unmarked' }).click();
  await button(page, 'Acknowledge only').click();
  await soon(() => store.incident('older').acknowledgedSeconds).toBeDefined();
  await page.getByRole('link', { name: 'All incidents' }).click();
  expect(await download(page, button(page, 'Export dataset'))).toMatch(/^lapwing-dataset\//);
});

test('an open incident shows on a link whose replies take longer than its changes', async () => {
  const { url, announce } = await beating();
  const page = await open(`${url}/#/health`);
  await page.route('**/api/incidents/a', (route) => setTimeout(() => route.continue().catch(() => {}), 2000));
  const timer = setInterval(() => announce('updated', 'a'), 300);
  onTestFinished(() => clearInterval(timer));
  await region(page, 'Sky').getByRole('link').click();
  await region(page, 'Why').waitFor();
});

test('a track lies between its points, and is absent where it was not seen', () => {
  const points = [0, 0.5, 5].map((time) => ({ time, box: [100 * time, 0, 4, 4], class: 'drone', score: 1 }));
  const leftEdges = [-1, 0.25, 0.6, 2, 5, 6].map((time) => pointAt(points, time)?.box[0]);
  expect(leftEdges).toEqual([undefined, 25, 50, undefined, 500, undefined]);
});

test('a recording that is dropped on any page is analysed, and a bad one says why', async () => {
  const { url } = await beating({ maxUploadMegabytes: 1 });
  const page = await open(url);
  await region(page, 'roof').waitFor();
  const sound = readFileSync(saveSound(at('buzz.wav'), drone(4))).toString('base64');
  const dataTransfer = await page.evaluateHandle(
    ([sound, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(sound), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [sound, MARKUP],
  );
  await region(page, 'roof').dispatchEvent('drop', { dataTransfer });
  await page.getByRole('progressbar').waitFor();
  await region(page, MARKUP).getByText('Drone detected').waitFor();
  const report = await page.getByRole('link', { name: 'Open the report' }).getAttribute('href');
  expect(await (await page.request.get(url + report)).text()).toContain('Drone detected');
  expect(await page.title()).toMatch(/Clear/);

  writeFileSync(at('large.mp4'), Buffer.alloc(1_000_001));
  await page.getByLabel(/Drop a recording/).setInputFiles(at('large.mp4'));
  await region(page, 'large.mp4').getByText('limit of 1 MB').waitFor();
  await page.getByLabel('Sensor').selectOption('Radio');
  await page.getByLabel('Sample rate').fill('fast');
  await page.getByLabel(/Drop a recording/).setInputFiles(at('buzz.wav'));
  await region(page, 'buzz.wav').getByText('expected a number').waitFor();
});

test('health puts blind sources first with their reasons, and the theme is remembered', async () => {
  const blind = source('gate', { status: 'blind', problem: 'the picture is frozen' });
  const { url, store } = await beating({}, { sky: 'blind', sources: [source('roof'), blind] });
  store.addHealth(blind);
  const page = await open(`${url}/#/health`, { colorScheme: 'light' });
  await soon(() => page.getByRole('row').nth(1).innerText()).toMatch(/gate.*Blind.*the picture is frozen.*2\s1$/s);
  await region(page, 'History').getByText('the picture is frozen').waitFor();

  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  expect(await brightness()).toBeGreaterThan(200);
  await button(page, 'Switch between light and dark').click();
  await page.reload();
  expect(await brightness()).toBeLessThan(50);
});

test('a hub says that a node is missing, and leads to the node for its live view and clips', async () => {
  const sources = [source('north/mast', { node: 'north' })];
  const { url, announce } = await beating({}, { sky: 'blind', sources, unheardNodes: ['south'] });
  const page = await open(url);
  await page.getByText('A node has never been heard.').waitFor();
  announce('opened', 'a', { sources: { 'north/mast': 'thermal' } });
  await page.goto(`${url}/#/incidents/a`);
  await page.getByText('Live views and clips are at the console of north.').waitFor();
  expect([await region(page, 'north/mast').count(), await page.getByText('Clips come').count()]).toEqual([0, 0]);
});
