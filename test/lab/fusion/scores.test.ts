import { expect, it } from 'vitest';
import { logit, sigmoid } from '../../../src/core/numbers.js';
import { Random } from '../../../src/core/random.js';
import { loadFusionModel, openFusionModel } from '../../../src/fusion/model.js';
import { fitCalibration, peakScores, reliabilityOf } from '../../../src/lab/fusion/calibration.js';
import { hazed, NIGHT } from '../../../src/lab/fusion/haze.js';
import { scoreTimelines } from '../../../src/lab/fusion/score-timelines.js';
import { trainOnTakes } from '../../../src/lab/fusion/train-fusion.js';
import { parseModel } from '../../../src/nn/model.js';
import { collect } from '../../sources/media.js';

/** A sensor that gives this drone score twice a second, and alarms over 0.9. */
function takeOf(sensor, holdsDrone, drone, times, endSeconds = 60) {
  const steps = times.map((timeSeconds) => {
    const sensed = { sensor, sinceSeconds: timeSeconds, timeSeconds, track: sensor === 'thermal' ? 1 : undefined };
    const evidence = drone > 0.9 ? [{ ...sensed, score: drone }] : [];
    return {
      timeSeconds,
      evidence,
      cues: [{ ...sensed, scores: { drone, bird: 0, airplane: 0, helicopter: 0 } }],
      health: [],
    };
  });
  return { sensor, holdsDrone, steps, startSeconds: 0, endSeconds };
}

it('counts detections, repeats, wrong tracks and false incidents for each mix', async () => {
  const parts = [takeOf('thermal', false, 0.95, [12, 25, 55]), takeOf('audio', true, 0.95, [41])];
  const flights = [
    { startSeconds: 10, endSeconds: 30 },
    { startSeconds: 38, endSeconds: 42 },
  ];
  const timeline = { scenario: 'yard', name: 'Monday', flights, parts: parts.map((take) => ({ take, atSeconds: 0 })) };
  const { rows } = await scoreTimelines([timeline], await loadFusionModel());
  const [thermal, audio, both] = rows.filter(({ scenario, fusion }) => scenario === 'yard' && fusion === 'default');
  expect(thermal).toMatchObject({ flights: 2, detected: 1, repeats: 1, wrongTracks: 3, medianAlertSeconds: 2 });
  expect(thermal).toMatchObject({ droneFreeSeconds: 36, falseIncidentsPerHour: 100 });
  expect(thermal.falseIncidents).toEqual(['Monday: thermal track 1, drone 0.95 for 0.0 s']);
  expect(audio).toMatchObject({ detected: 1, falseIncidents: [], medianAlertSeconds: 3 });
  expect(audio.falseIncidentsPerHourUpperBound).toBeCloseTo(299.6, 1);
  expect(both).toMatchObject({ sensors: ['thermal', 'audio'], detected: 2, medianAlertSeconds: 2.5 });
});

it('recovers the calibration of an overconfident score', () => {
  const random = new Random(1);
  const cases = Array.from({ length: 20_000 }, () => {
    const logOdds = random.normal(0, 4);
    return { logOdds, score: sigmoid(logOdds), isDrone: random.chance(sigmoid(0.4 * logOdds - 1)) };
  });
  const { slope, offset } = fitCalibration(cases);
  expect([slope, offset]).toEqual([expect.closeTo(0.4, 1), expect.closeTo(-1, 1)]);
  const errorOf = (scoreOf) =>
    reliabilityOf(cases.map(({ logOdds, isDrone }) => ({ score: scoreOf(logOdds), isDrone }))).calibrationError;
  expect(errorOf(sigmoid)).toBeGreaterThan(0.1);
  expect(errorOf((logOdds) => sigmoid(slope * logOdds + offset))).toBeLessThan(0.01);
});

it('learns which sensor to trust', async () => {
  const times = [1, 1.5, 2, 2.5];
  const takes = Array.from({ length: 40 }, (_, at) => [
    takeOf('thermal', at % 2 === 0, at % 2 === 0 ? 0.8 : 0.1, times),
    takeOf('audio', at % 2 === 0, 0.8, times),
  ]).flat();
  const model = await openFusionModel(parseModel(await trainOnTakes(takes, [], { steps: 150 })), 'new');
  const [[seen], [heard]] = [await peakScores(model, takes[0].steps), await peakScores(model, takes[1].steps)];
  expect(logit(seen.score)).toBeGreaterThan(logit(heard.score) + 1.5);
});

it('darkens a frame, and halves one of an odd size with its colour', async () => {
  const chroma = { blue: new Uint8Array(9 * 9).fill(200), red: new Uint8Array(9 * 9).fill(128) };
  const frames = [
    { index: 0, timeSeconds: 0, width: 17, height: 17, pixels: new Uint8Array(17 * 17).fill(200), chroma },
  ];
  const [dark] = await collect(hazed(frames, NIGHT));
  expect(Math.max(...dark.pixels)).toBeLessThan(20);
  const [far] = await collect(hazed(frames, { contrast: 0.5, veil: 0, noise: 0, distance: 2 }));
  expect([far.width, far.height, far.pixels.length, far.chroma.blue.length]).toEqual([9, 9, 81, 25]);
  expect(new Set(far.pixels)).toEqual(new Set([100]));
});
