import sharp from 'sharp';
import { expect, it } from 'vitest';
import { Random } from '../../src/core/random.js';
import { guessSensor } from '../../src/sources/sensor-guess.js';
import { openVideo } from '../../src/sources/video.js';
import { encode, paint, readAll, scratchFolder } from './media.js';
import { BLUE_SKY, colourise, PALETTES } from './palettes.js';

const at = scratchFolder();
const random = new Random(1);
const [width, height] = [320, 240];
const scene = paint(width, height, (x, y) => 40 + y / 2 + (x % 40 < 8 ? 60 : 0) + random.normal(0, 2));
const image = (pixels) => sharp(pixels, { raw: { width, height, channels: pixels.length / (width * height) } });
const coloured = (colourAt) =>
  paint(3 * width, height, (x, y) => colourAt(scene[y * width + Math.floor(x / 3)], x / 3, y)[x % 3]);
const night = () =>
  sharp(
    paint(1920, 1080, (x, y) => (x % 37 < 9 || y % 29 < 7 ? 150 : 60)),
    { raw: { width: 1920, height: 1080, channels: 1 } },
  );

it.each([
  ['grey', 'thermal', () => image(scene)],
  ['grey with an even cast', 'thermal', () => image(coloured((grey) => [grey + 3, grey, grey - 3]))],
  [
    'grey with a red logo',
    'thermal',
    () => image(coloured((grey, x, y) => (x < 60 && y < 30 ? [255, 0, 0] : [grey, grey, grey]))),
  ],
  ['grey, enlarged', 'thermal', () => image(scene).resize(1920, 1440)],
  ...Object.entries(PALETTES).map(([name, stops]) => [name, 'thermal', () => image(colourise(scene, stops))]),
  ['a blue sky', 'visible', () => image(colourise(scene, BLUE_SKY))],
  ['an overcast sky', 'visible', () => image(coloured((grey, _, y) => [grey, grey, grey + y / 30]))],
  [
    'foliage',
    'visible',
    () =>
      image(coloured((grey, x) => [grey * (0.8 + 0.1 * Math.sin(x / 9)), grey, grey * (0.4 + 0.1 * Math.sin(x / 23))])),
  ],
  ['a sharp night picture', 'visible', night],
  ['a thing on white', 'visible', () => image(paint(width, height, (x, y) => (x < 90 && y < 90 ? 30 : 255)))],
  ['grey with an ISO setting', 'visible', () => image(scene).withExif({ IFD2: { ISOSpeedRatings: '200' } })],
])('takes %s for %s', async (_, sensor, make) => {
  await make().jpeg({ quality: 90 }).toFile(at('picture.jpg'));
  const video = await openVideo(at('picture.jpg'));
  await video.close();
  expect(video.sensor).toBe(sensor);
});

it('takes a cut-out for visible, but not an opaque picture with an alpha channel', async () => {
  await image(scene).extend({ left: 9, background: '#0000' }).png().toFile(at('cut.png'));
  await image(scene).ensureAlpha().png().toFile(at('opaque.png'));
  expect((await readAll(at('cut.png'))).video.sensor).toBe('visible');
  const { video, frames } = await readAll(at('opaque.png'));
  expect([video.sensor, frames[0].pixels.join()]).toEqual(['thermal', scene.join()]);
});

it('takes no picture for thermal that is past the limit for thermal ones', () => {
  const picture = { width: 4200, height: 4200, timeSeconds: 0, luma: new Uint8Array(4200 * 4200) };
  expect(guessSensor(picture, true).sensor).toBe('visible');
});

it('waits out a black start, and loses none of it', async () => {
  const black = new Uint8Array(3 * width * height);
  const args = ['-pix_fmt', 'yuv420p', '-preset', 'ultrafast'];
  const { video, frames } = await readAll(
    encode(at('fade.mp4'), [black, black, colourise(scene, BLUE_SKY)], { width, height, format: 'rgb24', args }),
  );
  expect(video.sensor).toBe('visible');
  expect(frames.map(({ index, pixels }) => [index, pixels[500] > 100])).toEqual([
    [0, false],
    [1, false],
    [2, true],
  ]);
});
