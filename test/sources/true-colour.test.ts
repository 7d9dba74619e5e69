import { readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { openVideo } from '../../src/sources/video.js';
import { encode, paint, scratchFolder } from './media.js';

const at = scratchFolder();
const PATCHES = [
  [110, 160, 200],
  [70, 120, 50],
  [180, 60, 50],
  [190, 150, 120],
  [20, 20, 20],
  [128, 128, 128],
];
const [width, height] = [32 * PATCHES.length + 2, 34];
const rgb = paint(3 * width, height, (x) => PATCHES[Math.min(5, Math.floor(x / 96))][x % 3]);
const chart = () => sharp(rgb, { raw: { width, height, channels: 3 } });
const clip = (name, filter, args) =>
  encode(at(name), [rgb], { width, height, format: 'rgb24', args: ['-vf', filter, ...args] });

async function firstFrame(path) {
  for await (const frame of await openVideo(path, { sensor: 'visible' })) return frame;
}

function colourAt({ width, pixels, chroma }, x, y) {
  const place = (y >> 1) * Math.ceil(width / 2) + (x >> 1);
  const [luma, blue, red] = [pixels[y * width + x], chroma.blue[place] - 128, chroma.red[place] - 128];
  return [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue];
}

async function worstError(path) {
  const frame = await firstFrame(path);
  expect(frame.pixels).toBeInstanceOf(Uint8Array);
  expect(frame.chroma.red).toHaveLength(Math.ceil(frame.width / 2) * Math.ceil(frame.height / 2));
  return Math.max(
    ...PATCHES.flatMap((wanted, place) =>
      colourAt(frame, 32 * place + 16, 16).map((level, channel) => Math.abs(level - wanted[channel])),
    ),
  );
}

describe('colour video', () => {
  it.each([
    ['smpte170m', 'tv', 'yuv420p'],
    ['bt709', 'tv', 'yuv420p'],
    ['bt709', 'pc', 'yuv420p'],
    ['bt709', 'tv', 'yuv422p'],
    ['bt709', 'pc', 'yuv422p10le'],
    ['bt2020nc', 'tv', 'yuv420p10le'],
  ])('keeps its colours with matrix %s and range %s as %s', async (matrix, range, format) => {
    const filter = `scale=out_color_matrix=${matrix.replace('nc', '')}:out_range=${range}:flags=accurate_rnd,format=${format}`;
    const args = ['-c:v', 'ffv1', '-colorspace', matrix, '-color_range', range];
    expect(await worstError(clip('coded.mkv', filter, args))).toBeLessThan(4);
  });

  it.each([
    ['png', 'mov'],
    ['mjpeg', 'avi'],
  ])('keeps its colours as %s', async (codec, extension) => {
    expect(await worstError(clip(`plain.${extension}`, 'null', ['-c:v', codec, '-q:v', '1']))).toBeLessThan(5);
  });

  it.each(['arib-std-b67', 'smpte2084'])(
    'in 10-bit HEVC with transfer %s looks like its SDR version',
    async (transfer) => {
      const filter = `format=gbrp,zscale=tin=bt709:pin=bt709:t=${transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le`;
      const tags = ['-color_trc', transfer, '-colorspace', 'bt2020nc', '-color_primaries', 'bt2020'];
      const path = clip('hdr.mov', filter, ['-c:v', 'libx265', '-x265-params', 'lossless=1:log-level=none', ...tags]);
      // Out of 255. The brightest patch lies past the knee of the tone curve.
      expect(await worstError(path)).toBeLessThan(15);
    },
  );

  it('is turned upright with its colour', async () => {
    const bytes = readFileSync(clip('phone.mov', 'format=yuv420p10le', ['-c:v', 'libx265']));
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [place, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value << 16, matrix + 4 * place);
    writeFileSync(at('phone.mov'), bytes);
    const frame = await firstFrame(at('phone.mov'));
    expect([frame.width, frame.height]).toEqual([height, width]);
    for (const [channel, level] of colourAt(frame, 16, 80).entries())
      expect(Math.abs(level - PATCHES[2][channel])).toBeLessThan(8);
  });
});

describe('a photo', () => {
  it.each([
    ['plain.png', (image) => image],
    ['plain.webp', (image) => image.webp({ lossless: true })],
    ['plain.avif', (image) => image.avif({ lossless: true })],
    ['deep.png', (image) => image.toColourspace('rgb16')],
    ['wide.jpg', (image) => image.withIccProfile('p3').jpeg({ quality: 98 })],
    ['print.jpg', (image) => image.withIccProfile('cmyk').jpeg({ quality: 98 })],
  ])('keeps its colours as %s', async (name, save) => {
    await save(chart()).toFile(at(name));
    expect(await worstError(at(name))).toBeLessThan(name === 'print.jpg' ? 20 : 4);
  });

  it('shows nothing of what is transparent', async () => {
    const hidden = await chart()
      .ensureAlpha(0)
      .png()
      .toFile(at('hidden.png'))
      .then(() => firstFrame(at('hidden.png')));
    expect([new Set(hidden.pixels).size, new Set(hidden.chroma.red).size]).toEqual([1, 1]);
  });

  it('in 12 of 16 bits of grey gives 8', async () => {
    const pixels = paint(32, 16, (x) => 128 * x, Uint16Array);
    const frame = await firstFrame(encode(at('grey.png'), [pixels], { width: 32, height: 16, format: 'gray16le' }));
    expect([...frame.pixels.subarray(29, 32), frame.chroma]).toEqual([232, 240, 248, undefined]);
  });

  it('past the limit is refused by its header', async () => {
    const bytes = await chart().jpeg().toBuffer();
    const size = bytes.indexOf(Buffer.from([0xff, 0xc0])) + 5;
    bytes.writeUInt32BE(9000 * 0x10001, size);
    writeFileSync(at('vast.jpg'), bytes);
    await expect(openVideo(at('vast.jpg'))).rejects.toThrow('(8192x8192)');
  });

  it('in HEIC gets advice', async () => {
    const bytes = await chart().avif().toBuffer();
    writeFileSync(
      at('phone.heic'),
      Buffer.from(
        bytes.toString('latin1').replaceAll('avif', 'heic').replace('av01', 'hvc1').replace('av1C', 'hvcC'),
        'latin1',
      ),
    );
    await expect(openVideo(at('phone.heic'))).rejects.toThrow(/HEIC.*heif-convert/);
  });
});
