import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { cue, source } from '../station/store/incidents.js';
import { beating, button, MARKUP, now, PHONE, region, soon, useBrowser } from './browser.js';

const open = useBrowser();
const jpegOf = (level) =>
  sharp({ create: { width: 160, height: 128, channels: 3, background: { r: level, g: level, b: level } } })
    .jpeg()
    .toBuffer();

function repeat(send) {
  const timer = setInterval(send, 200);
  onTestFinished(() => clearInterval(timer));
}

/** The red level at a place on each canvas, given as shares of its size. */
const levelsAt = (canvases, x, y) =>
  canvases.evaluateAll(
    (all, [x, y]) =>
      all.map((canvas) => {
        const pen = new OffscreenCanvas(1, 1).getContext('2d');
        pen.drawImage(canvas, -Math.floor(x * canvas.width), -Math.floor(y * canvas.height));
        return pen.getImageData(0, 0, 1, 1).data[0];
      }),
    [x, y],
  );

async function centreWithin(inner, outer) {
  const [box, frame] = [await inner.boundingBox(), await outer.boundingBox()];
  return [(box.x + box.width / 2 - frame.x) / frame.width, (box.y + box.height / 2 - frame.y) / frame.height];
}
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));

test('24 cameras each show their own picture on one screen, with tracks in place', async () => {
  const sources = Array.from({ length: 24 }, (_, index) => source(`camera ${index}`));
  const { url, views } = await beating({}, { sources });
  const levels = sources.map((_, index) => 10 + 10 * index);
  const jpegs = await Promise.all(levels.map(jpegOf));
  const tracks = [{ ...cue(0, { box: { x: 236, y: 61, width: 8, height: 6 } }), isAlarming: true }];
  repeat(() => {
    for (const [index, jpeg] of jpegs.entries()) {
      views.emit(`camera ${index}`, { kind: 'picture', timeSeconds: now(), jpeg, width: 320, height: 256, tracks });
    }
  });
  const page = await open(url, { viewport: { width: 1600, height: 900 } });
  await button(page, 'Allow sound').click();
  await soon(() => levelsAt(page.locator('canvas'), 0.5, 0.5)).toEqual(near(levels, -0.7));
  const tile = region(page, 'camera 23');
  expect(await tile.getByRole('listitem').innerText()).toBe('3 drone 0.90');
  expect(await centreWithin(tile.getByRole('listitem'), tile.locator('canvas'))).toEqual(near([0.75, 0.25], 1.7));
  const { y, height } = await tile.boundingBox();
  expect(y + height).toBeLessThan(900);

  await page.getByRole('link', { name: 'Health' }).click();
  await soon(() => views.eventNames()).toEqual([]);
});

test('a tone stands where the axis says, on a spectrogram and on a waterfall', async () => {
  const sources = [source('yard', { sensor: 'audio' }), source('mast', { sensor: 'rf' })];
  const { url, views } = await beating({}, { sources });
  const levelsDb = Array.from({ length: 100 }, (_, bin) => (Math.abs(bin - 74.5) < 2 ? -30 : -90));
  repeat(() => {
    const row = { kind: 'spectrum', timeSeconds: now(), levelsDb, cues: [] };
    views.emit('yard', { ...row, lowHz: 0, highHz: 8000 });
    views.emit('mast', { ...row, lowHz: 2430e6, highHz: 2450e6 });
  });
  const page = await open(url);
  for (const [name, label, axis, tone, quiet] of [
    ['yard', '6', 1, [0.999, 0.25], [0.999, 0.75]],
    ['mast', '2445', 0, [0.75, 0], [0.25, 0]],
  ]) {
    const canvas = region(page, name).locator('canvas');
    await soon(() => levelsAt(canvas, ...tone)).toEqual([255]);
    expect((await levelsAt(canvas, ...quiet))[0]).toBeLessThan(60);
    const tick = await centreWithin(region(page, name).getByText(label, { exact: true }), canvas);
    expect(tick[axis]).toBeCloseTo(tone[axis]);
  }
});

test('areas are drawn by mouse and by keyboard, reshaped, and stored only when saved', async () => {
  const { url, store } = await beating();
  const page = await open(`${url}/#/live/${encodeURIComponent('north/gate')}`);
  await button(page, 'Add mask').click();
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  const at = (across, down) => [x + across * width, y + down * height];
  for (const corner of [at(0.1, 0.1), at(0.4, 0.1), at(0.4, 0.4), at(0.1, 0.1)]) await page.mouse.click(...corner);
  await page.mouse.move(...at(0.4, 0.4));
  await page.mouse.down();
  await page.mouse.move(...at(0.4, 1.1));
  await page.mouse.up();
  await page.getByLabel('Name of area 1').fill(MARKUP);

  await button(page, 'Add zone').press('Enter');
  const keys = 'Enter Shift+ArrowRight Enter Shift+ArrowDown Enter Enter ArrowLeft Tab Enter';
  for (const key of keys.split(' ')) await page.keyboard.press(key);
  await button(page, 'Add zone').press('Enter');
  for (const key of ['Enter', 'Escape']) await page.keyboard.press(key);
  expect(store.areasOf('north/gate')).toBeUndefined();

  await button(page, 'Save').press('Enter');
  await page.getByText('Saved', { exact: true }).waitFor();
  const stored = store
    .areasOf('north/gate')
    .map(({ kind, name, points }) => [kind, name, points.flatMap(({ x, y }) => [x, y])]);
  expect(stored).toEqual([
    ['mask', MARKUP, near([0.1, 0.1, 0.4, 0.1, 0.4, 1])],
    ['zone', 'zone 1', near([0.49, 0.5, 0.545, 0.5, 0.6, 0.5, 0.6, 0.6])],
  ]);
  await page.getByRole('link', { name: 'All sources' }).click();
  await soon(() => region(page, 'north/gate').locator('polygon').count()).toBe(2);
});

test('on a phone, an area is drawn by touch, and no page is wider than the screen', async () => {
  const name = `${'long'.repeat(12)} ${MARKUP}`;
  const position = { latitudeDegrees: 52, longitudeDegrees: 5 };
  const sources = [source('roof', { position }), source(name, { status: 'blind', problem: name })];
  const { url, store, announce } = await beating({}, { sources, name });
  const page = await open(`${url}/#/live/roof`, PHONE);
  await button(page, 'Add zone').tap();
  for (const [x, y] of [
    [30, 30],
    [200, 30],
    [100, 150],
  ])
    await page.locator('.pen').tap({ position: { x, y } });
  await button(page, 'Done').tap();
  await button(page, 'Save').tap();
  await soon(() => store.areasOf('roof')?.[0].points.length).toBe(3);

  announce('opened', 'a', { sources: { [name]: 'thermal' } });
  for (const [path, sign] of Object.entries({
    live: '.incident-list a',
    incidents: '.incident-list a',
    'incidents/a': '.review',
    plan: '.sensor',
    health: '.sources td',
    analyse: '.drop',
  })) {
    await page.goto(`${url}/#/${path}`);
    await page.locator(`main ${sign}`).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(PHONE.viewport.width);
  }
});

test('the plan is to scale with north up, and draws no position where there is none', async () => {
  // On the equator, a thousandth of a degree is 111.3 m of longitude, and 110.6 m of latitude.
  const place = (east, north) => ({ latitudeDegrees: north / 110_574, longitudeDegrees: 30 + east / 111_319 });
  const sources = [
    source('west', { position: place(0, 0) }),
    source('east', { position: place(400, 0) }),
    source('shed'),
  ];
  const { url, announce } = await beating({}, { sources });
  const bearing = (name, from, azimuthDegrees) => ({
    source: name,
    from,
    azimuthDegrees,
    timeSeconds: now(),
    deviationDegrees: 2,
  });
  const bearings = [bearing('west', place(0, 0), 45), bearing('shed', undefined, 270)];
  announce('opened', 'a', { bearings });
  const page = await open(`${url}/#/plan`);
  await page.getByText('None: direction only').waitFor();
  expect(await region(page, 'No position, so not on the plan').innerText()).toContain('shed');
  expect([await page.locator('.bearing').count(), await page.locator('ellipse').count()]).toEqual([1, 0]);

  const spread = { semiMajorMetres: 60, semiMinorMetres: 20, orientationDegrees: 90, timeSeconds: now() };
  announce('updated', 'a', { bearings, position: { ...place(300, 300), ...spread } });
  await page.locator('ellipse').waitFor();
  const boxOf = (selector) => page.$eval(selector, (shape) => shape.getBoundingClientRect().toJSON());
  const [bar, west, ellipse, line] = await Promise.all(
    ['.scale-bar path', '.sensor circle', 'ellipse', '.bearing line'].map(boxOf),
  );
  const metresPerPixel = Number.parseInt(await page.locator('.scale-bar text').textContent(), 10) / bar.width;
  const east = ellipse.x + ellipse.width / 2 - (west.x + west.width / 2);
  const north = west.y + west.height / 2 - (ellipse.y + ellipse.height / 2);
  const metres = [east, north, ellipse.width, ellipse.height].map((pixels) => pixels * metresPerPixel);
  expect(metres).toEqual(near([300, 300, 120, 40], -0.5));
  expect([line.left, line.bottom, line.width]).toEqual(near([west.x + 6, west.y + 6, line.height], 0));
});
