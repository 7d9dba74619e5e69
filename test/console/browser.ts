import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../scripts/programs.js';
import { served } from '../station/http/served.js';
import { incident } from '../station/store/incidents.js';

export const PHONE = { viewport: { width: 340, height: 700 }, hasTouch: true, isMobile: true };
export const MARKUP = '<img src=x onerror=alert(1)> & "é" 100%';

export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 25 });
export const now = () => Date.now() / 1000;
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** Gives the way to open a page. A test fails if its page throws, breaks its policy or asks another host for anything. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    const args = ['--autoplay-policy=document-user-activation-required'];
    browser = await chromium.launch({ executablePath: findBrowser(), args });
  });
  afterAll(() => browser?.close());
  return async (url, options = {}) => {
    const context = await browser.newContext({ locale: 'en-GB', timezoneId: 'UTC', ...options });
    const faults = [];
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
    page.on('request', (sent) => new URL(sent.url()).origin === new URL(url).origin || faults.push(sent.url()));
    await page.addInitScript(tapSpeakers);
    await page.goto(url);
    return page;
  };
}

/** Lets a test hear what the page sends to the speakers. */
function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  let tap: AnalyserNode;
  AudioNode.prototype.connect = function (destination) {
    tap ??= this.context.createAnalyser();
    connect.call(this, tap);
    return connect.call(this, destination);
  };
  window.isLoud = async (milliseconds) => {
    const samples = new Float32Array(2048);
    for (let waited = 0; waited < milliseconds; waited += 20) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      tap?.getFloatTimeDomainData(samples);
      if (samples.some((sample) => sample > 0.1)) return true;
    }
    return false;
  };
}

/** Listens for longer than the alarm pauses. */
export const isLoud = (page) => page.evaluate(() => window.isLoud(600));

/** The real server and store, with a station's heartbeat. The test says what is sensed. */
export async function beating(config = {}, changes = {}) {
  const site = await served(config);
  const { station, status, store } = site;
  const set = (fields) => station.events.emit('status', Object.assign(status, fields));
  set(changes);
  const heartbeat = setInterval(set, 500);
  onTestFinished(() => clearInterval(heartbeat));
  const announce = (event, id, fields = {}) => {
    const state = event === 'ended' ? 'ended' : 'open';
    station.events.emit('incident', event, store.save(incident(id, { startSeconds: now() - 10, state, ...fields })));
    set({ sky: store.openIncidents().some(({ isLate }) => !isLate) ? 'drone' : 'clear' });
  };
  return { ...site, set, announce };
}
