import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fusion } from '../../src/fusion/fusion.js';
import { loadFusionModel } from '../../src/fusion/model.js';

const model = await loadFusionModel();

const track = (drone, rest = {}) => ({
  sensor: 'thermal',
  track: 1,
  hasMoved: true,
  scores: { drone, bird: 0.98 - drone, airplane: 0.01, helicopter: 0 },
  ...rest,
});
const sound = (drone, rest = {}) => ({
  sensor: 'audio',
  description: 'rotor sound',
  scores: { drone, helicopter: 0 },
  ...rest,
});

/** Each thing is sensed ten times a second for three seconds. */
async function incidentsOf(things, settings = {}) {
  const fusion = new Fusion(settings, async () => model);
  for (let tenth = 10; tenth < 40; tenth++) {
    for (const { isAlarming, node, ...thing } of things) {
      const timeSeconds = tenth / 10;
      const cue = { ...thing, sinceSeconds: 0, timeSeconds };
      const evidence = isAlarming ? [{ ...cue, score: cue.scores.drone }] : [];
      await fusion.advance({ timeSeconds, node, cues: [cue], evidence, health: [] });
    }
  }
  return fusion.finish();
}

describe('two sensors that each only suspect a drone', () => {
  const [seen, heard] = [track(0.88), sound(0.85)];
  const keen = { sensitivity: 0.9 };

  it('raise an alarm together at a high sensitivity, and neither alone', async () => {
    expect(await incidentsOf([seen, heard], keen)).toMatchObject([{ sensors: ['thermal', 'audio'], tracks: [1] }]);
    expect(await incidentsOf([seen], keen)).toEqual([]);
    expect(await incidentsOf([heard], keen)).toEqual([]);
  });

  it.each([
    ['at the default sensitivity', [seen, heard], { sensitivity: undefined }],
    ['without attention', [seen, heard], { fusion: 'any-sensor' }],
    ['from different nodes', [seen, { ...heard, node: 'far' }], {}],
    ['if the track has never moved', [{ ...seen, hasMoved: false }, heard], {}],
  ])('raise none %s', async (_, things, settings) => {
    expect(await incidentsOf(things, { ...keen, ...settings })).toEqual([]);
  });

  it('need less as the sensitivity rises', async () => {
    const countAt = async (sensitivity) => {
      let count = 0;
      for (let drone = 0.5; drone < 0.9; drone += 0.05)
        count += (await incidentsOf([track(drone), sound(drone)], { sensitivity })).length;
      return count;
    };
    expect(await countAt(0.55)).toBeLessThan(await countAt(1));
  });
});

it('leaves the bird in view out of the incident of a drone that is heard', async () => {
  const incidents = await incidentsOf([track(0.3), sound(0.99, { isAlarming: true })], { sensitivity: 1 });
  expect(incidents).toMatchObject([{ sensors: ['audio'], tracks: [] }]);
});

it('gives two drones in view two tracks in one incident', async () => {
  const incidents = await incidentsOf([1, 2].map((number) => track(0.97, { track: number, isAlarming: true })));
  expect(incidents).toMatchObject([{ tracks: [1, 2] }]);
});

it('lets nothing that other sensors say veto or delay an alarm', async () => {
  const share = fc.double({ min: 0, max: 0.5, noNaN: true });
  const other = fc.record({
    sensor: fc.constantFrom('visible', 'audio', 'rf'),
    scores: fc.record({ drone: share, helicopter: share }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(other, { maxLength: 3 }), async (others) => {
      const [incident] = await incidentsOf([...others, track(0.95, { isAlarming: true })]);
      expect(incident).toMatchObject({ alertedSeconds: 1, tracks: expect.arrayContaining([1]) });
    }),
    { seed: 1, numRuns: 30 },
  );
});

it('scores a drone higher when a second sensor agrees', async () => {
  const alone = track(0.85, { isAlarming: true });
  const [[one], [two]] = [await incidentsOf([alone]), await incidentsOf([alone, sound(0.9)])];
  expect(two.score).toBeGreaterThan(one.score);
});
