import { expect, test } from 'vitest';
import { associate } from '../../src/camera/association.js';
import { Track } from '../../src/camera/track.js';
import { boxAround } from '../../src/core/box.js';
import { model } from './sky.js';

function sighting(frame, x, y, look = 0) {
  const appearance = new Float32Array(16);
  appearance[look] = 1;
  return {
    timeSeconds: frame / 30,
    position: { x, y },
    box: boxAround({ x, y }, 16, 12),
    polarity: 1,
    presence: 1,
    appearance,
  };
}

function trackAlong(path, frames, look = 0) {
  const track = new Track(sighting(0, ...path(0), look), 1);
  for (let frame = 1; frame <= frames; frame++) {
    track.advanceTo(frame / 30);
    if (frame < frames) track.extend(sighting(frame, ...path(frame), look));
  }
  return track;
}

async function matches(tracks, sightings, method) {
  const pairs = await associate(tracks, sightings, method, model.streamSession);
  return tracks.map((track) => sightings.indexOf(pairs.find((pair) => pair.track === track)?.sighting));
}

test('the assignment is optimal where taking the nearest first is not', async () => {
  const tracks = [trackAlong(() => [0, 0], 10), trackAlong(() => [8, 0], 10)];
  const sightings = [sighting(10, 3, 0), sighting(10, -5, 0)];
  expect(await matches(tracks, sightings, 'stream')).toEqual([1, 0]);
  expect(await matches(tracks, sightings, 'nearest')).toEqual([0, -1]);
});

test('appearance decides between sightings that are equally near', async () => {
  const tracks = [trackAlong((frame) => [2 * frame, 0], 10, 3)];
  expect(await matches(tracks, [sighting(10, 20, 2, 0), sighting(10, 20, -2, 3)], 'stream')).toEqual([1]);
});

test('the trained trajectory code prefers carrying on to turning back', async () => {
  // The literal ratio says nothing of distance, so only the networks can choose.
  for (const way of [1, -1]) {
    const tracks = [trackAlong((frame) => [way * 4 * frame, 0], 10)];
    expect(await matches(tracks, [sighting(10, way * 32, 0), sighting(10, way * 40.1, 0)], 'stream-literal')).toEqual([
      1,
    ]);
  }
});

test('lambda falls to 0.3 in a manoeuvre and comes back', () => {
  const path = (frame) => [4 * Math.min(frame, 20), 4 * Math.max(0, frame - 20)];
  expect([20, 24, 50].map((frames) => trackAlong(path, frames).lambda)).toEqual([0.5, expect.closeTo(0.3), 0.5]);
});
