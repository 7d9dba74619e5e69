import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { VideoCanvas } from '../../src/outputs/annotation/canvas.js';

test.each([640, 643, 320, 321, 326, 161])(
  "a picture %i wide is enlarged into video's range, pixel for pixel",
  (width) => {
    const [height, random] = [5, new Random(width)];
    const half = { width: Math.ceil(width / 2), height: 3 };
    // At an odd place in memory, as the planes of a frame may be.
    const noise = (count: number) => new Uint8Array(count + 1).map(() => random.normal(128, 200)).subarray(1);
    const [pixels, blue, red] = [noise(width * height), noise(half.width * 3), noise(half.width * 3)];
    const canvas = new VideoCanvas({ width, height });
    canvas.show({ index: 0, timeSeconds: 0, width, height, pixels, chroma: { blue, red } });

    const enlarged = (levels: Uint8Array, size: typeof half, step: number) =>
      Array.from({ length: (canvas.width * canvas.height) / step ** 2 }, (_, at) => {
        const x = Math.min(size.width - 1, Math.floor((at % (canvas.width / step)) / canvas.scale));
        const y = Math.min(size.height - 1, Math.floor(at / (canvas.width / step) / canvas.scale));
        return levels[y * size.width + x]!;
      });
    const exact = [
      ...enlarged(pixels, { width, height }, 1).map((level) => 16 + (level * 219) / 255),
      ...[blue, red].flatMap((plane) => enlarged(plane, half, 2)).map((level) => 128 + ((level - 128) * 224) / 255),
    ];
    expect(exact.length).toBe(canvas.planes.length);
    expect(Math.max(...exact.map((level, at) => Math.abs(level - canvas.planes[at]!)))).toBeLessThan(0.7);
  },
);
