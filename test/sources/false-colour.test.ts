import { describe, expect, it } from 'vitest';
import { encode, paint, readAll, scratchFolder } from './media.js';
import { BLUE_SKY, colourise, PALETTES } from './palettes.js';

const at = scratchFolder();
const [width, height] = [160, 128];
const targets = [2, 3, 4, 5].map((side, place) => ({ side, x: 21 + 31 * place, y: 21 }));
const onTarget = (x, y) => targets.some((t) => x >= t.x && x < t.x + t.side && y >= t.y && y < t.y + t.side);
const wholeRange = paint(width, height, (x, y) => 2 * y + (onTarget(x, y) ? 90 : 0));
const coldSky = paint(width, height, (x, y) => (onTarget(x, y) ? 240 : 20 + y / 3));

function read(frames, filters = []) {
  const args = [...filters, '-pix_fmt', 'yuv420p', '-preset', 'veryfast', '-crf', '20'];
  return readAll(encode(at('colour.mp4'), frames, { width, height, format: 'rgb24', rate: 1, args }));
}

function expectSteadyRise(pixels) {
  const column = Array.from({ length: 10 }, (_, step) => pixels[(8 + 12 * step) * width + 150]);
  for (let step = 1; step < column.length; step++) expect(column[step]).toBeGreaterThan(column[step - 1]);
}

function expectTargets(pixels) {
  for (const { x, y, side } of targets) {
    const centre = (y + (side >> 1)) * width + x + (side >> 1);
    expect(pixels[centre] - pixels[centre + 12]).toBeGreaterThan(20);
  }
}

describe.each(Object.entries(PALETTES))('%s', (_, stops) => {
  it('becomes grey that rises with temperature, and keeps targets of 2 to 5 pixels', async () => {
    const { video, frames } = await read([colourise(wholeRange, stops)]);
    expect(video.colouring).toBe('false colour');
    expectSteadyRise(frames[0].pixels);
    expectTargets(frames[0].pixels);
  });

  it('keeps targets hotter than anything else, and follows when the view takes in the ground', async () => {
    const { frames } = await read([coldSky, wholeRange].map((grey) => colourise(grey, stops)));
    expectTargets(frames[0].pixels);
    expectSteadyRise(frames[1].pixels);
  });
});

it('finds the palette after a black start, and past an overlay', async () => {
  const overlay = ['-vf', 'drawbox=4:100:30:14:white:fill,drawbox=78:0:2:128:white:fill'];
  const { video, frames } = await read(
    [new Uint8Array(3 * width * height), colourise(wholeRange, PALETTES.jet)],
    overlay,
  );
  expect(video.colouring).toBe('false colour');
  expectSteadyRise(frames[1].pixels);
});

it('takes grey with a coloured logo for grey', async () => {
  const grey = colourise(wholeRange, [
    [0, 0, 0],
    [255, 255, 255],
  ]);
  expect((await read([grey], ['-vf', 'drawbox=4:4:50:24:red:fill'])).video.colouring).toBe('grey');
});

it('takes a blue sky for natural colour, though its colours lie along one curve', async () => {
  expect((await read([colourise(wholeRange, BLUE_SKY)])).video.colouring).toBe('natural colour');
});

it('undoes a palette in a still', async () => {
  const path = encode(at('jet.png'), [colourise(wholeRange, PALETTES.jet)], { width, height, format: 'rgb24' });
  expectSteadyRise((await readAll(path)).frames[0].pixels);
});
