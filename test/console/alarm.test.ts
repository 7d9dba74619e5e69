import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { source } from '../station/store/incidents.js';
import { beating, button, isLoud, MARKUP, region, soon, useBrowser } from './browser.js';

const open = useBrowser();
const skyOf = (page) => region(page, 'Sky').innerText();

/** A link to the station that can fall silent, as a pulled cable does, or hang up. */
async function cable(url) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const hangUp = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    hangUp();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    hangUp,
    silence() {
      isCut = true;
      for (const socket of sockets) socket.unpipe();
    },
    mend() {
      hangUp();
      isCut = false;
    },
  };
}

test('each state has its own word, shape and title, and a blind source gives its reason as text', async () => {
  const { url, set, announce } = await beating();
  const page = await open(url);
  const shapes = new Set();
  const shows = async (title, words) => {
    await soon(() => page.title()).toBe(title);
    await soon(() => skyOf(page)).toMatch(words);
    shapes.add(await region(page, 'Sky').locator('.shape path').getAttribute('d'));
  };
  await shows('● Clear · test', /^CLEAR.*3 sources seeing/s);
  set({ sky: 'blind', sources: [source('roof', { status: 'blind', problem: MARKUP })], warnings: [MARKUP] });
  await shows('■ BLIND · test', /^BLIND/);
  for (const place of [region(page, 'Sky'), region(page, 'roof'), page.getByRole('status')]) {
    expect(await place.innerText()).toContain(MARKUP);
  }
  announce('opened', 'a');
  await shows('▲ DRONE (1) · test', /^DRONE.*sensed by roof.*roof: <img/s);
  expect(shapes.size).toBe(3);
});

test('the alarm says when it cannot sound, outlasts the incident, and stops when anyone acknowledges', async () => {
  const { url, announce, store, call } = await beating();
  const page = await open(url);
  await button(page, 'Allow sound').click();
  await soon(() => page.getByText('has not allowed sound').count()).toBe(0);

  announce('updated', 'late', { isLate: true });
  await soon(() => skyOf(page)).toMatch(/^CLEAR.*Late incident/s);
  expect(await isLoud(page)).toBe(false);

  announce('opened', 'a');
  announce('ended', 'a');
  await soon(() => skyOf(page)).toMatch(/^CLEAR.*2 incidents/s);
  await soon(() => isLoud(page)).toBe(true);
  await button(page, 'Acknowledge all').press('Enter');
  await soon(() => isLoud(page)).toBe(false);
  await soon(() => store.incidents({ acknowledged: true }).incidents.length).toBe(2);

  announce('opened', 'b');
  await soon(() => isLoud(page)).toBe(true);
  await call('/api/incidents/b/acknowledge', { method: 'POST' });
  await soon(() => isLoud(page)).toBe(false);
  expect(await page.title()).toBe('▲ DRONE · test');
});

test('a link that falls silent reads as blind, and the console catches up by itself', async () => {
  const { url, announce } = await beating();
  const link = await cable(url);
  const page = await open(link.url);
  await soon(() => skyOf(page)).toMatch(/^CLEAR/);
  link.silence();
  await soon(() => page.title()).toMatch(/BLIND/);
  expect(await skyOf(page)).toContain('No connection to the station since');
  expect(await page.locator('main').innerText()).not.toContain('Seeing');

  announce('ended', 'missed');
  announce('opened', 'going-on');
  link.mend();
  await soon(() => page.title()).toBe('▲ DRONE (2) · test');
  await soon(() => region(page, 'Latest incidents').getByRole('listitem').count()).toBe(2);
});

test('with no link the alarm can still be silenced, and what ended meanwhile is not shown as open', async () => {
  const { url, announce, store } = await beating();
  const link = await cable(url);
  announce('opened', 'a');
  const page = await open(link.url);
  await page.keyboard.press('Tab');
  await soon(() => isLoud(page)).toBe(true);
  link.hangUp();
  await soon(() => skyOf(page)).toMatch(/^BLIND/);
  await button(page, 'Acknowledge').click();
  await soon(() => skyOf(page)).toContain('Silenced here, but not recorded');
  await soon(() => isLoud(page)).toBe(false);

  announce('ended', 'a');
  link.mend();
  await soon(() => page.title()).toBe('● Clear (1) · test');
  await button(page, 'Acknowledge').click();
  await soon(() => page.title()).toBe('● Clear · test');
  expect(store.incident('a').acknowledgedSeconds).toBeDefined();
});

test('a station with a password reads as blind until someone logs in', async () => {
  const { url } = await beating({ password: 'correct horse' });
  const page = await open(url);
  await soon(() => skyOf(page)).toMatch(/^BLIND.*Not logged in/s);
  await page.keyboard.type('wrong\n');
  await page.getByText(/wrong password/i).waitFor();
  await page.getByLabel('Password').fill('correct horse');
  await page.keyboard.press('Enter');
  await soon(() => page.title()).toMatch(/Clear/);
  await button(page, 'Log out').click();
  await button(page, 'Log in').waitFor();
  expect(await page.title()).toMatch(/BLIND/);
});
