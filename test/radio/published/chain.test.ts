import { describe, expect, it } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { waveletTransform } from '../../../src/dsp/wavelet.js';
import * as chain from '../../../src/radio/published/index.js';

const { PUBLISHED_EEMD, PUBLISHED_SENSING } = chain;
const PLAIN = { eemd: false, compression: false, pixels: 80 };
const energy = (values) => values.reduce((total, value) => total + value * value, 0);
const errorOf = (found, wanted) => Math.sqrt(energy(wanted.map((value, at) => value - found[at])) / energy(wanted));
const tone = (count, place, gainAt = () => 1) =>
  new Float32Array(2 * count).map(
    (_, at) => gainAt(at >> 1) * (at % 2 ? Math.sin : Math.cos)(2 * Math.PI * place * (at >> 1)),
  );
function noisy(samples, deviation) {
  const random = new Random(1);
  return samples.map((value) => value + random.normal(0, deviation));
}

describe('denoising', () => {
  it('calls every mode of white noise noise', () => {
    const { modes } = chain.eemd(noisy(new Float32Array(30_000), 1), PUBLISHED_EEMD);
    expect(chain.noiseDominated(modes)).toEqual(Array(10).fill(true));
  });

  it('brings a slow tone out of noise', () => {
    const clean = tone(16_384, 0.01);
    const heard = noisy(clean, 0.7);
    expect(errorOf(chain.denoise(heard, PUBLISHED_EEMD), clean)).toBeLessThan(0.5 * errorOf(heard, clean));
  });

  it('keeps a short burst that lies in the fastest mode', () => {
    const clean = tone(16_384, 0.3, (at) => Number(at >= 8000 && at < 8600));
    const cleaned = chain.denoise(noisy(clean, 0.1), PUBLISHED_EEMD);
    expect(errorOf(cleaned.subarray(16_000), clean.subarray(16_000, 17_200))).toBeLessThan(0.2);
  });
});

describe('compressed sensing', () => {
  it('recovers blocks that are sparse in wavelets from a tenth as many numbers', () => {
    const [random, samples] = [new Random(2), new Float32Array(4 * 1024)];
    for (let start = 0; start < samples.length; start += 1024) {
      const block = samples.subarray(start, start + 1024);
      for (let count = 0; count < 6; count++) block.set([random.normal(), random.normal()], 2 * random.integer(512));
      waveletTransform(block, 'inverse');
    }
    const measurements = chain.compress(samples, PUBLISHED_SENSING);
    expect(measurements.length / samples.length).toBeCloseTo(0.1, 2);
    expect(errorOf(chain.recover(measurements, PUBLISHED_SENSING), samples)).toBeLessThan(0.01);
  });

  it('cannot recover noise, and leaves silence silent at its own length', () => {
    const settings = { eemd: false, compression: true };
    const noise = noisy(new Float32Array(2048), 1);
    expect(errorOf(chain.throughChain(noise, settings), noise)).toBeGreaterThan(0.8);
    expect(chain.throughChain(new Float32Array(1500), settings)).toEqual(new Float32Array(1500));
  });
});

describe('pictures', () => {
  const heard = (rateHz, centreHz, gain = 1) => {
    const count = rateHz * 0.5e-3;
    const samples = noisy(
      tone(count, (2410.5e6 - centreHz) / rateHz, (at) => Number(at > count / 2)),
      0.2,
    );
    return { rateHz, centreHz, runs: [samples.map((value) => value * gain)] };
  };
  const brightestIn = (picture, row) => {
    const greys = [...picture.subarray(row * 80, (row + 1) * 80)];
    return { column: greys.indexOf(Math.max(...greys)), grey: Math.max(...greys) };
  };

  it('has an STFT that reads white noise as its power, with 0 Hz in the middle', () => {
    const power = chain.stftPower(noisy(new Float32Array(2 ** 16), 1), 64);
    expect(power.reduce((total, value) => total + value) / power.length).toBeCloseTo(2, 1);
    const frame = [...chain.stftPower(tone(64, -0.25), 64)];
    expect([frame.length, frame.indexOf(Math.max(...frame))]).toEqual([64, 16]);
  });

  it.each([
    [40e6, 2420e6],
    [100e6, 2440e6],
  ])('puts a tone at its frequency and time, at %d samples a second', (rateHz, centreHz) => {
    const { spectrogram, persistence } = chain.picturesOf([heard(rateHz, centreHz)], PLAIN);
    expect(brightestIn(spectrogram, 60).column).toBe(10);
    expect(brightestIn(spectrogram, 60).grey).toBeGreaterThan(brightestIn(spectrogram, 20).grey + 100);
    const topRow = Math.floor(persistence.findIndex((grey) => grey > 200) / 80);
    expect(brightestIn(persistence, topRow).column).toBe(10);
    expect(topRow).toBeLessThan(25);
  });

  it("does not show the receiver's gain", () => {
    const settings = { ...PLAIN, eemd: true, compression: true };
    expect(chain.picturesOf([heard(40e6, 2420e6, 2 ** -10)], settings)).toEqual(
      chain.picturesOf([heard(40e6, 2420e6)], settings),
    );
  });

  it('draws no click where runs meet', () => {
    const runs = [1, -1, 1, -1].map((sign) =>
      noisy(
        tone(1024, 0, () => sign),
        0.01,
      ),
    );
    const farFromCentre = (parts) => {
      const { spectrogram } = chain.picturesOf([{ rateHz: 40e6, centreHz: 2420e6, runs: parts }], PLAIN);
      return Math.max(...spectrogram.filter((_, at) => at % 80 === 10));
    };
    expect(farFromCentre([Float32Array.from(runs.flatMap((run) => [...run]))])).toBeGreaterThan(
      farFromCentre(runs) + 60,
    );
  });
});
