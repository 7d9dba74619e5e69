import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../scripts/programs.js';
import { detect, writeSigmf } from '../../src/index.js';
import { burstMarks } from '../../src/outputs/report/burst-marks.js';
import { captureOf, onTheAir } from '../pipeline/receivers.js';
import { scratchFolder } from './fixtures.js';

test('the marks lie on the bursts and agree with the axes, across a gap, on a phone', async () => {
  const out = scratchFolder();
  const captures = [
    captureOf(onTheAir(undefined, 0.005)),
    captureOf(onTheAir('droneid', 0.005), { timeSeconds: 0.015 }),
  ];
  const records = [];
  for await (const record of detect(await writeSigmf(join(out, 'air'), captures), { out })) records.push(record);
  const { reportPath } = records.at(-1).outputs;
  expect(statSync(reportPath).size).toBeLessThan(400_000);

  const browser = await chromium.launch({ executablePath: findBrowser() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
  await page.goto(pathToFileURL(reportPath).href);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  expect(await page.locator('tbody').first().innerText()).toMatch(/DroneID-like bursts, 9 MHz.*66\.7 µs/s);
  expect(await page.locator('.down').first().locator('span').allInnerTexts()).toEqual(
    expect.arrayContaining(['0 ms', '4 ms', '16 ms', '18 ms']),
  );

  const burst = records.find(({ kind }) => kind === 'droneid');
  const middleOf = async (label) => {
    const { x, y, width, height } = await page.getByText(label, { exact: true }).first().boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const [left, right, top, bottom] = await Promise.all(['2430', '2440', '16 ms', '18 ms'].map(middleOf));
  const marks = page.locator('[data-kind=droneid]');
  const drawn = await marks.evaluate((path) => path.getBoundingClientRect().toJSON());
  expect(2430e6 + (10e6 * (drawn.x - left.x)) / (right.x - left.x)).toBeCloseTo(2437e6 + burst.lowOffsetHz, -6);
  expect(0.016 + (0.002 * (drawn.y - top.y)) / (bottom.y - top.y)).toBeCloseTo(burst.startSeconds, 4);

  const [inside, before] = await page.$eval(
    'img[alt=Waterfall]',
    (image, [across, down]) => {
      const canvas = new OffscreenCanvas(100, 100).getContext('2d');
      canvas.drawImage(image, 0, 0, 100, 100);
      return [down, 0.2].map((share) => canvas.getImageData(100 * across, 100 * share, 1, 1).data[0]);
    },
    [0.5 + (burst.lowOffsetHz + 2e6) / 20e6, (burst.firstSample + 0.8 * burst.sampleCount) / 200_000],
  );
  expect(inside).toBeGreaterThan(before + 50);

  await page.getByLabel('DroneID-like bursts').uncheck();
  expect(await marks.isVisible()).toBe(false);
});

test('a long run of thin bursts shares one box, and scattered ones stay bounded', () => {
  const spectrum = { rateHz: 20e6, binCount: 1, samplesPerRow: 1e9, waterfallDb: new Float32Array(1) };
  const boxesOf = (lowOf, widthHz) => {
    const bursts = Array.from({ length: 5000 }, (_, place) => {
      const edges = { lowOffsetHz: lowOf(place), highOffsetHz: lowOf(place) + widthHz };
      return { kind: 'wifi', firstSample: place * 2e5, sampleCount: 1000, ...edges };
    });
    return burstMarks(bursts, spectrum).text.match(/M\d+ \d+H\d+V\d+/g);
  };
  expect(boxesOf(() => 0, 5e6)).toEqual(['M500 0H750V1000']);
  expect(boxesOf((place) => place * 1e3, 1e3).length).toBeLessThanOrEqual(400);
});
