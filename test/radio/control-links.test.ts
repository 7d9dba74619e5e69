// Simulated control links that are easily lost, or taken for something else.
import { expect, test } from 'vitest';
import { trialScene } from '../../src/lab/radio/evaluate-radio.js';
import { drawScene, simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { listen, sceneOf } from './listening.js';

const onDongle = (seed, kind, seconds) =>
  drawScene('held-out', seed, { seconds, rateHz: 2.048e6, band: '868 MHz', drone: { kind, snrDb: 10 } });

function alone(seed, kind, snrDb) {
  const scene = drawScene('held-out', seed, { seconds: 0.7, rateHz: 12e6, band: '2.4 GHz', drone: { kind, snrDb } });
  return { ...scene, emitters: scene.emitters.slice(0, 1) };
}

test('a fast hopper stays named after the budget for close looks has run low', async () => {
  const scene = sceneOf(2e6, 867e6, 7, [['lora-control', 15, 867]], { noiseDbfs: -30 });
  const { evidence } = await listen(simulateRadio(scene));
  const secondsHeard = new Set(evidence.map(({ timeSeconds }) => Math.floor(timeSeconds)));
  expect([...secondsHeard]).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test.each([
  ['FSK on a beat of 0.94 ms', { ...trialScene(901, 'fsk-control', 5, 2), seconds: 1 }],
  ["FSK on a beat 30 µs off Bluetooth's slots", { ...trialScene(901, 'fsk-control', 5, 6), seconds: 0.45 }],
  ['loud LoRa with slow chirps', alone(44_003, 'lora-control', 15)],
  ['FSK of which a dongle hears three channels', onDongle(88_110, 'fsk-control', 1.5)],
  ['LoRa of which a dongle hears one channel well', onDongle(88_123, 'lora-control', 4.5)],
])('%s opens an incident', async (_, scene) => {
  const { emitters, incidents } = await listen(simulateRadio(scene));
  expect(incidents).toHaveLength(1);
  expect(emitters.map(({ kind }) => kind)).toContain(scene.emitters[0].kind);
});
