// Each SIMD kernel against a few plain lines.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { clamp, mean } from '../../src/core/numbers.js';
import { Random } from '../../src/core/random.js';
import {
  addShifted,
  boostByDifference,
  dualWindowContrast,
  equalise,
  fuseGradient,
  localEntropy,
  topHat,
} from '../../src/dsp/filters.js';
import { spreadOf, strongestPeaks } from '../../src/dsp/measures.js';
import { Plane } from '../../src/dsp/plane.js';
import { Pyramid } from '../../src/dsp/pyramid.js';
import { Workspace } from '../../src/dsp/workspace.js';

const pictures = fc
  .record({
    width: fc.integer({ min: 16, max: 41 }),
    height: fc.integer({ min: 16, max: 30 }),
    seed: fc.nat(),
    span: fc.constantFrom(40, 256),
  })
  .map(({ width, height, seed, span }) => {
    const random = new Random(seed);
    const values = Float32Array.from({ length: width * height }, () => random.integer(span));
    const at = (x, y) => values[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
    return { width, height, values, at, plane: new Plane(new Workspace(), width, height).write(values) };
  });

const forPictures = (check) => () => fc.assert(fc.property(pictures, check), { seed: 7, numRuns: 12 });

function windowOf(at, x, y, side, hole = 0) {
  const values = [];
  for (let dy = -(side >> 1); dy <= side >> 1; dy++) {
    for (let dx = -(side >> 1); dx <= side >> 1; dx++)
      if (2 * Math.max(Math.abs(dx), Math.abs(dy)) >= hole) values.push(at(x + dx, y + dy));
  }
  return values;
}

const deviation = (values, middle = mean(values)) => Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));

function expectPlane(plane, expected, tolerance) {
  let worst = 0;
  for (let y = 0; y < plane.height; y++) {
    for (let x = 0; x < plane.width; x++) worst = Math.max(worst, Math.abs(plane.at(x, y) - expected(x, y)));
  }
  expect(worst).toBeLessThanOrEqual(tolerance);
}

describe('filters', () => {
  for (const [inner, outer] of [
    [3, 9],
    [3, 5],
    [5, 15],
    [7, 21],
  ]) {
    test(
      `dual-window contrast, ${inner} in ${outer}`,
      forPictures(({ plane, at }) => {
        const result = plane.twin();
        dualWindowContrast(plane, result, inner, outer, 2);
        expectPlane(
          result,
          (x, y) => {
            const ring = windowOf(at, x, y, outer, inner);
            return Math.abs(mean(windowOf(at, x, y, inner)) - mean(ring)) / (deviation(ring) + 2);
          },
          1e-3,
        );
      }),
    );
  }

  test(
    'equalising',
    forPictures(({ plane, values, at }) => {
      const result = plane.twin();
      equalise(plane, result);
      expectPlane(result, (x, y) => (255 * values.filter((value) => value <= at(x, y)).length) / values.length, 1e-3);
    }),
  );

  test(
    'gradient-grayscale fusion',
    forPictures(({ plane, at }) => {
      const result = plane.twin();
      fuseGradient(plane, result, 150, 40);
      expectPlane(
        result,
        (x, y) => {
          const [a, b, c, d, , f, g, h, i] = windowOf(at, x, y, 3);
          const gradient = Math.hypot(c + 2 * f + i - a - 2 * d - g, g + 2 * h + i - a - 2 * b - c);
          const alpha = 1 / (1 + Math.exp(-(deviation(windowOf(at, x, y, 3)) ** 2 - 150) / 40));
          return alpha * gradient + (1 - alpha) * at(x, y);
        },
        0.05,
      );
    }),
  );

  test(
    'local entropy',
    forPictures(({ plane, at }) => {
      const result = plane.twin();
      localEntropy(plane, result);
      expectPlane(
        result,
        (x, y) => {
          const bins = windowOf(at, x, y, 9).map((value) => value >> 4);
          return mean(bins.map((bin) => -Math.log2(bins.filter((other) => other === bin).length / 81)));
        },
        1e-4,
      );
    }),
  );

  test(
    'top-hat',
    forPictures(({ plane, at, width, height }) => {
      const result = plane.twin();
      topHat(plane, result, 5, plane.twin(), plane.twin());
      const sweep = (read, pick) => (x, y) =>
        pick(...windowOf(read, clamp(x, 0, width - 1), clamp(y, 0, height - 1), 5));
      const [closed, opened] = [sweep(sweep(at, Math.max), Math.min), sweep(sweep(at, Math.min), Math.max)];
      expectPlane(result, (x, y) => closed(x, y) - opened(x, y), 0);
    }),
  );

  test(
    'the frame difference follows the shift and spares what was out of view',
    forPictures(({ plane, at, width, height, values }) => {
      const saliency = plane.twin().write(values.map(() => 1));
      boostByDifference(plane, plane, { x: 2.5, y: -1 }, saliency, 0.01, 2);
      expectPlane(
        saliency,
        (x, y) => {
          if (x < 3 || y === height - 1) return 1;
          return (
            1 + Math.min(2, 0.01 * Math.abs(at(x, y) - (at(x - 3, y + 1) + at(Math.min(x - 2, width), y + 1)) / 2))
          );
        },
        1e-5,
      );
    }),
  );

  test(
    'a shifted sum',
    forPictures(({ plane, at, height }) => {
      const total = plane.twin();
      addShifted(plane, total, { x: 2.2, y: -3 });
      expectPlane(total, (x, y) => (x < 2 || y >= height - 3 ? 0 : at(x - 2, y + 3)), 0);
    }),
  );
});

describe('measures', () => {
  test(
    'mean and deviation of a square',
    forPictures(({ plane, at }) => {
      const values = Array.from({ length: 64 }, (_, index) => at(-2 + (index % 8), 3 + (index >> 3)));
      const spread = spreadOf(plane, { x: -2, y: 3, side: 8 });
      expect(spread.mean).toBeCloseTo(mean(values), 3);
      expect(spread.deviation).toBeCloseTo(deviation(values), 2);
    }),
  );

  test(
    'the strongest peaks',
    forPictures(({ plane, values, width, height }) => {
      const distinct = values.map((value, index) => value + index / 2048);
      const at = (x, y) => distinct[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
      const expected = [...distinct]
        .map((value, index) => ({ value, x: index % width, y: Math.floor(index / width) }))
        .filter(({ value, x, y }) => value > 30 && value === Math.max(...windowOf(at, x, y, 3)))
        .sort((a, b) => b.value - a.value);
      expect(strongestPeaks(plane.write(distinct), 30, 9)).toEqual(expected.slice(0, 9));
    }),
  );

  test('a plateau is one peak', () => {
    const values = new Float32Array(256);
    for (const index of [85, 86, 101, 102]) values[index] = 5;
    expect(strongestPeaks(new Plane(new Workspace(), 16, 16).write(values), 1, 9)).toEqual([{ value: 5, x: 5, y: 5 }]);
  });
});

describe('a pyramid', () => {
  test('holds means of 2x2 blocks, from 8 or 16 bits', () => {
    const [width, height, random] = [51, 27, new Random(3)];
    const pixels = Uint8Array.from({ length: width * height }, () => random.integer(256));
    for (const source of [pixels, Uint16Array.from(pixels, (value) => 257 * value)]) {
      const [full, half] = new Pyramid(new Workspace(), width, height).load(source).levels;
      expectPlane(full, (x, y) => pixels[y * width + x], 1e-3);
      expectPlane(
        half,
        (x, y) => mean([0, 1, width, width + 1].map((step) => pixels[2 * y * width + 2 * x + step])),
        1e-3,
      );
    }
  });

  test('a workspace that was given back comes out clean', () => {
    const used = Workspace.borrow();
    new Plane(used, 16, 16).write(new Float32Array(256).fill(Number.NaN));
    used.giveBack();
    expect(Workspace.borrow()).toBe(used);
    expectPlane(new Plane(used, 16, 16), () => 0, 0);
  });
});
