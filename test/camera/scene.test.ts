import { expect, test } from 'vitest';
import { CandidateFinder } from '../../src/camera/candidates.js';
import { RECIPES } from '../../src/camera/recipes.js';
import { Scene } from '../../src/camera/scene.js';
import { distanceBetween } from '../../src/core/box.js';
import { drone, sky, wandering } from './sky.js';

function lastViews(frames) {
  const scene = new Scene(true);
  return frames.map((frame) => scene.advance(frame)).at(-1);
}

test.each([0, 4, 40, 300])(
  'a pan of %i pixels a second is measured, with a large target in view',
  (panPixelsPerSecond) => {
    const { current } = lastViews(sky([drone(wandering, 60)], { panPixelsPerSecond, seconds: 2 }));
    expect(distanceBetween(current.offset, { x: -panPixelsPerSecond * current.timeSeconds, y: 0 })).toBeLessThan(
      0.3 + 0.02 * panPixelsPerSecond,
    );
  },
);

test('a target alone in a blank sky is not taken for camera motion', () => {
  const frames = Array.from({ length: 20 }, (_, index) => {
    const pixels = new Uint8Array(320 * 256).fill(60);
    for (let y = 100; y < 115; y++) pixels.fill(220, y * 320 + 100 + index, y * 320 + 125 + index);
    return { index, timeSeconds: index / 30, width: 320, height: 256, pixels };
  });
  expect(lastViews(frames).current.offset).toEqual({ x: 0, y: 0 });
});

test('three-frame consistency cuts a one-frame flash to a third, and spares what stays', () => {
  const saliencies = (consistency) => {
    const scene = new Scene(true);
    const finder = new CandidateFinder({ ...RECIPES.default.saliency, frameDifference: false, consistency });
    const found = [0, 1, 2].map((index) => {
      const pixels = new Uint8Array(64 * 64).fill(60);
      for (const x of index === 2 ? [15, 45] : [15])
        for (let y = 30; y < 33; y++) pixels.fill(120, y * 64 + x, y * 64 + x + 3);
      return finder.find(scene.advance({ index, timeSeconds: index / 30, width: 64, height: 64, pixels }), 8);
    });
    return [16.5, 46.5].map((x) => found[2].find((candidate) => candidate.x === x).saliency);
  };
  expect(saliencies(false)).toEqual([expect.closeTo(30, 0), expect.closeTo(30, 0)]);
  expect(saliencies(true)).toEqual([expect.closeTo(30, 0), expect.closeTo(10, 0)]);
});
