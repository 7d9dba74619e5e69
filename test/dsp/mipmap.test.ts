import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ColourPicture, windowOn } from '../../src/camera/whole-frame/colour-picture.js';
import { centreOf } from '../../src/core/box.js';
import { Mipmap } from '../../src/dsp/mipmap.js';
import { boxIn, windowOf } from '../../src/lab/camera/framing.js';

const SIDE = 128;
const picture = (level) =>
  new Mipmap(
    Uint8Array.from({ length: SIDE ** 2 }, (_, at) => level(at % SIDE, at >> 7)),
    SIDE,
    SIDE,
  );
const whole = { x: 0, y: 0, width: SIDE, height: SIDE };

test('a picture read at its own size is unchanged, and fine stripes shrink to grey', () => {
  const stripes = picture((x) => 200 * (x % 2));
  const [same, small] = [new Float32Array(SIDE ** 2), new Float32Array(25 ** 2)];
  stripes.read(windowOn(whole, whole), same);
  stripes.read(windowOn(whole, { width: 25, height: 25 }), small);
  expect([...same]).toEqual([...stripes.values]);
  expect(new Set(small)).toEqual(new Set([100]));
});

test('a spot shows where its box lands, at any scale, turn and mirror', () => {
  const box = { x: 66, y: 54, width: 8, height: 8 };
  const spot = picture((x, y) => 250 * Math.exp(-((x + 0.5 - 70) ** 2 + (y + 0.5 - 58) ** 2) / 18));
  const size = { width: 96, height: 80 };
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  const property = fc.property(between(0.5, 4), between(-3, 3), fc.constantFrom(1, -1), (step, radians, mirror) => {
    const framing = { centre: { x: 64, y: 62 }, step: { x: step, y: 1.1 * step }, radians, mirror };
    const seen = new Float32Array(size.width * size.height);
    spot.read(windowOf(framing, size), seen);
    const mean = (of) => seen.reduce((total, level, at) => total + level * of(at), 0) / seen.reduce((a, b) => a + b);
    const { x, y } = centreOf(boxIn(box, framing, size));
    expect(Math.hypot(mean((at) => (at % 96) + 0.5) - x, mean((at) => Math.floor(at / 96) + 0.5) - y)).toBeLessThan(
      0.15,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("JPEG's red is red, and a picture without chroma is grey", () => {
  const frame = { width: 3, height: 3, pixels: new Uint8Array(9).fill(76) };
  const chroma = { blue: new Uint8Array(4).fill(85), red: new Uint8Array(4).fill(255) };
  const colourOf = (from) => [
    ...new ColourPicture(from).read(windowOn({ ...frame, x: 0, y: 0 }, { width: 1, height: 1 })),
  ];
  expect(colourOf({ ...frame, chroma })).toEqual([1, 0, 0].map((level) => expect.closeTo(level, 1.9)));
  expect(colourOf(frame)).toEqual(Array(3).fill(expect.closeTo(76 / 255, 5)));
});
