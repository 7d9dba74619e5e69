import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { CAMERA_CLASSES } from '../../src/core/evidence.js';
import { DisplayRange } from '../../src/outputs/annotation/display-range.js';
import { drawOverlay } from '../../src/outputs/annotation/overlay.js';
import { PALETTE } from '../../src/outputs/palette.js';
import { detection, ffmpeg, frozen, incident, scratchFolder, skyVideo, writeOutputs } from './fixtures.js';

const sky = (options = {}) => skyVideo(join(scratchFolder(), 'sky.mkv'), options);

function probe(path) {
  const entries = 'stream=codec_name,pix_fmt,width,height,level:frame=pts_time';
  const { streams, frames } = JSON.parse(
    execFileSync('ffprobe', ['-v', 'error', '-show_entries', entries, '-of', 'json', path]),
  );
  return { ...streams[0], times: frames.map((frame) => Number(frame.pts_time)) };
}

const isNear = (rgb, at, colour) => colour.every((value, channel) => Math.abs(rgb[at + channel] - value) < 30);

/** The frames of a 640x512 video in which the colour is drawn. */
function framesWith(path, colour) {
  const rgb = ffmpeg('-i', path, '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-');
  const counts = new Array(rgb.length / (640 * 512 * 3)).fill(0);
  for (let at = 0; at < rgb.length; at += 3) if (isNear(rgb, at, colour)) counts[Math.floor(at / (640 * 512 * 3))]++;
  return counts.flatMap((count, frame) => (count > 300 ? [frame] : []));
}

test('boxes and banners are on their own frames, in their own colours', async () => {
  const birds = [2, 3, 19].map((frame) => detection(frame, { class: 'bird' }));
  const alarm = incident({ alertedSeconds: 0.55, endSeconds: 0.85 });
  const { paths } = await writeOutputs(sky(), [...birds, alarm, { ...frozen, startSeconds: 1.75 }]);
  expect(probe(paths.video)).toMatchObject({ codec_name: 'h264', pix_fmt: 'yuv420p', width: 640, height: 512 });
  expect(framesWith(paths.video, PALETTE.bird)).toEqual([2, 3, 19]);
  expect(framesWith(paths.video, PALETTE.drone)).toEqual([6, 7, 8]);
  expect(framesWith(paths.video, PALETTE.fault)).toEqual([18, 19]);
});

test.each([
  ['an uneven rate', { filter: "settb=1/1000,setpts='N*40+N*N*7+gt(N,12)*3000'" }],
  ['a large, odd size', { size: '1922x1082', seconds: 0.5, filter: 'crop=1921:1081' }],
  ['a single frame', { seconds: 0.1 }],
])('every frame keeps its time, with %s', async (_, options) => {
  const source = sky(options);
  const video = probe((await writeOutputs(source, [])).paths.video);
  expect(video.times).toEqual(probe(source).times.map((seconds) => expect.closeTo(seconds, 3)));
  expect(video.pix_fmt).toBe('yuv420p');
  expect(video.level).toBeLessThanOrEqual(51);
});

test('a still gets a PNG, where the box of a 2 px target surrounds it and does not hide it', async () => {
  const pixels = new Uint8Array(320 * 256).fill(90);
  for (const y of [100, 101]) pixels.fill(250, y * 320 + 200, y * 320 + 202);
  const source = join(scratchFolder(), 'still.png');
  await sharp(pixels, { raw: { width: 320, height: 256, channels: 1 } }).toFile(source);
  const { paths } = await writeOutputs(source, [detection(0, { box: { x: 200, y: 100, width: 2, height: 2 } })]);

  expect(existsSync(paths.video)).toBe(false);
  const rgb = await sharp(paths.picture).raw().toBuffer();
  const row = Array.from({ length: 30 }, (_, i) => 3 * (202 * 640 + 388 + i));
  const marks = row.map((at) => (isNear(rgb, at, PALETTE.drone) ? '|' : isNear(rgb, at, [250, 250, 250]) ? 'o' : '.'));
  expect(marks.join('')).toMatch(/^\.+\|\|\.{4,}oooo\.{4,}\|\|\.+$/);
});

test.each(CAMERA_CLASSES)('a %s label stays whole and off its target, in every corner', (name) => {
  for (const [x, y] of [
    [0, 0],
    [318, 0],
    [0, 254],
    [318, 254],
  ]) {
    const fills = [];
    const canvas = { width: 640, height: 512, scale: 2, fill: (box) => fills.push(box) };
    drawOverlay(canvas, [detection(0, { class: name, track: 1234567890, box: { x, y, width: 2, height: 2 } })], []);
    const label = fills.reduce((widest, box) => (box.width > widest.width ? box : widest));
    expect(
      Math.min(label.x, label.y, 640 - label.x - label.width, 512 - label.y - label.height),
    ).toBeGreaterThanOrEqual(0);
    expect(label.y >= 2 * y + 4 || label.y + label.height <= 2 * y).toBe(true);
  }
});

test('a banner can name a radio that had no signal', () => {
  const colours = new Set();
  const canvas = { width: 640, height: 512, scale: 2, fill: (_, colour) => colours.add(colour) };
  drawOverlay(canvas, [], [{ ...frozen, sensor: 'rf', problem: 'no-signal' }]);
  expect(colours).toContain(PALETTE.fault);
});

test('a narrow 16-bit range fills the display, despite dead pixels and a recalibration', () => {
  const range = new DisplayRange();
  for (const [index, base] of [30_000, 30_001, 41_000].entries()) {
    const pixels = new Uint16Array(320 * 256).map((_, i) => base + Math.floor(i / 320));
    pixels.set([0, 65_535], 5000);
    const shown = range.apply({ index, timeSeconds: index / 30, width: 320, height: 256, pixels }).pixels;
    expect(shown[0]).toBeGreaterThan(0);
    expect(shown.at(-1)).toBeLessThan(255);
    expect(shown.at(-1) - shown[0]).toBeGreaterThan(150);
  }
});
