import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { drawRecording } from '../../../src/lab/radio/published/draw-recording.js';
import * as radio from '../../../src/lab/radio/published/index.js';
import { momentsOf } from '../../../src/lab/radio/published/moments.js';
import { radioRecipe } from '../../../src/lab/radio/published/recipe.js';
import { scoreTask } from '../../../src/lab/radio/published/scores.js';
import { hearCode } from '../../../src/lab/radio/published/simulated-links.js';
import { type Model, parseModel } from '../../../src/nn/index.js';
import { writeSigmf } from '../../../src/sources/iq/write-sigmf.js';
import { describeWithRealData, realData } from '../../shared-data.js';

const root = mkdtempSync(join(tmpdir(), 'lapwing-published-'));
afterAll(() => rmSync(root, { recursive: true }));
const [pairs, other] = [join(root, 'pairs'), join(root, 'other')];
const QUICK = { eemd: false, compression: false, pixels: 32 };

beforeAll(async () => {
  await radio.writeSimulatedDataset(pairs, { recordings: 2, seconds: 2e-4, jobs: 1 });
  await radio.writeSimulatedDataset(other, { layout: 'dronerfa', recordings: 1, seconds: 2e-4, jobs: 1 });
});

function folderOf(name, files) {
  for (const file of files) {
    mkdirSync(dirname(join(root, name, file)), { recursive: true });
    writeFileSync(join(root, name, file), '');
  }
  return join(root, name);
}

describe('radio datasets', () => {
  it('pairs halves across folders, reads the codes, and tests on the last segments', () => {
    const files = [1, 2, 10].flatMap((segment) =>
      ['L', 'H'].map((half) => `AR drone/RF Data_10110_${half}/10110${half}_${segment}.csv`),
    );
    const labels = { presence: 'drone', type: 'AR', mode: 'flying', code: '10110' };
    expect(radio.loadRadio(folderOf('nested', files))).toMatchObject([
      { name: '10110_1', split: 'train', labels, files: [{ centreHz: 2420e6 }, { centreHz: 2460e6 }] },
      { name: '10110_2', split: 'train' },
      { name: '10110_10', split: 'test' },
    ]);
  });

  it('refuses half a pair, a code that DroneRF lacks, and a folder in use', async () => {
    expect(() => radio.loadRadio(folderOf('half', ['10000L_1.csv']))).toThrow(/the H half/);
    expect(() => radio.loadRadio(folderOf('code', ['11111L_1.csv', '11111H_1.csv']))).toThrow(/no code 11111/);
    await expect(radio.writeSimulatedDataset(pairs)).rejects.toThrow(/not empty/);
  });

  it('simulates background that loudness does not tell from a drone', () => {
    const listening = { rateHz: 40e6, centreHz: 2420e6, seconds: 3e-4 };
    const powers = (code) =>
      Array.from({ length: 16 }, (_, seed) =>
        hearCode(code, seed, listening).reduce((sum, value) => sum + value ** 2, 0),
      );
    const [background, drone] = [powers('00000'), powers('10001')];
    const louder = drone.flatMap((power) => background.filter((quiet) => power > quiet)).length / 16 ** 2;
    expect(Math.abs(louder - 0.5)).toBeLessThan(0.25);
  });

  it('spreads moments over a recording and splits them at its gaps', async () => {
    const chunk = (firstSample, count) => {
      const samples = new Float32Array(2 * count).map((_, at) => firstSample + (at >> 1));
      return {
        rateHz: 4e6,
        centreHz: 2420e6,
        channel: 0,
        firstSample,
        timeSeconds: firstSample,
        continues: false,
        samples,
      };
    };
    const path = await writeSigmf(join(root, 'gap'), [chunk(0, 9000), chunk(9000, 31_000)]);
    const moments = await momentsOf({ files: [{ path }] }, 2, 'iq');
    expect(moments.map(([{ runs }]) => runs.map((run) => [run[0], run.length / 2]))).toEqual([
      [
        [6000, 3000],
        [9000, 5000],
      ],
      [[26_000, 8000]],
    ]);
  });

  it('caches pictures apart for each switch', async () => {
    const [cacheFolder, [recording]] = [join(root, 'cache'), radio.loadRadio(pairs)];
    const draw = async (switches) =>
      (await drawRecording({ recording, recipe: radioRecipe({ ...QUICK, ...switches }), cacheFolder, skip: [] }))
        .pictures;
    const drawn = [];
    for (const switches of [
      {},
      { picture: 'spectrogram' },
      { eemd: true },
      { compression: true },
      { csvReading: 'real' },
    ])
      drawn.push(await draw(switches));
    expect(new Set(drawn.map(String)).size).toBe(5);
    expect(await draw({})).toEqual(drawn[0]);
    expect(readdirSync(cacheFolder)).toHaveLength(4);
  });
});

describe('scores', () => {
  it('counts by recording, by picture and by code', () => {
    const verdict = (code, truth, answer) => ({ name: code, code, truth, answer, pictureAnswers: [answer, 'drone'] });
    const verdicts = [
      verdict('0', 'background', 'background'),
      verdict('1', 'drone', 'background'),
      verdict('1', 'drone', 'drone'),
      verdict('2', 'drone', 'drone'),
    ];
    expect(scoreTask('presence', verdicts)).toMatchObject({
      byRecording: { accuracy: 0.75, f1: (2 / 3 + 0.8) / 2 },
      byPicture: { cases: 8, accuracy: 0.75 },
      byCode: { 0: { accuracy: 1 }, 1: { cases: 2, accuracy: 0.5 } },
      confusion: { drone: { background: 1, drone: 2 } },
    });
  });
});

describe('the published recipe', () => {
  let model: Model;
  beforeAll(async () => {
    model = parseModel(
      await radio.trainPublishedRadio(radio.loadRadio(pairs, { split: 'train' }), {
        recipe: QUICK,
        batchSize: 4,
        backbone: 'none',
        steps: 2,
        jobs: 1,
      }),
    );
  });

  it('scores every task, and leaves out what it trained on even under a new name', async () => {
    for (const half of 'LH') cpSync(join(pairs, `11000${half}_0.csv`), join(pairs, `11000${half}_7.csv`));
    const { tasks, leftOut } = await radio.evaluatePublishedRadio(radio.loadRadio(pairs), model, { jobs: 1 });
    expect(tasks.map(({ task, byRecording }) => [task, byRecording.cases])).toEqual([
      ['presence', 11],
      ['type', 11],
      ['mode', 9],
      ['code', 11],
    ]);
    expect(leftOut).toHaveLength(14);
    expect(leftOut).toContain('11000_7');
  });

  it("tests on DroneRFa's layout for presence alone", async () => {
    const { tasks } = await radio.evaluatePublishedRadio(radio.loadRadio(other), model, { jobs: 1 });
    expect(tasks).toMatchObject([{ task: 'presence', byCode: { T0000: { cases: 3 }, T1001: { cases: 1 } } }]);
  });

  it('names a broken file, a task that the data cannot teach, and a bad switch', async () => {
    const broken = radio.loadRadio(folderOf('broken', ['10000L_1.csv', '10000H_1.csv']));
    await expect(radio.evaluatePublishedRadio(broken, model)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining('10000L_1.csv'),
    });
    await expect(radio.trainPublishedRadio(radio.loadRadio(other), { recipe: { tasks: ['mode'] } })).rejects.toThrow(
      /"mode"/,
    );
    await expect(radio.trainPublishedRadio(broken, { recipe: { pixels: 9 } })).rejects.toThrow(/pixels/);
  });
});

describeWithRealData('the DroneRF excerpts', () => {
  it('hold all ten codes, each a hundred separate runs', async () => {
    const recordings = radio.loadRadio(realData('rf/dronerf-windows'));
    expect(new Set(recordings.map(({ code }) => code))).toEqual(new Set(radio.RADIO_TASKS.code));
    const [bands] = await momentsOf(recordings[0], 8, 'iq');
    expect(bands.map(({ centreHz, runs }) => [centreHz, runs.length])).toEqual([
      [2420e6, 100],
      [2460e6, 100],
    ]);
  });
});
