import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CAMERA_CLASSES } from '../../src/core/evidence.js';
import { sum } from '../../src/core/numbers.js';
import { Fusion } from '../../src/fusion/fusion.js';
import { averageWithSound } from '../../src/fusion/weighted-average.js';
import { scoreConstructedPairs } from '../../src/lab/evaluation/constructed-pairs.js';

const box = { x: 0, y: 0, width: 10, height: 10 };
const seen = (scores, track = 1) =>
  Object.entries(scores).map(([name, score], place) => ({
    type: 'detection',
    frame: 0,
    timeSeconds: 0.5,
    track,
    class: name,
    score,
    box,
    runnerUp: place > 0,
  }));
const heard = (drone, helicopter = 0) => ({
  type: 'window',
  startSeconds: 0,
  endSeconds: 1,
  scores: { drone, helicopter, background: 1 - drone - helicopter },
});
const SILENT = { ...heard(0), scores: undefined, problem: 'silent' };
const scoresOf = (detections) => Object.fromEntries(detections.map((each) => [each.class, +each.score.toFixed(3)]));

describe('the published average', () => {
  it('weighs the camera by gamma, and lets it share the background out', () => {
    const fused = averageWithSound(seen({ bird: 0.45, drone: 0.4, airplane: 0.15 }), [heard(0.7, 0.1)], 0.6, 0);
    expect(scoresOf(fused)).toEqual({ drone: 0.52, bird: 0.33, airplane: 0.11, helicopter: 0.04 });
    expect(fused.filter(({ runnerUp }) => !runnerUp)).toMatchObject([{ class: 'drone' }]);
  });

  it('never makes more of a box than the camera did', () => {
    const share = fc.double({ min: 0.001, max: 0.25, noNaN: true });
    const keepsTotal = (shares, drone, gamma) => {
      const detections = [
        ...seen(Object.fromEntries(CAMERA_CLASSES.map((name, at) => [name, shares[at]]))),
        ...seen({ drone: 1 }, 2),
      ];
      const fused = averageWithSound(detections, [heard(4 * drone)], 4 * gamma, 0).filter(({ track }) => track === 1);
      expect(sum(fused.map(({ score }) => score))).toBeCloseTo(sum(shares));
    };
    fc.assert(fc.property(fc.tuple(share, share, share, share), share, share, keepsTotal), { seed: 1 });
  });

  it.each([
    ['missing', []],
    ['silent', [SILENT]],
    ['clipping', [{ ...heard(0), problem: 'clipping' }]],
    ['long over', [{ ...heard(0), startSeconds: -3, endSeconds: -2 }]],
    ['yet to start', [{ ...heard(0), startSeconds: 1, endSeconds: 2 }]],
  ])('lets a microphone that is %s abstain', (_, windows) => {
    expect(averageWithSound(seen({ drone: 0.8 }), windows, 0.6, 0.5)).toEqual(seen({ drone: 0.8 }));
  });

  it('gains on matched pairs and loses on mismatched ones', () => {
    const video = (truth, scores) => ({
      name: truth,
      labels: new Map([[0, [{ class: truth, box }]]]),
      detections: seen(scores),
    });
    const videos = [video('drone', { bird: 0.6, drone: 0.4 }), video('bird', { bird: 0.7, drone: 0.3 })];
    const sounds = Object.entries({ drone: heard(1), helicopter: heard(0, 1), background: heard(0) }).map(
      ([name, window]) => ({ class: name, windows: [window] }),
    );
    const recalls = scoreConstructedPairs(videos, sounds, [0.6]).map(({ pairing, recall }) => [pairing, recall]);
    expect(Object.fromEntries(recalls)).toEqual({ 'camera alone': 0.5, matched: 1, mismatched: 0 });
    expect(() => scoreConstructedPairs(videos, sounds.slice(1), [0.6])).toThrow('there is no drone');
  });
});

async function fuse(settings, window, detections = []) {
  const fusion = new Fusion(settings);
  const evidence = [{ sensor: 'thermal', sinceSeconds: 0, timeSeconds: 1.5, score: 0.8, track: 1 }];
  await fusion.advance({ timeSeconds: 1, windows: window ? [window] : [], health: [], cues: [], evidence: [] });
  return {
    detections: await fusion.advance({ timeSeconds: 1.5, detections, health: [], cues: [], evidence }),
    incidents: fusion.finish(),
  };
}

describe('the default fusion', () => {
  it.each([
    ['quiet', heard(0)],
    ['silent', SILENT],
    ['missing', undefined],
  ])('lets no %s microphone veto a drone in view', async (_, window) => {
    expect((await fuse({}, window)).incidents).toMatchObject([{ score: 0.8, sensors: ['thermal'] }]);
  });

  it('lets sound add to the incident, and never relabel a track', async () => {
    const bird = seen({ bird: 0.55 });
    const { detections, incidents } = await fuse({}, heard(0.75), bird);
    expect(detections).toEqual(bird);
    expect(incidents).toMatchObject([{ score: expect.closeTo(0.95), sensors: ['thermal', 'audio'] }]);
  });
});

it('lets a quiet microphone outvote the camera in the published fusion, as gamma says, but not a silent one', async () => {
  const counts = [
    [0.6, heard(0)],
    [0.7, heard(0)],
    [0.6, SILENT],
  ].map(async ([gamma, window]) => (await fuse({ fusion: 'published', gamma }, window)).incidents.length);
  expect(await Promise.all(counts)).toEqual([0, 1, 1]);
});

it.each([1.25, 1.6])('credits sound as far as it was heard, %s s, and no further', async (endSeconds) => {
  const fusion = new Fusion({});
  const step = (timeSeconds, sensor, windows = []) =>
    fusion.advance({
      timeSeconds,
      windows,
      health: [],
      cues: [],
      evidence: [{ sensor, sinceSeconds: 0, timeSeconds, score: 0.9 }],
    });
  await step(1, 'audio', [heard(0.9)]);
  await step(endSeconds, 'audio', endSeconds > 1.5 ? [{ ...heard(0.9), startSeconds: 1, endSeconds }] : []);
  await step(2, 'thermal');
  expect(fusion.finish()[0].reasons[0]).toBe(`audio: rotor sound, drone 0.90 for ${endSeconds.toFixed(1)} s`);
});
