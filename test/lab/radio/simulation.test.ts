import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { RADIO_KINDS } from '../../../src/core/radio.js';
import { bandOf, spectrumOf } from '../../../src/dsp/mixer.js';
import { evaluateRadio } from '../../../src/lab/radio/evaluate-radio.js';
import { trainRadio } from '../../../src/lab/radio/train-radio.js';
import { Draws } from '../../../src/lab/simulation/radio/draws.js';
import { drawScene, simulateRadio } from '../../../src/lab/simulation/radio/index.js';
import { recordingOf, sceneOf } from '../../radio/listening.js';

const powerOf = (samples) => (2 * samples.reduce((total, value) => total + value ** 2, 0)) / samples.length;
const decibels = (ratio) => 10 * Math.log10(ratio);

describe('the radio simulator', () => {
  it('repeats itself for a seed, and not for another', async () => {
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map((seed) => recordingOf(drawScene('training', seed, { seconds: 0.002, rateHz: 20e6 }))),
    );
    expect(Buffer.from(again.buffer).equals(Buffer.from(first.buffer))).toBe(true);
    expect(Buffer.from(other.buffer).equals(Buffer.from(first.buffer))).toBe(false);
  });

  it('draws no held-out parameter where training draws one', () => {
    const stripesOf = (split) => {
      const draws = new Draws(split, 1);
      return new Set(Array.from({ length: 500 }, () => Math.floor(draws.parameter(0, 7))));
    };
    expect([stripesOf('training'), stripesOf('held-out')]).toEqual([new Set([1, 2, 4, 5]), new Set([0, 3, 6])]);
  });

  it.each(RADIO_KINDS.filter((kind) => kind !== 'lte'))(
    'gives %s the power and band that its truth states',
    async (kind) => {
      const isSlow = ['lorawan', 'telemetry', 'carrier'].includes(kind);
      const [rateHz, megahertz, seconds] = isSlow ? [8e6, 915, 0.1] : [100e6, 2440, 0.025];
      const scene = sceneOf(rateHz, megahertz * 1e6, seconds, [[kind, 15, megahertz, 2, 0.2e-3]]);
      const truth = [...simulateRadio(scene)].flatMap((chunk) => chunk.truth);
      const lengthOf = (each) => Math.min(seconds, each.endSeconds) - Math.max(0, each.startSeconds);
      const burst = truth.sort((a, b) => lengthOf(b) - lengthOf(a))[0];
      const [first, end] = [burst.startSeconds, burst.endSeconds].map(
        (time) => 2 * Math.max(0, Math.round(time * rateHz)),
      );
      const part = (await recordingOf(scene)).subarray(first, end);
      const spectrum = spectrumOf(part);
      const inBand =
        (powerOf(bandOf(spectrum, rateHz, [burst.lowOffsetHz, burst.highOffsetHz]).samples) * spectrum.length) /
        part.length;
      const noise = (10 ** -4.5 * (burst.highOffsetHz - burst.lowOffsetHz)) / rateHz;
      expect(Math.abs(decibels(inBand / noise - 1) - burst.snrDb)).toBeLessThan(1);
    },
  );

  it('adds the DC spike, the mirror image, the tuning error and the clipping that it is asked for', async () => {
    const faults = { offset: [3, 0], imbalanceDb: 1, tuningErrorPpm: 20 };
    const samples = await recordingOf(sceneOf(4e6, 1e9, 0.016384, [['carrier', 50, 1001]], faults));
    const powerAt = (hertz) => powerOf(bandOf(spectrumOf(samples), 4e6, [hertz - 4e3, hertz + 4e3]).samples);
    expect(decibels(powerAt(0) / 10 ** -4.5)).toBeCloseTo(decibels(9), 0);
    expect(Math.abs(decibels(powerAt(980e3) / powerAt(-980e3)) - 24.8)).toBeLessThan(0.5);
    const loud = await recordingOf(sceneOf(4e6, 1e9, 0.01, [], { bits: 8, noiseDbfs: 0 }));
    expect([...new Set(loud)].sort((a, b) => a - b)).toEqual(
      Array.from({ length: 256 }, (_, at) => (at - 128) / 128).map((value) => expect.closeTo(value)),
    );
  });
});

describe('training and evaluation', () => {
  it('trains a model that can be evaluated', { timeout: 60_000 }, async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lapwing-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const losses = [];
    const onProgress = ({ stage, loss }) => stage === 'bursts' && losses.push(loss);
    const model = join(folder, 'rf.onnx');
    writeFileSync(model, await trainRadio({ scenes: 12, steps: 100, onProgress }));
    expect(losses.at(-1)).toBeLessThan(losses[0] / 2);
    const { droneFree } = await evaluateRadio({ model, trials: 0, droneFreeSeconds: 0.5 });
    expect(droneFree.reduce((total, { seconds }) => total + seconds, 0)).toBeCloseTo(0.5);
  });

  it('finds a strong drone of each kind with the shipped model', { timeout: 60_000 }, async () => {
    const { detection } = await evaluateRadio({ snrsDb: [15], trials: 1, droneFreeSeconds: 0 });
    expect(detection.map(({ named }) => named)).toEqual([1, 1, 1, 1, 1, 1]);
  });
});
