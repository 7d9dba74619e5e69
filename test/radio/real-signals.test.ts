import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openIq } from '../../src/sources/iq/index.js';
import { describeWithRealData, realData } from '../shared-data.js';
import { chunkOf, inEightBits, listen, mirrored, resampled, samplesOf, withNoise } from './listening.js';

const open = (folder, name) => openIq(realData('rf', folder, `${name}.sigmf-meta`));
const namesIn = (folder, pattern) =>
  readdirSync(realData('rf', folder)).flatMap((file) => file.match(pattern)?.[0] ?? []);
const ofKind = (records, kind) => records.filter((record) => record.kind === kind);

describeWithRealData('real radio signals', () => {
  it('finds each DroneID burst where its annotation puts it', async () => {
    const source = await open('droneid', 'mavic_air_2');
    const { bursts, incidents } = await listen(source);
    const found = ofKind(bursts, 'droneid');
    expect(found).toHaveLength(4);
    for (const [index, truth] of source.metadata.annotations.entries()) {
      const { firstSample, sampleCount, centreHz, lowOffsetHz, highOffsetHz } = found[index];
      expect(Math.abs(firstSample - truth['core:sample_start'])).toBeLessThan(1100);
      expect(Math.abs(sampleCount - truth['core:sample_count'])).toBeLessThan(2100);
      expect(Math.abs(centreHz + lowOffsetHz - truth['core:freq_lower_edge'])).toBeLessThan(0.3e6);
      expect(Math.abs(centreHz + highOffsetHz - truth['core:freq_upper_edge'])).toBeLessThan(0.3e6);
    }
    expect(incidents).toHaveLength(1);
    expect(incidents[0].reasons.join()).toContain('DroneID-like bursts, 9 MHz, at 2459.5 MHz');
  });

  /** Noise as dense as the loudest burst is, over its 9 MHz. */
  function buried(samples, seed) {
    const power = samples.subarray(2 * 165_465, 2 * 197_645).reduce((total, value) => total + value ** 2, 0) / 32_180;
    return withNoise(samples, (power * 50) / 9, seed);
  }

  it.each([
    ['resampled to 20 MS/s', (samples) => resampled(samples, 0.4), 20e6],
    ['mirrored', mirrored, 50e6],
    ['cut to 8 bits', inEightBits, 50e6],
    ['cut to 8 bits at a gain that clips', (samples) => inEightBits(samples, 4), 50e6],
    ['cut to 8 bits at a gain that loses the noise', (samples) => inEightBits(samples, 0.05), 50e6],
    ['buried at 0 dB', (samples) => buried(samples, 1), 50e6],
    ['all of those', (samples) => inEightBits(mirrored(resampled(buried(samples, 2), 0.4, -0.2))), 20e6],
    ['cut down to one burst', (samples) => samples.subarray(2 * 93_010, 2 * 125_190), 50e6],
  ])('raises an incident on DroneID %s', async (_, alter, rateHz) => {
    const samples = await samplesOf(await open('droneid', 'mavic_air_2'));
    const { incidents } = await listen([chunkOf(alter(samples), rateHz)]);
    expect(incidents).toHaveLength(1);
    expect(incidents[0].reasons.join()).toContain('DroneID-like');
  });

  it('calls an access point Wi-Fi, and raises nothing', async () => {
    const names = namesIn('wifi', /.*(?=\.sigmf-meta)/);
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      const { emitters, incidents, health } = await listen(await open('wifi', name));
      expect([name, emitters.map(({ kind }) => kind), incidents, health]).toEqual([name, ['wifi'], [], []]);
      expect(emitters[0].symbolSeconds).toBeCloseTo(3.2e-6, 8);
    }
  });

  it('raises nothing on DroneRF, and hears no link in its background', async () => {
    for (const name of namesIn('dronerf-runs', /.*(?=\.sigmf-meta)/)) {
      const { emitters, incidents } = await listen(await open('dronerf-runs', name));
      expect([name, incidents]).toEqual([name, []]);
      if (name.startsWith('00000')) expect(emitters.filter(({ kind }) => kind !== 'carrier')).toEqual([]);
    }
  });

  it.each([
    ['10000L_0', 4],
    ['11000H_0', 1],
  ])('finds the clear bursts of DroneRF %s, and calls them Wi-Fi', async (name, count) => {
    const { bursts } = await listen(await open('dronerf-runs', name));
    const clear = bursts.filter(({ snrDb }) => snrDb > 20);
    expect(clear.map(({ kind }) => kind)).toEqual(new Array(count).fill('wifi'));
  });

  it('says that windows of 13 µs are too short to search', async () => {
    const { health, incidents } = await listen(await open('dronerf-windows', '00000L_18'));
    expect([health.map(({ problem }) => problem), incidents]).toEqual([['fragmented'], []]);
  });
});
