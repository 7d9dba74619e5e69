import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { findRecordings } from '../../src/sources/files.js';
import { openVideo } from '../../src/sources/video.js';
import { encode, paint, readAll, scratchFolder } from './media.js';

const at = scratchFolder();
const flat = (level, width = 16, height = 12) =>
  sharp(new Uint8Array(width * height).fill(level), { raw: { width, height, channels: 1 } });

async function save(name, image = flat(9)) {
  mkdirSync(dirname(at(name)), { recursive: true });
  await image.toFile(at(name));
  return at(name);
}

describe('a still', () => {
  it.each(['png', 'tiff', 'pgm'])('keeps a narrow range of 16 bits as .%s', async (extension) => {
    const pixels = paint(15, 11, (x, y) => 7000 + x + y, Uint16Array);
    const path = encode(at(`deep.${extension}`), [pixels], { width: 15, height: 11, format: 'gray16le' });
    expect((await readAll(path)).frames).toEqual([{ index: 0, timeSeconds: 0, width: 15, height: 11, pixels }]);
  });

  it('keeps them too when an editor has saved it as colour with a profile', async () => {
    const rgb = paint(3 * 16, 12, (x) => 7000 + Math.floor(x / 3), Uint16Array);
    const image = sharp(rgb, { raw: { width: 16, height: 12, channels: 3 } }).toColourspace('rgb16');
    const { video, frames } = await readAll(await save('edited.png', image.withIccProfile('srgb')));
    expect([video.sensorReason, new Set(frames[0].pixels).size]).toEqual(['the picture is grey', 16]);
  });

  it('is turned as its EXIF says', async () => {
    const pixels = paint(32, 16, (x, y) => (x < 8 && y < 8 ? 255 : 0));
    const image = sharp(pixels, { raw: { width: 32, height: 16, channels: 1 } }).withMetadata({ orientation: 6 });
    const [frame] = (await readAll(await save('turned [1].jpg', image))).frames;
    expect([frame.width, frame.height]).toEqual([16, 32]);
    expect(frame.pixels[15] - frame.pixels[0]).toBeGreaterThan(200);
  });

  it('gives every page of a TIFF', async () => {
    const pixels = paint(16, 36, (_, y) => 50 * Math.floor(y / 12));
    const image = sharp(pixels, { raw: { width: 16, height: 36, channels: 1, pageHeight: 12 } });
    const { video, frames } = await readAll(await save('pages.tif', image.tiff({ compression: 'lzw' })));
    expect(video.frameCount).toBe(3);
    expect(frames.map((frame) => frame.pixels[0])).toEqual([0, 50, 100]);
  });

  it('is refused when cut off or too large', async () => {
    const whole = readFileSync(await save('whole.png', flat(9, 900, 900)));
    writeFileSync(at('cut.png'), whole.subarray(0, whole.length / 2));
    await expect(readAll(at('cut.png'))).rejects.toThrow('cut.png: cut off');
    await expect(openVideo(await save('huge.jpg', flat(9, 4200, 4200)), { sensor: 'thermal' })).rejects.toThrow(
      'limit',
    );
  });
});

describe('a folder', () => {
  it('of numbered frames is one recording, in natural order', async () => {
    for (const number of [10, 9, 100]) await save(`flight/cam2_${number}.png`, flat(number));
    writeFileSync(at('flight', '._cam2_9.png'), 'left by a Mac');
    expect(await findRecordings(at('flight'))).toEqual([at('flight')]);
    const { frames } = await readAll(at('flight'), { frameRateHz: 10 });
    expect(frames.map((frame) => [frame.timeSeconds, frame.pixels[0]])).toEqual([
      [0, 9],
      [0.1, 10],
      [0.2, 100],
    ]);
  });

  it("of a phone's numbered photos, or of different views, is a batch", async () => {
    const tagged = () => flat(9).withExif({ IFD2: { ISOSpeedRatings: '100' } });
    const photos = [await save('phone/IMG_1.jpg', tagged()), await save('phone/IMG_2.jpg', tagged())];
    expect(await findRecordings(at('phone'))).toEqual(photos);
    const ramp = () =>
      sharp(
        paint(16, 12, (x) => 15 * x),
        { raw: { width: 16, height: 12, channels: 1 } },
      );
    const views = [await save('views/1.png', ramp()), await save('views/2.png', ramp().flop())];
    expect(await findRecordings(at('views'))).toEqual(views);
    expect(await findRecordings(at('views'), { areFrames: true })).toEqual([at('views')]);
  });

  it('of anything else is a batch', async () => {
    const stills = [await save('mixed/roof.png'), await save('mixed/tree.png')];
    const sizes = [await save('mixed/sizes/1.png'), await save('mixed/sizes/2.png', flat(9, 20, 20))];
    for (const name of ['clip.MP4', 'clip.mat']) writeFileSync(at('mixed', name), 'x');
    expect(await findRecordings(at('mixed'))).toEqual([at('mixed', 'clip.MP4'), ...stills, ...sizes]);
    await expect(readAll(at('mixed', 'sizes'))).rejects.toThrow('2.png: is 20x20, but earlier frames are 16x12');
  });

  it("is searched without an earlier run's drawings, which lie beside their reports", async () => {
    const [photo, own] = [await save('again/a.png'), await save('again/b.annotated.png')];
    await save('again/a.annotated.png');
    for (const name of ['a.report.html', 'c.annotated.mp4', 'c.report.html']) writeFileSync(at('again', name), 'x');
    expect(await findRecordings(at('again'))).toEqual([photo, own]);
  });

  it('with nothing to read is an error', async () => {
    mkdirSync(at('bare'));
    expect(await findRecordings(at('bare'))).toEqual([at('bare')]);
    await expect(readAll(at('bare'))).rejects.toThrow('holds no recording');
  });
});
